/* Runs mbsync, set to pull only, on the session that we have opened. */
#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agents/inside/fetcher/mail.h"
#include "agents/intake/carrying.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/process.h"

#define SETTINGS_FILE "/tmp/mbsyncrc"

/* mbsync, and so its tunnel, has the session where we have the door. */
enum { SERVER_FD = CELL_DOOR_FD, SAID_BYTES = 4096 };

bool mbsync_is_installed(void)
{
    struct arena arena = { 0 };
    bool found = program_find("mbsync", &arena) != NULL;
    arena_free(&arena);
    return found;
}

/* mbsync takes every message up to MaxPulledUid for one that it has dealt with. */
bool mbsync_make_box(struct fetch *fetch, const struct mailbox *mailbox)
{
    static const char *const parts[] = { "cur", "new", "tmp" };
    struct arena *arena = &fetch->arena;
    struct error err;
    for (size_t i = 0; i < COUNT(parts); i++)
        if (!folder_make(arena_printf(arena, "%s/%s", mailbox->box, parts[i]), &err))
            return give_up(fetch, FETCH_PROBLEM(NOT_STORED), err.detail);
    const char *path = arena_printf(arena, "%s/.mbsyncstate", mailbox->box);
    const char *state = arena_printf(arena, "MaxPulledUid %lu\n\n", mailbox->first_uid - 1);
    if (!file_replace(path, slice_of(state), &err))
        return give_up(fetch, FETCH_PROBLEM(NOT_STORED), err.detail);
    return true;
}

/* The mailbox's name has no quote or line break: it was checked when the account was added. With
 * no namespace, and / between its parts, it goes to the server as it is. Few commands are under way
 * at once, so that sending them never waits for us to read. */
static const char *settings_for(struct fetch *fetch, const struct mailbox *mailbox)
{
    return arena_printf(&fetch->arena,
                        "IMAPStore server\n"
                        "Tunnel \"exec /airlock/fetcher tunnel\"\n"
                        "Timeout %d\n"
                        "DisableExtension COMPRESS=DEFLATE\n"
                        "PipelineDepth 100\n"
                        "UseNamespace no\n"
                        "PathDelimiter /\n"
                        "\n"
                        "MaildirStore here\n"
                        "Inbox %s\n"
                        "MaxSize %um\n"
                        "\n"
                        "Channel mail\n"
                        "Far \":server:%s\"\n"
                        "Near :here:INBOX\n"
                        "Sync PullNew PullDelete\n"
                        "Expunge Near\n"
                        "CopyArrivalDate yes\n"
                        "SyncState *\n"
                        "MaxMessages %d\n"
                        "ExpireUnread yes\n",
                        SILENCE_SECONDS, mailbox->box, fetch->account->megabytes,
                        fetch->account->mailbox, MESSAGES_MAX);
}

/* Its first line is shown to the person, and decides nothing. */
static bool failed(struct fetch *fetch, int said_fd)
{
    char said[SAID_BYTES + 1] = { 0 };
    if (pread(said_fd, said, SAID_BYTES, 0) < 0)
        said[0] = '\0';
    said[strcspn(said, "\n")] = '\0';
    return give_up(fetch, FETCH_PROBLEM(CUT_OFF), said);
}

bool mbsync_run(struct fetch *fetch, const struct mailbox *mailbox)
{
    struct error err;
    if (!file_replace(SETTINGS_FILE, slice_of(settings_for(fetch, mailbox)), &err))
        return give_up(fetch, FETCH_PROBLEM(NOT_STARTED), err.detail);
    int session[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, session) != 0)
        return give_up(fetch, FETCH_PROBLEM(NOT_STARTED), strerror(errno));
    int said = fd_of_fixed_size(SAID_BYTES);
    const char *argv[] = {
        program_find("mbsync", &fetch->arena), "-qq", "--config", SETTINGS_FILE, "mail", NULL
    };
    struct spawn spawn = { argv, .fds = { -1, -1, said, session[1] }, .fd_count = SERVER_FD + 1 };
    pid_t pid;
    bool ok = process_spawn(&spawn, &pid, &err);
    close(session[1]);
    if (ok)
        imap_lend(fetch, session[0], mailbox);
    close(session[0]);
    if (!ok)
        give_up(fetch, FETCH_PROBLEM(NOT_STARTED), err.detail);
    else if (process_wait(pid) != 0)
        ok = failed(fetch, said);
    fd_close(&said);
    return ok;
}

/* mbsync gives a tunnel one socket, as both its input and its output. */
int mbsync_tunnel(void)
{
    static struct carrying carrying;
    carrying_begin(&carrying, STDIN_FILENO, SERVER_FD);
    while (carrying_goes_on(&carrying)) {
        struct pollfd items[2];
        carrying_prepare(&carrying, items);
        if (poll(items, COUNT(items), -1) < 0 && errno != EINTR)
            return 1;
        carrying_step(&carrying);
    }
    return 0;
}
