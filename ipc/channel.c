/* Cuts a message into packets and joins them again. The other end may be an agent, so a message has
 * one way to be cut, and every other is refused. */
#include "ipc/channel.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/files.h"

bool channel_pair(int ends[2], struct error *err)
{
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.",
                          "socket");
    return true;
}

bool channel_spawn(struct spawn spawn, pid_t *pid, int *fd, struct error *err)
{
    int ends[2];
    *pid = 0;
    *fd = -1;
    if (!channel_pair(ends, err))
        return false;
    spawn.fds[3] = ends[1];
    spawn.fd_count = 4;
    bool ok = process_spawn(&spawn, pid, err);
    fd_close(&ends[1]);
    if (ok)
        *fd = ends[0];
    else
        fd_close(&ends[0]);
    return ok;
}

static bool peer_gone(struct error *err)
{
    return fail(err, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.");
}

/* Sends the next packet's worth of `rest`. */
static bool send_part(int fd, struct slice *rest, struct error *err)
{
    uint8_t more = 0;
    size_t len = rest->len;
    if (len > CHANNEL_PART) {
        more = 1;
        len = CHANNEL_PART;
    }
    struct iovec parts[] = { { &more, 1 }, { (void *)rest->ptr, len } };
    struct msghdr header = { .msg_iov = parts, .msg_iovlen = COUNT(parts) };
    ssize_t sent;
    do
        sent = sendmsg(fd, &header, MSG_NOSIGNAL);
    while (sent < 0 && errno == EINTR);
    if (sent <= 0)
        return peer_gone(err);
    *rest = slice_skip(*rest, len);
    return true;
}

bool channel_send(int fd, const void *message, struct error *err)
{
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    struct slice rest = buf_slice(&bytes);
    bool ok;
    do /* an empty message still takes a packet */
        ok = send_part(fd, &rest, err);
    while (ok && rest.len > 0);
    buf_free(&bytes);
    return ok;
}

/* Only the last packet may be short, and it may be empty only if the whole message is. */
static bool part_well_formed(uint8_t more, size_t len, size_t len_before)
{
    if (more == 1)
        return len == CHANNEL_PART;
    if (more != 0)
        return false;
    return len > 0 || len_before == 0;
}

static bool receive_part(int fd, struct buf *bytes, uint8_t *more, struct error *err)
{
    char *room = buf_reserve(bytes, CHANNEL_PART);
    struct iovec parts[] = { { more, 1 }, { room, CHANNEL_PART } };
    /* With no room for them, the kernel closes passed descriptors and sets MSG_CTRUNC. */
    struct msghdr header = { .msg_iov = parts, .msg_iovlen = COUNT(parts) };
    ssize_t got;
    do
        got = recvmsg(fd, &header, 0);
    while (got < 0 && (errno == EINTR || errno == ECONNRESET)); /* what was queued still counts */
    if (got <= 0)
        return peer_gone(err);
    if (header.msg_flags & MSG_CTRUNC)
        return fail(err, ERR_PROTOCOL, "A message that carried a descriptor was refused.");
    size_t len = (size_t)got - 1;
    if ((header.msg_flags & MSG_TRUNC) || !part_well_formed(*more, len, bytes->len))
        return fail(err, ERR_PROTOCOL, "A malformed packet was refused.");
    buf_commit(bytes, len);
    return true;
}

static bool receive_parts(int fd, size_t limit, struct buf *bytes, struct error *err)
{
    uint8_t more = 1;
    while (more) {
        if (!receive_part(fd, bytes, &more, err))
            return false;
        if (bytes->len > limit)
            return fail(err, ERR_PROTOCOL, "An oversize message was refused.");
    }
    return true;
}

void *channel_receive(int fd, const ProtobufCMessageDescriptor *type, size_t limit,
                      struct arena *arena, struct error *err)
{
    struct buf bytes = { 0 };
    void *message = NULL;
    if (receive_parts(fd, limit, &bytes, err))
        message = codec_decode(type, buf_slice(&bytes), arena, err);
    buf_free(&bytes);
    return message;
}
