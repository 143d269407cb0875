#include "agents/inside/fetcher/mail.h"

#include <stdlib.h>

#include "base/files.h"

#define REPLY_MAX (16 * MIB)

/* Where the age limit falls is worked out once for a box. Its file is written last, so a box that
 * has one is complete. */
static bool open_box(struct fetch *fetch, struct mailbox *mailbox)
{
    mailbox->box = arena_printf(&fetch->arena, BOXES "/%lu", mailbox->validity);
    const char *start = arena_printf(&fetch->arena, "%s/start", mailbox->box);
    struct buf text = { 0 };
    struct error err;
    if (file_read(start, KIB, &text, &err))
        mailbox->first_uid = strtoul(buf_text(&text), NULL, 10);
    buf_free(&text);
    if (mailbox->first_uid > 0)
        return true;

    if (!look_for_first_uid(fetch, mailbox))
        return false;
    if (!mbsync_make_box(fetch, mailbox))
        return false;
    const char *line = arena_printf(&fetch->arena, "%lu\n", mailbox->first_uid);
    if (!file_replace(start, slice_of(line), &err))
        return give_up(fetch, FETCH_PROBLEM(NOT_STORED), err.detail);
    return true;
}

static bool look(struct fetch *fetch, struct mailbox *mailbox)
{
    if (!imap_log_in(fetch))
        return false;
    if (!look_at_mailbox(fetch, mailbox))
        return false;
    if (!open_box(fetch, mailbox))
        return false;
    return look_for_left_out(fetch, mailbox);
}

/* With a new UIDVALIDITY, no message that we have can be matched with one on the server. Local goes
 * on reading the old ones until all have come again, so it never has less, or any twice. */
static bool pull_renumbered(struct fetch *fetch, const struct mailbox *mailbox)
{
    fetch->state.renumbered = true;
    if (!mbsync_run(fetch, mailbox))
        return false;
    if (!remove_other_boxes(fetch, mailbox))
        return false;
    return show_messages(fetch, mailbox);
}

static bool pull(struct fetch *fetch, const struct mailbox *mailbox)
{
    if (has_other_boxes(fetch))
        return pull_renumbered(fetch, mailbox);
    bool pulled = mbsync_run(fetch, mailbox);
    if (!show_messages(fetch, mailbox)) /* what came before a failure is of use too */
        return false;
    return pulled;
}

/* mbsync keeps starred messages beyond the limit, so those were not left out after all. */
static void count_starred_as_kept(Pb__FetchState *state)
{
    if (state->messages <= MESSAGES_MAX)
        return;
    uint32_t starred = state->messages - MESSAGES_MAX;
    if (starred < state->too_many)
        state->too_many -= starred;
    else
        state->too_many = 0;
}

bool mail_fetch(struct fetch *fetch)
{
    if (!mbsync_is_installed())
        return give_up(fetch, FETCH_PROBLEM(NO_MBSYNC), "");
    struct mailbox mailbox = { 0 };
    connection_open(fetch, "imap,imaps", REPLY_MAX);
    bool ok = look(fetch, &mailbox);
    if (ok)
        ok = pull(fetch, &mailbox);
    if (ok && mailbox.wanted > 0 && fetch->state.messages == 0)
        ok = give_up(fetch, FETCH_PROBLEM(CUT_OFF), "the server has mail, but mbsync stored none");
    count_starred_as_kept(&fetch->state);
    connection_close(fetch);
    return ok;
}
