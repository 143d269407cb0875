/* The one IMAP session of a fetch, which libcurl secures and logs in. We send our commands on it
 * ourselves, since libcurl cuts long replies short. Then it is lent to mbsync. */
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/fetcher/mail.h"
#include "base/clock.h"
#include "base/files.h"

#define TAG "look "
enum { STEP = 16 * KIB };

bool imap_log_in(struct fetch *fetch)
{
    const char *scheme = "imaps";
    if (fetch->account->starttls)
        scheme = "imap";
    const char *url = arena_printf(&fetch->arena, "%s://%s/", scheme, fetch->account->host);
    curl_easy_setopt(fetch->curl, CURLOPT_CONNECT_ONLY, 1L);
    CURLcode code = connection_request(fetch, url, NULL);
    if (code != CURLE_OK)
        return connection_failed(fetch, code);
    return true;
}

static CURLcode await_socket(struct fetch *fetch, short events)
{
    struct pollfd item = { .fd = -1, .events = events };
    curl_easy_getinfo(fetch->curl, CURLINFO_ACTIVESOCKET, &item.fd);
    if (poll(&item, 1, SILENCE_SECONDS * 1000) != 1)
        return CURLE_OPERATION_TIMEDOUT;
    return CURLE_OK;
}

static CURLcode send_all(struct fetch *fetch, struct slice rest)
{
    CURLcode code = CURLE_OK;
    while (code == CURLE_OK && rest.len > 0) {
        size_t sent = 0;
        code = curl_easy_send(fetch->curl, rest.ptr, rest.len, &sent);
        rest = slice_skip(rest, sent);
        if (code == CURLE_AGAIN)
            code = await_socket(fetch, POLLOUT);
    }
    return code;
}

static CURLcode receive_more(struct fetch *fetch)
{
    size_t got = 0;
    CURLcode code = curl_easy_recv(fetch->curl, buf_reserve(&fetch->reply, STEP), STEP, &got);
    buf_commit(&fetch->reply, got);
    if (code == CURLE_AGAIN)
        return await_socket(fetch, POLLIN);
    if (code == CURLE_OK && (got == 0 || fetch->reply.len > fetch->reply_max))
        return CURLE_RECV_ERROR;
    return code;
}

/* What follows the tag in the reply's last line, or NULL until all of that line has come. */
static const char *verdict_of(const struct buf *reply)
{
    const char *line = strstr(buf_text(reply), "\n" TAG);
    if (line == NULL || strchr(line + 1, '\n') == NULL)
        return NULL;
    return line + strlen("\n" TAG);
}

bool imap_command(struct fetch *fetch, const char *command, Pb__FetchState__Problem if_refused)
{
    buf_truncate(&fetch->reply, 0);
    buf_putc(&fetch->reply, '\n'); /* so that every line follows one */
    CURLcode code = send_all(fetch, slice_of(arena_printf(&fetch->arena, TAG "%s\r\n", command)));
    const char *verdict = NULL;
    while (code == CURLE_OK && verdict == NULL) {
        code = receive_more(fetch);
        verdict = verdict_of(&fetch->reply);
    }
    if (verdict == NULL)
        return connection_failed(fetch, code);
    if (strncasecmp(verdict, "OK", 2) == 0)
        return true;
    struct slice words = { verdict, strcspn(verdict, "\r\n") };
    return give_up(fetch, if_refused, arena_text(&fetch->arena, words));
}

/* mbsync opens a mailbox with SELECT, which takes the mark \Recent off its messages. After EXAMINE
 * the server itself lets nothing change. */
static CURLcode send_command(struct fetch *fetch, struct slice line)
{
    static const char select[] = "SELECT ";
    struct slice tag = line;
    slice_split(&line, ' ', &tag);
    struct buf out = { 0 };
    buf_append(&out, tag);
    buf_putc(&out, ' ');
    if (slice_starts(line, select)) {
        buf_puts(&out, "EXAMINE ");
        line = slice_skip(line, strlen(select));
    }
    buf_append(&out, line);
    CURLcode code = send_all(fetch, buf_slice(&out));
    buf_free(&out);
    return code;
}

/* Sends each whole line, and leaves the rest in `commands`. */
static CURLcode send_commands(struct fetch *fetch, struct buf *commands)
{
    for (;;) {
        const char *end = memchr(buf_text(commands), '\n', commands->len);
        if (end == NULL)
            return CURLE_OK;
        size_t len = (size_t)(end - commands->ptr) + 1;
        CURLcode code = send_command(fetch, (struct slice){ commands->ptr, len });
        buf_drop_front(commands, len);
        if (code != CURLE_OK)
            return code;
    }
}

/* Passes on all that has come, for TLS may hold bytes that poll() does not see. */
static bool pass_replies(struct fetch *fetch, int borrower)
{
    for (;;) {
        char bytes[STEP];
        size_t got = 0;
        CURLcode code = curl_easy_recv(fetch->curl, bytes, sizeof bytes, &got);
        if (code == CURLE_AGAIN)
            return true;
        if (code != CURLE_OK || got == 0)
            return false;
        if (!fd_write_all(borrower, (struct slice){ bytes, got }))
            return false;
    }
}

static bool pass_commands(struct fetch *fetch, int borrower, struct buf *commands)
{
    ssize_t got = read(borrower, buf_reserve(commands, STEP), STEP);
    if (got <= 0)
        return false;
    buf_commit(commands, (size_t)got);
    return send_commands(fetch, commands) == CURLE_OK;
}

void imap_lend(struct fetch *fetch, int borrower, const struct mailbox *mailbox)
{
    enum { SERVER, BORROWER };
    struct pollfd items[] = {
        [SERVER] = { .fd = -1, .events = POLLIN }, [BORROWER] = { .fd = borrower, .events = POLLIN }
    };
    curl_easy_getinfo(fetch->curl, CURLINFO_ACTIVESOCKET, &items[SERVER].fd);
    struct buf commands = { 0 };
    int64_t show_at_ms = clock_ms() + SHOWING_REST_MS;
    bool goes_on = fd_write_all(borrower, slice_of("* PREAUTH Logged in\r\n"));
    while (goes_on && poll(items, COUNT(items), SILENCE_SECONDS * 1000) > 0) {
        if (items[BORROWER].revents != 0)
            goes_on = pass_commands(fetch, borrower, &commands);
        else
            goes_on = pass_replies(fetch, borrower);
        /* Beside the copies from before a renumbering, each would be there twice. */
        if (!fetch->state.renumbered && clock_ms() >= show_at_ms)
            show_at_ms = show_messages_so_far(mailbox);
    }
    /* A cut may show first in a command that cannot be sent, with whole messages still unread. */
    pass_replies(fetch, borrower);
    buf_free(&commands);
}
