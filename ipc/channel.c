#include "ipc/channel.h"

#include <errno.h>
#include <sys/socket.h>

#include "base/files.h"

bool channel_pair(int ends[2], struct error *err)
{
    return socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0 ||
           fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.", "socket");
}

bool channel_spawn(struct spawn spawn, pid_t *pid, int *fd, struct error *err)
{
    int ends[2] = { -1, -1 };
    bool ok = channel_pair(ends, err);
    spawn.fds[3] = ends[1];
    spawn.fd_count = 4;
    *pid = 0;
    if (!(ok = ok && process_spawn(&spawn, pid, err)))
        fd_close(&ends[0]);
    fd_close(&ends[1]);
    *fd = ends[0];
    return ok;
}

static bool peer_gone(struct error *err)
{
    return fail(err, ERR_SERVICE, "A part of Airlock stopped unexpectedly. Try again.");
}

bool channel_send(int fd, const void *message, struct error *err)
{
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    struct slice rest = buf_slice(&bytes);
    bool ok = true;
    for (uint8_t more = 1; ok && more; rest = slice_skip(rest, CHANNEL_PART)) {
        more = rest.len > CHANNEL_PART;
        struct iovec parts[] = { { &more, 1 },
                                 { (void *)rest.ptr, more ? CHANNEL_PART : rest.len } };
        ssize_t sent;
        do
            sent = sendmsg(fd, &(struct msghdr){ .msg_iov = parts, .msg_iovlen = 2 }, MSG_NOSIGNAL);
        while (sent < 0 && errno == EINTR);
        ok = sent > 0 || peer_gone(err);
    }
    buf_free(&bytes);
    return ok;
}

static bool receive_part(int fd, struct buf *bytes, uint8_t *more, struct error *err)
{
    struct iovec parts[] = { { more, 1 }, { buf_reserve(bytes, CHANNEL_PART), CHANNEL_PART } };
    /* With no room for them, the kernel closes passed descriptors and sets MSG_CTRUNC. */
    struct msghdr header = { .msg_iov = parts, .msg_iovlen = 2 };
    ssize_t got;
    do
        got = recvmsg(fd, &header, 0);
    while (got < 0 && (errno == EINTR || errno == ECONNRESET)); /* what was queued still counts */
    if (got <= 0)
        return peer_gone(err);
    if (header.msg_flags & MSG_CTRUNC)
        return fail(err, ERR_PROTOCOL, "A message that carried a descriptor was refused.");
    size_t len = (size_t)got - 1;
    if ((header.msg_flags & MSG_TRUNC) || *more > 1 || (*more && len != CHANNEL_PART) ||
        (len == 0 && bytes->len > 0))
        return fail(err, ERR_PROTOCOL, "A malformed packet was refused.");
    buf_commit(bytes, len);
    return true;
}

void *channel_receive(int fd, const ProtobufCMessageDescriptor *type, size_t limit,
                      struct arena *arena, struct error *err)
{
    struct buf bytes = { 0 };
    bool ok = true;
    for (uint8_t more = 1; ok && more;)
        ok = receive_part(fd, &bytes, &more, err) &&
             (bytes.len <= limit || fail(err, ERR_PROTOCOL, "An oversize message was refused."));
    void *message = ok ? codec_decode(type, buf_slice(&bytes), arena, err) : NULL;
    buf_free(&bytes);
    return message;
}
