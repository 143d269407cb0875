#include "tui/admin/accounts/wish.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/fetched.h"
#include "base/files.h"
#include "base/utf8.h"
#include "tui/admin/accounts/providers.h"

#define DIGITS "0123456789"
#define HOST_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ-._" DIGITS
#define AUTHORITY_MAX (512 * KIB)

enum { IMAP_PORT = 143, HTTPS_PORT = 443, PORT_MAX = 65535 };
enum { USUAL_DAYS = 365, DAYS_MAX = 15000, SECONDS_PER_DAY = 86400 };
enum { USUAL_MEGABYTES = 40, MEGABYTES_MAX = 500 };
enum { LINE_BYTES = 400, URL_BYTES = 8192 };

static bool is_one_line(const char *text, size_t most)
{
    struct slice line = slice_of(text);
    if (line.len == 0 || line.len > most || !utf8_valid(line))
        return false;
    for (size_t i = 0; i < line.len; i++)
        if ((uint8_t)text[i] < ' ')
            return false;
    return true;
}

/* With NULL, `*number` stays as it is. */
static bool take_number(const char *text, uint32_t most, uint32_t *number)
{
    if (text == NULL)
        return true;
    unsigned long value = strtoul(text, NULL, 10);
    if (text[strspn(text, DIGITS)] != '\0' || value == 0 || value > most)
        return false;
    *number = (uint32_t)value;
    return true;
}

/* One that was given wrongly can simply be given again. Not one that was only interrupted, or that
 * came from a backup. */
static bool never_worked(const Pb__FetchState *state)
{
    if (state->problem == FETCH_PROBLEM(NO_PROBLEM) || state->problem == FETCH_PROBLEM(DISK_FULL))
        return false;
    return state->fetched == 0 && state->messages == 0;
}

bool wish_check_name(const char *name, struct arena *arena, struct error *err)
{
    if (!account_name_valid(name))
        return fail(err, ERR_USAGE,
                    "Give the account a short name, such as family: up to 40 characters, with no "
                    "dot or slash.");
    if (account_exists(name) && !never_worked(account_state(name, arena)))
        return fail_with(err, ERR_USAGE,
                         "An account has that name already. Choose another, or remove that one.",
                         "%s", name);
    return true;
}

bool wish_check_password(const char *password, struct error *err)
{
    if (!is_one_line(password, LINE_BYTES))
        return fail(err, ERR_USAGE, "A password is one line, of 1 to 400 bytes. Give it again.");
    return true;
}

bool wish_check_host(const char *host, struct error *err)
{
    if (!is_one_line(host, LINE_BYTES) || host[strspn(host, HOST_LETTERS)] != '\0')
        return fail(err, ERR_USAGE,
                    "That is not a server's name. Give one such as mail.example.org, in ASCII "
                    "letters, and with no user name or password in it.");
    return true;
}

/* HOST, or HOST:PORT. */
static bool take_server(struct slice server, Pb__Account *account, struct arena *arena,
                        struct error *err)
{
    char *host = arena_text(arena, server);
    char *colon = strrchr(host, ':');
    const char *port = NULL;
    if (colon != NULL && strchr(host, '@') == NULL) {
        *colon = '\0';
        port = colon + 1;
    }
    account->host = host;
    if (!wish_check_host(host, err))
        return false;
    if (!take_number(port, PORT_MAX, &account->port))
        return fail(err, ERR_USAGE, "A port is a number from 1 to 65535.");
    return true;
}

/* It stands between quotes in a command, and mbsync's releases differ in how they spell the rest.
 */
static bool is_plain_mailbox(const char *name)
{
    if (!is_one_line(name, LINE_BYTES) || strpbrk(name, "\"\\") != NULL)
        return false;
    return utf8_count(slice_of(name)) == strlen(name);
}

static bool check_mail(const struct account_wish *wish, Pb__Account *account, struct arena *arena,
                       struct error *err)
{
    const char *server = wish->host;
    if (server == NULL)
        server = provider_host(wish->address, err);
    if (server == NULL)
        return false;
    account->port = IMAPS_PORT;
    if (wish->starttls)
        account->port = IMAP_PORT;
    if (!take_server(slice_of(server), account, arena, err))
        return false;
    account->starttls = wish->starttls || account->port == IMAP_PORT;

    account->mailbox = "INBOX";
    if (wish->mailbox != NULL)
        account->mailbox = wish->mailbox;
    if (!is_plain_mailbox(account->mailbox))
        return fail(
            err, ERR_USAGE,
            "Give the mailbox's name in ASCII, as IMAP spells it, with no quote or backslash.");
    uint32_t days = USUAL_DAYS;
    if (!take_number(wish->days, DAYS_MAX, &days))
        return fail(err, ERR_USAGE, "Give --days a number from 1 to 15000.");
    account->since = time(NULL) - (int64_t)days * SECONDS_PER_DAY;
    return true;
}

static const char *after_scheme(const char *url)
{
    static const char *const schemes[] = { "https://", "webcal://", "webcals://" };
    for (size_t i = 0; i < COUNT(schemes); i++)
        if (strncasecmp(url, schemes[i], strlen(schemes[i])) == 0)
            return url + strlen(schemes[i]);
    return NULL;
}

