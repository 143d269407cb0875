/* Passes one descriptor with SCM_RIGHTS. A byte goes with it, since an empty packet would read as
 * the other end having gone. */
#include "base/handing.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

/* Room for one descriptor, aligned as the kernel wants it. */
union rights {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

bool hand_over(int socket, int fd)
{
    char byte = 0;
    struct iovec part = { &byte, 1 };
    struct msghdr message = { .msg_iov = &part, .msg_iovlen = 1 };
    union rights rights = { .bytes = { 0 } };
    if (fd >= 0) {
        rights.header.cmsg_level = SOL_SOCKET;
        rights.header.cmsg_type = SCM_RIGHTS;
        rights.header.cmsg_len = CMSG_LEN(sizeof fd);
        memcpy(rights.bytes + CMSG_LEN(0), &fd, sizeof fd);
        message.msg_control = rights.bytes;
        message.msg_controllen = sizeof rights.bytes;
    }
    ssize_t sent;
    do
        sent = sendmsg(socket, &message, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    return sent == 1;
}

bool hand_take(int socket, int *fd)
{
    char byte;
    struct iovec part = { &byte, 1 };
    union rights rights = { .bytes = { 0 } };
    struct msghdr message = { .msg_iov = &part,
                              .msg_iovlen = 1,
                              .msg_control = rights.bytes,
                              .msg_controllen = sizeof rights.bytes };
    ssize_t got;
    do
        got = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    while (got < 0 && errno == EINTR);
    *fd = -1;
    if (got != 1)
        return false;
    if (message.msg_controllen > 0 && rights.header.cmsg_type == SCM_RIGHTS)
        memcpy(fd, rights.bytes + CMSG_LEN(0), sizeof *fd);
    return true;
}
