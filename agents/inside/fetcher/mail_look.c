/* Asks the server about a mailbox with EXAMINE and SEARCH, which change nothing. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/fetcher/mail.h"

/* libcurl cuts a long line short, so no search may find more messages than this. */
enum { SEARCH_SPAN = 500 };

struct found {
    unsigned long count;
    unsigned long lowest; /* 0 if there is none */
};

static CURLcode command(struct fetch *fetch, const char *text)
{
    const char *scheme = "imaps";
    if (fetch->account->starttls)
        scheme = "imap";
    const char *url = arena_printf(&fetch->arena, "%s://%s/", scheme, fetch->account->host);
    char *escaped = curl_easy_escape(fetch->curl, text, 0); /* libcurl decodes it, as a URL's part */
    if (escaped == NULL)
        out_of_memory();
    CURLcode code = connection_request(fetch, url, escaped);
    curl_free(escaped);
    return code;
}

static unsigned long number_after(const char *line, const char *label)
{
    const char *at = strcasestr(line, label);
    if (at == NULL)
        return 0;
    return strtoul(at + strlen(label), NULL, 10);
}

static unsigned long count_in(struct slice reply, struct arena *arena)
{
    unsigned long count = 0;
    struct slice line;
    while (slice_line(&reply, &line)) {
        char *rest;
        unsigned long number = strtoul(arena_text(arena, slice_skip(line, 1)), &rest, 10);
        if (strcasecmp(rest, " EXISTS") == 0)
            count = number;
    }
    return count;
}

bool look_at_mailbox(struct fetch *fetch, struct mailbox *mailbox)
{
    const char *name = fetch->account->mailbox;
    CURLcode code = command(fetch, arena_printf(&fetch->arena, "EXAMINE \"%s\"", name));
    if (code == CURLE_QUOTE_ERROR) /* the server said no to the command itself */
        return give_up(fetch, FETCH_PROBLEM(NO_MAILBOX), name);
    if (code != CURLE_OK)
        return connection_failed(fetch, code);
    mailbox->validity = number_after(buf_text(&fetch->reply), "[UIDVALIDITY ");
    mailbox->next_uid = number_after(buf_text(&fetch->reply), "[UIDNEXT ");
    mailbox->count = count_in(buf_slice(&fetch->reply), &fetch->arena);
    if (mailbox->validity == 0)
        return give_up(fetch, FETCH_PROBLEM(CUT_OFF), "the server gave no UIDVALIDITY");
    return true;
}

static bool search(struct fetch *fetch, const char *text, struct found *found)
{
    static const char label[] = "* SEARCH";
    *found = (struct found){ 0 };
    CURLcode code = command(fetch, text);
    if (code != CURLE_OK)
        return connection_failed(fetch, code);
    char *rest = strcasestr(buf_text(&fetch->reply), label);
    if (rest == NULL) /* some servers leave the line out when they find nothing */
        return true;
    rest += strlen(label);
    for (unsigned long id = strtoul(rest, &rest, 10); id > 0; id = strtoul(rest, &rest, 10)) {
        found->count++;
        if (found->lowest == 0 || id < found->lowest)
            found->lowest = id;
    }
    return true;
}

static const char *search_since(struct fetch *fetch, const struct mailbox *mailbox,
                                unsigned long from)
{
    char day[32];
    struct tm parts;
    time_t since = (time_t)fetch->account->since;
    strftime(day, sizeof day, "%d-%b-%Y", gmtime_r(&since, &parts));
    unsigned long to = from + SEARCH_SPAN - 1;
    if (to > mailbox->count)
        to = mailbox->count;
    return arena_printf(&fetch->arena, "UID SEARCH %lu:%lu SINCE %s", from, to, day);
}

bool look_for_first_uid(struct fetch *fetch, struct mailbox *mailbox)
{
    struct found found = { 0 };
    for (unsigned long from = 1; from <= mailbox->count && found.count == 0; from += SEARCH_SPAN)
        if (!search(fetch, search_since(fetch, mailbox, from), &found))
            return false;
    mailbox->first_uid = found.lowest;
    if (found.count == 0) /* all are too old, so it starts with the next to come */
        mailbox->first_uid = mailbox->next_uid;
    if (mailbox->first_uid == 0)
        mailbox->first_uid = 1;
    return true;
}

/* A message's place in the mailbox tells how many come before it. */
static bool count_too_old(struct fetch *fetch, const struct mailbox *mailbox, unsigned long *count)
{
    unsigned long low = 0;
    unsigned long high = mailbox->count;
    while (mailbox->first_uid > 1 && low < high) {
        unsigned long middle = low + (high - low + 1) / 2;
        struct found found;
        if (!search(fetch, arena_printf(&fetch->arena, "UID SEARCH %lu", middle), &found))
            return false;
        if (found.lowest < mailbox->first_uid)
            low = middle;
        else
            high = middle - 1;
    }
    *count = low;
    return true;
}

bool look_for_left_out(struct fetch *fetch, const struct mailbox *mailbox)
{
    unsigned long too_old;
    if (!count_too_old(fetch, mailbox, &too_old))
        return false;
    unsigned long wanted = mailbox->count - too_old;
    fetch->state.too_old = (uint32_t)too_old;
    if (wanted > MESSAGES_MAX)
        fetch->state.too_many = (uint32_t)(wanted - MESSAGES_MAX);
    if (wanted == 0)
        return true;
    struct found large;
    const char *text = arena_printf(&fetch->arena, "UID SEARCH UID %lu:* LARGER %zu",
                                    mailbox->first_uid, fetch->account->megabytes * MIB);
    if (!search(fetch, text, &large))
        return false;
    fetch->state.too_large = (uint32_t)large.count;
    return true;
}
