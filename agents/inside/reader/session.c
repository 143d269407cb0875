#include "agents/inside/reader/session.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agents/inside/reader/quick.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/handing.h"
#include "base/utf8.h"
#include "ipc/channel.h"

/* Parsers leak, and keep what they have freed. A fresh process takes over after this much. */
enum { FILES_PER_PROCESS = 1000 };
#define BYTES_PER_PROCESS (32 * MIB)

enum { STALL_SECONDS = 30 }; /* in the middle of an answer */

/* In a process group of its own, so that its children can be killed with it. */
static bool spawn_reader(const char *path, int channel, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    if (posix_spawn_file_actions_init(&actions) != 0 || posix_spawnattr_init(&attributes) != 0)
        out_of_memory();
    if (posix_spawn_file_actions_adddup2(&actions, channel, STDIN_FILENO) != 0 ||
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1) != 0)
        out_of_memory();
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const char *argv[] = { path, "--serve", NULL };
    int failure = posix_spawn(pid, path, &actions, &attributes, (char *const *)argv, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure == 0;
}

static bool start(struct reader_session *session, struct arena *arena)
{
    struct error err;
    int ends[2];
    if (!channel_pair(ends, &err))
        return false;
    struct timeval stall = { .tv_sec = STALL_SECONDS };
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &stall, sizeof stall);
    pid_t pid = 0;
    bool started = spawn_reader(reader_path("reader", arena), ends[1], &pid);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
        return false;
    }
    *session = (struct reader_session){ .pid = pid, .channel = ends[0] };
    return true;
}

/* A file's name need not be UTF-8, but a string in a message must. */
static const char *hint_text(const char *hint, struct arena *arena)
{
    if (hint == NULL)
        return "";
    return utf8_repaired(arena, slice_of(hint));
}

static bool send_file(struct reader_session *session, struct file_part part,
                      struct reading_hints hints, struct arena *arena)
{
    Pb__ReadRequest request = PB__READ_REQUEST__INIT;
    request.offset = part.offset;
    request.length = part.length;
    request.name = hint_text(hints.name, arena);
    request.type = hint_text(hints.type, arena);
    request.url = hint_text(hints.url, arena);
    request.no_ocr = hints.no_ocr;
    request.passwords = hint_text(hints.passwords, arena);
    struct error err;
    if (!channel_send(session->channel, &request, &err))
        return false;
    return hand_over(session->channel, part.fd);
}

Pb__Reading *session_begin(struct reader_session *session, struct file_part part,
                           struct reading_hints hints, struct arena *arena)
{
    Pb__Reading *reading = quick_reading(part, hints, arena);
    if (reading != NULL)
        return reading;
    /* A reader that died while it was idle is no fault of this file. */
    bool sent = session->pid > 0 && send_file(session, part, hints, arena);
    if (!sent) {
        session_end(session);
        sent = start(session, arena) && send_file(session, part, hints, arena);
    }
    if (!sent) {
        session_end(session);
        return reading_unread(PB__READING__PROBLEM__DAMAGED, READER_NOT_STARTED, arena);
    }
    session->files++;
    session->bytes += (size_t)part.length;
    session->deadline_ms = clock_ms() + (int64_t)READING_SECONDS * 1000;
    return NULL;
}

static bool answer_comes(const struct reader_session *session)
{
    struct pollfd channel = { .fd = session->channel, .events = POLLIN };
    int ready;
    do
        ready = poll(&channel, 1, clock_until(session->deadline_ms));
    while (ready < 0 && errno == EINTR);
    return ready > 0;
}

Pb__Reading *session_finish(struct reader_session *session, struct arena *arena)
{
    if (session->pid == 0)
        return reading_unread(PB__READING__PROBLEM__DAMAGED, READER_STOPPED, arena);
    if (!answer_comes(session)) {
        session_end(session);
        return reading_unread(PB__READING__PROBLEM__TOO_LARGE, READER_TOO_SLOW, arena);
    }
    struct error err;
    Pb__Reading *reading = channel_receive(session->channel, &pb__reading__descriptor,
                                           READING_PACKED_MAX, arena, &err);
    if (reading == NULL) {
        session_end(session);
        return reading_unread(PB__READING__PROBLEM__DAMAGED, READER_STOPPED, arena);
    }
    session->bytes += slice_of(reading->text).len;
    if (session->files >= FILES_PER_PROCESS || session->bytes >= BYTES_PER_PROCESS)
        session_end(session);
    return reading;
}

void session_end(struct reader_session *session)
{
    if (session->pid > 0) {
        kill(-session->pid, SIGKILL);
        process_wait(session->pid);
        close(session->channel);
    }
    *session = (struct reader_session){ .channel = -1 };
}
