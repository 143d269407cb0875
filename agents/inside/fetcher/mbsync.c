/* Runs mbsync, set to pull only. Its settings, with the password, are in the cell's own memory. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/fetcher/mail.h"
#include "agents/intake/carrying.h"
#include "base/cell.h"
#include "base/files.h"
#include "base/process.h"

#define SETTINGS_FILE "/tmp/mbsyncrc"

/* mbsync, and so its tunnel, has the connection where we have the door. */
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

/* No value has a line break: they were checked when the account was added. */
static void put_quoted(struct buf *out, const char *keyword, const char *value)
{
    buf_printf(out, "%s \"", keyword);
    for (; *value != '\0'; value++) {
        if (*value == '"' || *value == '\\')
            buf_putc(out, '\\');
        buf_putc(out, *value);
    }
    buf_puts(out, "\"\n");
}

static void put_server(struct buf *out, const struct fetch *fetch)
{
    buf_puts(out, "IMAPStore server\n"
                  "Tunnel \"exec /airlock/fetcher tunnel\"\n"
                  "AuthMechs PLAIN LOGIN\n"
                  "SSLVersions TLSv1.2 TLSv1.3\n"
                  "UseNamespace no\n" /* with the next, the mailbox's name goes as it is */
                  "PathDelimiter /\n");
    if (fetch->account->starttls)
        buf_puts(out, "SSLType STARTTLS\n");
    else
        buf_puts(out, "SSLType IMAPS\n");
    if (fetch->secret->authority[0] != '\0')
        buf_puts(out, "SystemCertificates no\nCertificateFile " AUTHORITY_FILE "\n");
    buf_printf(out, "Timeout %d\n", SILENCE_SECONDS);
    put_quoted(out, "Host", fetch->account->host);
    put_quoted(out, "User", fetch->account->user);
    put_quoted(out, "Pass", fetch->secret->password);
}

static const char *settings_for(struct fetch *fetch, const struct mailbox *mailbox)
{
    struct buf out = { 0 };
    put_server(&out, fetch);
    buf_printf(&out, "\nMaildirStore here\nInbox %s\nMaxSize %um\n", mailbox->box,
               fetch->account->megabytes);
    buf_puts(&out, "\nChannel mail\n");
    put_quoted(&out, "Far", arena_printf(&fetch->arena, ":server:%s", fetch->account->mailbox));
    buf_printf(&out,
               "Near :here:INBOX\n"
               "Sync PullNew PullDelete\n"
               "Create None\n"
               "Remove None\n"
               "Expunge Near\n"
               "CopyArrivalDate yes\n"
               "SyncState *\n"
               "MaxMessages %d\n"
               "ExpireUnread yes\n",
               MESSAGES_MAX);
    return arena_take(&fetch->arena, &out);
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
    int server = connection_ask();
    int said = fd_of_fixed_size(SAID_BYTES);
    const char *argv[] = {
        program_find("mbsync", &fetch->arena), "-qq", "--config", SETTINGS_FILE, "mail", NULL
    };
    struct spawn spawn = { argv, .fds = { -1, -1, said, server }, .fd_count = SERVER_FD + 1 };
    pid_t pid;
    bool ok = process_spawn(&spawn, &pid, &err);
    fd_close(&server);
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
