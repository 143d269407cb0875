#include "router/draft_authors.h"

#include <string.h>

#include "airlock/brief.h"
#include "base/utf8.h"
#include "router/drafts.h"
#include "router/messages.h"

enum { MESSAGES_LOOKED_AT = 20 };

/* A request starts from the person's last message anyway, so suggesting that chooses nothing. */
static bool repeats_the_person(const Pb__Message *asked, const char *untrusted_question)
{
    return asked->role == PB__MESSAGE__ROLE__USER && strcmp(asked->text, untrusted_question) == 0;
}

bool request_was_suggested(struct store *store, const char *conversation, const char *request,
                           struct arena *arena)
{
    struct message_range latest = { conversation, 0, MESSAGES_LOOKED_AT };
    Pb__Transcript page = messages_read(store, latest, MESSAGES_LOOKED_AT, arena);
    for (size_t i = 0; i < page.n_messages; i++) {
        const Pb__Grounds *grounds = page.messages[i]->grounds;
        if (grounds == NULL || grounds->web_question[0] == '\0')
            continue;
        if (i > 0 && repeats_the_person(page.messages[i - 1], grounds->web_question))
            continue;
        if (utf8_find(slice_of(request), slice_of(grounds->web_question)) != NULL)
            return true;
    }
    return false;
}

/* Counts the details of each kind that the person typed in this edit. */
static void count_typed(const Pb__Draft *draft, const Pb__EditDraft *edit,
                        size_t typed[static BRIEF_KINDS])
{
    for (size_t i = 0; i < edit->n_details; i++)
        if (draft_find_detail(draft, edit->details[i]) == NULL)
            typed[edit->details[i]->kind]++;
}

/* The worker respells what the person typed, so values cannot be compared. But the person gets no
 * more new details of a kind than they typed. */
static void set_authors(const Pb__Draft *draft, const Pb__EditDraft *edit,
                        const Pb__Worked *untrusted)
{
    size_t typed[BRIEF_KINDS] = { 0 };
    if (edit != NULL)
        count_typed(draft, edit, typed);
    for (size_t i = 0; i < untrusted->n_details; i++) {
        Pb__Detail *detail = untrusted->details[i];
        const Pb__Detail *before = draft_find_detail(draft, detail);
        if (before != NULL) {
            detail->by_person = before->by_person; /* an edit never changes who chose a detail */
        } else if (typed[detail->kind] > 0) {
            detail->by_person = true;
            typed[detail->kind]--;
        } else {
            detail->by_person = false;
        }
    }
}

void draft_take_details(Pb__Draft *draft, const Pb__EditDraft *edit, const Pb__Worked *untrusted)
{
    set_authors(draft, edit, untrusted);
    draft->details = untrusted->details;
    draft->n_details = untrusted->n_details;

    /* A pick that the person took in is held back no longer. */
    size_t still_held = 0;
    for (size_t i = 0; i < draft->n_held_back; i++) {
        Pb__HeldBack *held = draft->held_back[i];
        if (draft_find_detail(draft, held->detail) != held->detail)
            continue;
        draft->held_back[still_held] = held;
        still_held++;
    }
    draft->n_held_back = still_held;
}
