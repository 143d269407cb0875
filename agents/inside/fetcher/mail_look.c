/* Asks the server about a mailbox with EXAMINE and SEARCH, which change nothing. */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/fetcher/mail.h"

struct found {
    unsigned long count;
    unsigned long lowest; /* 0 if there is none */
};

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
    const char *command = arena_printf(&fetch->arena, "EXAMINE \"%s\"", fetch->account->mailbox);
    if (!imap_command(fetch, command, FETCH_PROBLEM(NO_MAILBOX)))
        return false;
    mailbox->validity = number_after(buf_text(&fetch->reply), "[UIDVALIDITY ");
    mailbox->next_uid = number_after(buf_text(&fetch->reply), "[UIDNEXT ");
    mailbox->count = count_in(buf_slice(&fetch->reply), &fetch->arena);
    if (mailbox->validity == 0)
        return give_up(fetch, FETCH_PROBLEM(CUT_OFF), "the server gave no UIDVALIDITY");
    return true;
}

/* Finds the messages from `first_uid` on that meet `criteria`. A range that ends in * always takes
 * in the last message, so the UIDs are compared here too. */
static bool search(struct fetch *fetch, const struct mailbox *mailbox, const char *criteria,
                   struct found *found)
{
    static const char label[] = "\n* SEARCH";
    *found = (struct found){ 0 };
    if (mailbox->count == 0)
        return true;
    const char *command =
        arena_printf(&fetch->arena, "UID SEARCH UID %lu:* %s", mailbox->first_uid, criteria);
    if (!imap_command(fetch, command, FETCH_PROBLEM(CUT_OFF)))
        return false;
    char *rest = strcasestr(buf_text(&fetch->reply), label);
    if (rest == NULL) /* some servers leave the line out when they find nothing */
        return true;
    rest += strlen(label);
    for (unsigned long uid = strtoul(rest, &rest, 10); uid > 0; uid = strtoul(rest, &rest, 10)) {
        if (uid < mailbox->first_uid)
            continue;
        found->count++;
        if (found->lowest == 0 || uid < found->lowest)
            found->lowest = uid;
    }
    return true;
}

bool look_for_first_uid(struct fetch *fetch, struct mailbox *mailbox)
{
    char criteria[40] = "ALL";
    struct tm parts;
    time_t since = (time_t)fetch->account->since;
    if (gmtime_r(&since, &parts) != NULL)
        strftime(criteria, sizeof criteria, "SINCE %d-%b-%Y", &parts);
    struct found recent;
    mailbox->first_uid = 1;
    if (!search(fetch, mailbox, criteria, &recent))
        return false;
    if (recent.count > 0)
        mailbox->first_uid = recent.lowest;
    else if (mailbox->next_uid > 0) /* all are too old, so it starts with the next to come */
        mailbox->first_uid = mailbox->next_uid;
    return true;
}

bool look_for_left_out(struct fetch *fetch, struct mailbox *mailbox)
{
    struct found wanted;
    if (!search(fetch, mailbox, "ALL", &wanted))
        return false;
    mailbox->wanted = wanted.count;
    if (mailbox->count > wanted.count)
        fetch->state.too_old = (uint32_t)(mailbox->count - wanted.count);
    if (wanted.count > MESSAGES_MAX)
        fetch->state.too_many = (uint32_t)(wanted.count - MESSAGES_MAX);

    struct found large;
    const char *larger = arena_printf(&fetch->arena, "LARGER %zu", fetch->account->megabytes * MIB);
    if (!search(fetch, mailbox, larger, &large))
        return false;
    fetch->state.too_large = (uint32_t)large.count;
    return true;
}
