#include "agents/brokers/dialer.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "agents/brokers/confine.h"
#include "base/files.h"
#include "ipc/channel.h"

enum { CONNECT_MS = 10000 }; /* for all of a target's addresses together */

static int channel = -1;

union passed_fd {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

static int connect_within(const void *address, socklen_t size, size_t ms)
{
    struct timeval limit = { (time_t)(ms / 1000), (suseconds_t)(ms % 1000 * 1000) };
    int fd = socket(((const struct sockaddr *)address)->sa_family, SOCK_STREAM, 0);
    if (fd >= 0 && (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) != 0 ||
                    connect(fd, address, size) != 0))
        fd_close(&fd);
    return fd;
}

/* A cell writes that folder. Connecting through a descriptor leaves it no moment to put a link in
 * the socket's place. */
static int dial_file(const char *socket_file)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    struct stat info;
    int file = open(socket_file, O_PATH | O_NOFOLLOW), fd = -1;
    snprintf(address.sun_path, sizeof address.sun_path, "/proc/self/fd/%d", file);
    if (file >= 0 && fstat(file, &info) == 0 && S_ISSOCK(info.st_mode))
        fd = connect_within(&address, sizeof address, CONNECT_MS);
    fd_close(&file);
    return fd;
}

static int dial_address(const struct target *target, size_t number)
{
    if (number >= target->address_count)
        return -1;
    struct sockaddr_storage address;
    socklen_t size = address_to_socket(target->addresses[number], target->port, &address);
    return connect_within(&address, size, CONNECT_MS / target->address_count);
}

static _Noreturn void serve(int broker, const struct target *target, const char *socket_file)
{
    for (uint8_t number; read(broker, &number, 1) == 1;) {
        int fd = socket_file ? dial_file(socket_file) : dial_address(target, number);
        union passed_fd control = { .header = { .cmsg_len = CMSG_LEN(sizeof fd),
                                                .cmsg_level = SOL_SOCKET,
                                                .cmsg_type = SCM_RIGHTS } };
        memcpy(CMSG_DATA(&control.header), &fd, sizeof fd);
        struct msghdr answer = { .msg_iov = &(struct iovec){ &number, 1 },
                                 .msg_iovlen = 1,
                                 .msg_control = &control,
                                 .msg_controllen = fd >= 0 ? CMSG_LEN(sizeof fd) : 0 };
        sendmsg(broker, &answer, MSG_NOSIGNAL);
        fd_close(&fd);
    }
    _exit(0);
}

bool dialer_start(const struct target *target, const char *socket_file, struct error *err)
{
    int ends[2];
    if (!channel_pair(ends, err))
        return false;
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        close(ends[0]);
        if (ends[1] != BROKER_CHANNEL_FD)
            close(BROKER_CHANNEL_FD);
        serve(ends[1], target, socket_file);
    }
    close(ends[1]);
    channel = ends[0];
    return child > 0 ||
           fail_errno(err, ERR_FAILED, "No more programs can start. Close some.", "fork");
}

bool dialer_started(void)
{
    return channel >= 0;
}

int dialer_connect(size_t number)
{
    uint8_t byte = (uint8_t)number;
    union passed_fd control = { 0 };
    struct msghdr answer = { .msg_iov = &(struct iovec){ &byte, 1 },
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = sizeof control };
    int fd = -1;
    if (write(channel, &byte, 1) == 1 && recvmsg(channel, &answer, MSG_CMSG_CLOEXEC) == 1 &&
        answer.msg_controllen > 0)
        memcpy(&fd, CMSG_DATA(&control.header), sizeof fd);
    return fd;
}
