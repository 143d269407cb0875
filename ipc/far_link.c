#include "ipc/far_link.h"

#include <arpa/inet.h>
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/utf8.h"

enum { STALL_SECONDS = 30, HELLO_BYTES = 128, LOG_BYTES = 8192 };
#define MESSAGE_BYTES (16 * MIB)

bool far_dial(const char *command, struct far_link *link, struct error *err)
{
    int ends[2];
    *link = NO_FAR_LINK;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(err, ERR_FAILED, "Too many files are open. Close some programs.",
                          "socket");
    link->fd = ends[0];
    link->log = fd_of_fixed_size(LOG_BYTES);
    const struct timeval stall = { .tv_sec = STALL_SECONDS };
    setsockopt(link->fd, SOL_SOCKET, SO_RCVTIMEO, &stall, sizeof stall);

    const char *argv[] = { "/bin/sh", "-c", command, NULL };
    struct spawn spawn = { .argv = argv, .fds = { ends[1], ends[1], link->log }, .fd_count = 3 };
    bool ok = process_spawn(&spawn, &link->pid, err);
    close(ends[1]);
    if (!ok)
        far_hang_up(link);
    return ok;
}

void far_hang_up(struct far_link *link)
{
    fd_close(&link->fd);
    fd_close(&link->log);
    process_end(&link->pid);
}

void far_frame(const void *message, struct buf *out)
{
    struct buf body = { 0 };
    codec_encode(message, &body);
    uint32_t length = htonl((uint32_t)body.len);
    buf_append(out, (struct slice){ (const char *)&length, sizeof length });
    buf_append(out, buf_slice(&body));
    buf_free(&body);
}

static bool was_cut(struct error *err)
{
    return fail(err, ERR_SERVICE,
                "The link to the web side's machine was cut. Check that it is on, and try again.");
}

bool far_write(int fd, struct slice frame, struct error *err)
{
    if (!fd_write_all(fd, frame))
        return was_cut(err);
    return true;
}

bool far_send(int fd, const void *message, struct error *err)
{
    struct buf frame = { 0 };
    far_frame(message, &frame);
    bool ok = far_write(fd, buf_slice(&frame), err);
    buf_free(&frame);
    return ok;
}

static bool read_exactly(int fd, char *room, size_t len, struct error *err)
{
    while (len > 0) {
        ssize_t got = read(fd, room, len);
        if (got < 0 && errno == EINTR)
            continue;
        if (got < 0 && errno == EAGAIN)
            return fail(err, ERR_MODEL_SLOW,
                        "The web side's machine is too slow to answer. Check its load and its "
                        "network, and try again.");
        if (got <= 0)
            return was_cut(err);
        room += got;
        len -= (size_t)got;
    }
    return true;
}

void *far_receive(int fd, const ProtobufCMessageDescriptor *type, size_t *allowance,
                  struct arena *arena, struct error *err)
{
    uint32_t untrusted_length = 0;
    if (!read_exactly(fd, (char *)&untrusted_length, sizeof untrusted_length, err))
        return NULL;
    size_t len = ntohl(untrusted_length);
    if (len > MESSAGE_BYTES || len > *allowance) {
        error_set(err, ERR_PROTOCOL, "An oversize message was refused.", "");
        return NULL;
    }
    *allowance -= len;
    char *untrusted = arena_alloc(arena, len + 1);
    if (!read_exactly(fd, untrusted, len, err))
        return NULL;
    return codec_decode(type, (struct slice){ untrusted, len }, arena, err);
}

/* OpenSSH has no exit status for a changed key, but only then does it name the file of our pin. */
static void explain_silence(const struct far_link *link, struct arena *arena, struct error *err)
{
    char untrusted[LOG_BYTES] = { 0 };
    if (pread(link->log, untrusted, sizeof untrusted - 1, 0) < 0)
        untrusted[0] = '\0';
    if (strstr(untrusted, FAR_KNOWN_HOSTS) != NULL) {
        error_set(
            err, ERR_SERVICE,
            "The web side's machine has changed its key, so nothing was sent. Another may be "
            "posing as it. If you reinstalled it, run `airlock remote remove` and add it again.",
            "");
        return;
    }
    error_set(err, ERR_SERVICE,
              "The web side's machine is down, or its link did not start, so nothing was sent. "
              "Check that it is on and still has Airlock, and try again.",
              utf8_repaired(arena, slice_trim(slice_of(untrusted))));
}

const Pb__FarHello *far_greet(const struct far_link *link, struct arena *arena, struct error *err)
{
    size_t allowance = HELLO_BYTES;
    const Pb__FarHello *untrusted =
        far_receive(link->fd, &pb__far_hello__descriptor, &allowance, arena, err);
    if (untrusted != NULL && untrusted->protocol == FAR_PROTOCOL)
        return untrusted;
    if (untrusted != NULL)
        error_format(err, ERR_SERVICE,
                     "The web side's machine has another version of Airlock, so nothing was sent. "
                     "Install the same on both, and try again.",
                     "it says that it has %s; this is " AIRLOCK_VERSION, untrusted->release);
    else if (err->code == ERR_SERVICE)
        explain_silence(link, arena, err);
    else if (err->code != ERR_MODEL_SLOW)
        error_set(err, ERR_SERVICE,
                  "What answered on the web side's machine is not Airlock, so nothing was sent. "
                  "Check that its shell prints nothing when it starts, and try again.",
                  "");
    return NULL;
}
