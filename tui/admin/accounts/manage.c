#include "tui/admin/accounts/manage.h"

#include <poll.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "ipc/channel.h"
#include "ipc/files_client.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

const char account_remove_warning[] =
    "This erases its password and Airlock's copy of what was fetched. Nothing on the server "
    "changes. Answers that quote it stay, and so do backups, and what a restore set aside.";

enum { INDEX_EVERY_MS = 500 };

/* What a first try under that name left behind may be from another server. */
bool account_add(const struct new_account *wanted, struct error *err)
{
    if (!account_erase(wanted->account.name, err))
        return false;
    return account_store(&wanted->account, &wanted->secret, err);
}

static bool load(const char *name, Pb__Account **account, Pb__AccountSecret **secret,
                 struct arena *arena, struct error *err)
{
    *account = account_load(name, arena, err);
    if (*account == NULL)
        return false;
    *secret = account_secret(name, arena, err);
    return *secret != NULL;
}

bool account_set_password(const char *name, const char *password, struct arena *arena,
                          struct error *err)
{
    Pb__Account *account;
    Pb__AccountSecret *secret;
    if (!load(name, &account, &secret, arena, err))
        return false;
    if (account->user[0] == '\0')
        return fail(
            err, ERR_USAGE,
            "That calendar has no login. Give it one under Settings, or add it with --user USER.");
    if (!wish_check_password(password, err))
        return false;
    secret->password = password;
    return account_store(account, secret, err);
}

bool account_change(const struct account_wish *wish, const char *password, struct arena *arena,
                    struct error *err)
{
    Pb__Account *account;
    Pb__AccountSecret *secret;
    if (!load(wish->name, &account, &secret, arena, err))
        return false;
    struct new_account changed = { *account, *secret };
    if (!wish_change(wish, &changed, arena, err))
        return false;
    if (password != NULL)
        changed.secret.password = password;
    bool is_other_mailbox = wish->host != NULL || wish->user != NULL;
    if (account->kind == PB__ACCOUNT__KIND__MAIL && is_other_mailbox)
        return account_add(&changed, err);
    return account_store(&changed.account, &changed.secret, err);
}

bool account_follow(const char *name, const char *host, struct arena *arena, struct error *err)
{
    Pb__Account *account;
    Pb__AccountSecret *secret;
    if (!load(name, &account, &secret, arena, err))
        return false;
    const Pb__Moved *untrusted = secret->moved;
    if (untrusted == NULL || strcasecmp(untrusted->host, host) != 0)
        return fail(err, ERR_USAGE,
                    "That account has not moved to that host. See: airlock accounts list");
    if (!wish_check_host(host, err))
        return false;
    account->host = host;
    account->port = (uint16_t)untrusted->port;
    secret->url = untrusted->url; /* only the fetcher reads it, and it reaches only `host` */
    secret->moved = NULL;
    return account_store(account, secret, err);
}

/* Until `fd` has the fetch's result. If indexing fails, the next try says why. */
static void index_while_fetching(int fd)
{
    struct pollfd result = { .fd = fd, .events = POLLIN };
    int64_t next_ms = clock_ms() + INDEX_EVERY_MS;
    bool indexed = true;
    while (indexed && poll(&result, 1, clock_until(next_ms)) == 0) {
        next_ms = clock_ms() + INDEX_EVERY_MS;
        struct arena arena = { 0 };
        struct index_request all = { 0 };
        struct error why;
        indexed = files_refresh(&all, &arena, &why) != NULL;
        arena_free(&arena);
    }
}

Pb__FetchState *account_sync(const char *name, bool index_meanwhile, struct arena *arena,
                             struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-intake"), name, NULL };
    struct spawn spawn = { .argv = argv, .fds = { -1, -1, -1 } };
    pid_t pid;
    int fd;
    if (!channel_spawn(spawn, &pid, &fd, err))
        return NULL;
    if (index_meanwhile)
        index_while_fetching(fd);
    Pb__FetchState *state = channel_receive(fd, &pb__fetch_state__descriptor, MIB, arena, err);
    close(fd);
    process_wait(pid);
    return state;
}

bool account_remove(const char *name, struct arena *arena, struct error *err)
{
    if (account_load(name, arena, err) == NULL && err->code == ERR_NOT_FOUND)
        return false;
    if (!account_erase(name, err))
        return false;
    struct index_request briefly = { .seconds = 1 };
    return files_refresh(&briefly, arena, err) != NULL;
}

const char *account_source(const Pb__Account *account, struct arena *arena)
{
    const char *kind = codec_enum_name(&pb__account__kind__descriptor, account->kind, ' ', arena);
    return arena_printf(arena, "%s from %s", kind, escape_line(account->host, arena));
}

/* "2027-03-14 09:30" */
static const char *moment(int64_t seconds, struct arena *arena)
{
    char text[64] = "";
    struct tm parts;
    time_t when = (time_t)seconds;
    if (localtime_r(&when, &parts) != NULL)
        strftime(text, sizeof text, "%Y-%m-%d %H:%M", &parts);
    return arena_strdup(arena, text);
}

static void put_mail_news(struct buf *out, const Pb__Account *account, const Pb__FetchState *state,
                          struct arena *arena)
{
    buf_printf(out, "Local can read %s.\n", counted(state->messages, "message", arena));
    if (state->too_old > 0)
        buf_printf(out, "Left out: %s from before %.10s.\n",
                   counted(state->too_old, "message", arena), moment(account->since, arena));
    if (state->too_large > 0)
        buf_printf(out, "Left out: all but the headers of %s over %u MB.\n",
                   counted(state->too_large, "message", arena), account->megabytes);
    if (state->too_many > 0)
        buf_printf(out, "Left out: the oldest %s, as there are too many.\n",
                   counted(state->too_many, "message", arena));
    if (state->renumbered)
        buf_puts(out, "The server had renumbered its mail (a new UIDVALIDITY), so all of it was "
                      "fetched again. None is here twice.\n");
}

const char *account_news(const Pb__Account *account, const Pb__FetchState *state,
                         const char *trouble, struct arena *arena)
{
    struct buf out = { 0 };
    if (state->fetched != 0)
        buf_printf(&out, "Last fetched %s.\n", moment(state->fetched, arena));
    else if (state->tried == 0)
        buf_puts(&out, "Not fetched yet.\n");
    bool has_counts = state->fetched != 0 || state->messages > 0;
    if (account->kind == PB__ACCOUNT__KIND__MAIL && has_counts)
        put_mail_news(&out, account, state, arena);
    if (account->kind == PB__ACCOUNT__KIND__CALENDAR && has_counts)
        buf_printf(&out, "Local can read %s.\n", counted(state->events, "event", arena));
    if (state->problem == FETCH_PROBLEM(LOGIN))
        buf_printf(&out, "Login: %s\n", escape_line(account->user, arena));
    if (state->problem != FETCH_PROBLEM(NO_PROBLEM))
        buf_printf(&out, "%s\n", trouble);
    if (state->detail[0] != '\0')
        buf_printf(&out, "(%s)\n", escape_line(state->detail, arena));
    return arena_take(arena, &out);
}