/* The address is a secret, so no error quotes it. */
static bool check_calendar(const struct account_wish *wish, struct new_account *out,
                           struct arena *arena, struct error *err)
{
    if (wish->host != NULL || wish->mailbox != NULL || wish->days != NULL || wish->starttls)
        return fail(err, ERR_USAGE, "--host, --mailbox, --days and --starttls are only for mail.");
    const char *rest = after_scheme(arena_text(arena, slice_trim(slice_of(wish->address))));
    if (rest == NULL)
        return fail(err, ERR_USAGE,
                    "A calendar's address starts with https:// or webcal://. Airlock fetches "
                    "nothing unencrypted.");
    if (!is_one_line(rest, URL_BYTES) || strchr(rest, ' ') != NULL)
        return fail(err, ERR_USAGE,
                    "A calendar's address is one line of up to 8,192 bytes, with %20 for a space.");
    out->secret.url = arena_printf(arena, "https://%s", rest);
    out->account.port = HTTPS_PORT;
    return take_server((struct slice){ rest, strcspn(rest, "/?#") }, &out->account, arena, err);
}

/* It is copied, since the fetcher sees no file of the person's. */
static bool take_authority(const char *path, Pb__AccountSecret *secret, struct arena *arena,
                           struct error *err)
{
    struct buf text = { 0 };
    bool was_read = file_read(path, AUTHORITY_MAX, &text, err);
    secret->authority = utf8_repaired(arena, buf_slice(&text));
    buf_free(&text);
    if (!was_read)
        return false;
    bool has_certificate = strstr(secret->authority, "-----BEGIN CERTIFICATE-----") != NULL;
    if (!has_certificate || strstr(secret->authority, "PRIVATE KEY") != NULL)
        return fail_with(err, ERR_FILE,
                         "Name a file that holds the authority's certificate, in PEM, and no key.",
                         "%s", path);
    return true;
}

static bool take_user(const struct account_wish *wish, Pb__Account *account, struct error *err)
{
    const char *user = wish->user;
    if (user == NULL && wish->kind == PB__ACCOUNT__KIND__MAIL)
        user = wish->address;
    if (user == NULL)
        return true;
    if (!is_one_line(user, LINE_BYTES))
        return fail(err, ERR_USAGE, "An address or a user's name is one line, of 1 to 400 bytes.");
    account->user = user;
    return provider_takes_passwords(account->host, err);
}

bool wish_check(const struct account_wish *wish, struct new_account *out, struct arena *arena,
                struct error *err)
{
    *out = (struct new_account){ PB__ACCOUNT__INIT, PB__ACCOUNT_SECRET__INIT };
    out->account.name = wish->name;
    out->account.kind = wish->kind;
    out->account.megabytes = USUAL_MEGABYTES;
    if (!wish_check_name(wish->name, arena, err))
        return false;
    if (!take_number(wish->megabytes, MEGABYTES_MAX, &out->account.megabytes))
        return fail(err, ERR_USAGE, "Give --megabytes a number from 1 to 500.");
    if (wish->kind == PB__ACCOUNT__KIND__MAIL && !check_mail(wish, &out->account, arena, err))
        return false;
    if (wish->kind == PB__ACCOUNT__KIND__CALENDAR && !check_calendar(wish, out, arena, err))
        return false;
    if (!take_user(wish, &out->account, err))
        return false;
    if (wish->authority_file == NULL)
        return true;
    return take_authority(wish->authority_file, &out->secret, arena, err);
}

/* STARTTLS, if it was asked for, stays with the port that it was asked for. */
static bool change_server(const char *server, Pb__Account *account, struct arena *arena,
                          struct error *err)
{
    uint32_t old_port = account->port;
    account->port = IMAPS_PORT;
    if (!take_server(slice_of(server), account, arena, err))
        return false;
    if (account->port != old_port)
        account->starttls = account->port == IMAP_PORT;
    return provider_takes_passwords(account->host, err);
}

bool wish_change(const struct account_wish *wish, struct new_account *changed, struct arena *arena,
                 struct error *err)
{
    Pb__Account *account = &changed->account;
    const char *old_host = account->host;
    if (wish->host != NULL && !change_server(wish->host, account, arena, err))
        return false;
    if (account->kind == PB__ACCOUNT__KIND__CALENDAR && wish->address != NULL) {
        if (!check_calendar(wish, changed, arena, err))
            return false;
        account->user = "";
        changed->secret.password = "";
        changed->secret.moved = NULL;
    }
    if (strcasecmp(account->host, old_host) != 0) { /* they were meant for that host alone */
        changed->secret.password = "";
        changed->secret.authority = "";
    }
    if (wish->user != NULL && !take_user(wish, account, err))
        return false;
    if (!take_number(wish->megabytes, MEGABYTES_MAX, &account->megabytes))
        return fail(err, ERR_USAGE, "The limit is a number of megabytes, from 1 to 500.");
    if (wish->authority_file == NULL)
        return true;
    return take_authority(wish->authority_file, &changed->secret, arena, err);
}
