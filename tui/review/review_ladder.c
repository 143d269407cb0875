/* Saying less or more: the rungs of the ladder, the picks that were held back, and keeping a detail
 * as a note so that it is cheap the next time. */
#include "tui/kit/dialog.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/review/review.h"

#define RUNG(name) PB__EDIT_DRAFT__RUNG__##name

/* The rung of known words is passed over if it would give the same as the one above or below. */
static bool has_middle_rung(const Pb__Draft *draft)
{
    return draft->known_picks > 0 && draft->new_picks > 0;
}

Pb__EditDraft__Rung review_rung_below(const Pb__Draft *draft)
{
    if (draft->asked[0] == '\0' || draft->level == PB__LEVEL__WORDS)
        return RUNG(SAME);
    if (draft->level == PB__LEVEL__PROSE)
        return RUNG(ANY_WORDS);
    if (has_middle_rung(draft) && !draft->known_only)
        return RUNG(KNOWN_WORDS);
    return RUNG(WORDS);
}

Pb__EditDraft__Rung review_rung_above(const Pb__Draft *draft)
{
    if (draft->asked[0] == '\0' || draft->level == PB__LEVEL__PROSE)
        return RUNG(SAME);
    if (draft->level == PB__LEVEL__WORDS && has_middle_rung(draft))
        return RUNG(KNOWN_WORDS);
    if (draft->level == PB__LEVEL__WORDS || draft->known_only)
        return RUNG(ANY_WORDS);
    return RUNG(PROSE);
}

static void move_to(struct review *review, Pb__EditDraft__Rung rung)
{
    Pb__EditDraft edit = PB__EDIT_DRAFT__INIT;
    edit.draft = review->draft->id;
    edit.rung = rung;
    review_submit(review, &edit);
}

static bool gives_up_edits(struct app *app)
{
    struct dialog question = {
        "Lose your changes?",
        "The shorter message is made from your request. Your changes to this text will be gone.",
        WARNING, .choices = CHOICES("Keep this text", "Make it shorter"), .weighty = true
    };
    return dialog_choose(app, question) == 1;
}

void review_say_less(struct view *view)
{
    struct review *review = (struct review *)view;
    if (review->prose_edited && !gives_up_edits(view->app))
        return;
    move_to(review, review_rung_below(review->draft));
}

static bool wants_prose(struct app *app)
{
    struct dialog question = {
        "Let Local write it all?",
        "Its text will replace your words, and may take a while. It may bring back what you took "
        "out, so read it all. Afterwards, - gives you this message back.",
        WARNING, .choices = CHOICES("Let Local write it", "Keep my words"), .weighty = true
    };
    return dialog_choose(app, question) == 0;
}

void review_say_more(struct view *view)
{
    struct review *review = (struct review *)view;
    Pb__EditDraft__Rung rung = review_rung_above(review->draft);
    if (rung == RUNG(PROSE) && !wants_prose(view->app))
        return;
    move_to(review, rung);
    int count; /* a notice would cover the keys that a flag needs */
    if (review->draft->level == PB__LEVEL__PROSE && review_open_finding(review, &count) == NULL)
        app_notice(view->app, "Local wrote this in place of your words. Press - to get them back.");
}

void review_take_in(struct view *view)
{
    struct review *review = (struct review *)view;
    const Pb__Draft *draft = review->draft;
    struct dialog which = { "Take in a detail",
                            "Local picked these too. If one leaves too much hidden room, you "
                            "can drop another, or allow more.",
                            .style = WARNING };
    for (size_t i = 0; i < draft->n_held_back; i++)
        rows_add(
            &which.choices, review->arena, "%s",
            text_inert_line(phrase_held_back(draft->held_back[i], review->arena), review->arena));
    int chosen = dialog_choose(view->app, which);
    if (chosen < 0)
        return;
    Pb__EditDraft edit = review_unchanged(review);
    ARENA_PUSH(review->arena, edit.details, edit.n_details, draft->held_back[chosen]->detail);
    review_submit(review, &edit);
}

void review_allow_more(struct view *view)
{
    struct review *review = (struct review *)view;
    Pb__EditDraft edit = review_unchanged(review);
    edit.allow_more = true;
    review_submit(review, &edit);
}

bool review_can_be_note(const Pb__Detail *detail)
{
    return detail->kind != PB__DETAIL__KIND__TASK && detail->kind != PB__DETAIL__KIND__NOTE;
}

void review_keep_as_note(struct view *view)
{
    struct review *review = (struct review *)view;
    const Pb__Draft *draft = review->draft;
    struct dialog which = { "Keep a detail as a note",
                            "Local will know it in every chat. Once it has gone out, sending it "
                            "again leaves far less room to hide anything.",
                            .style = ON_LOCAL };
    Pb__Detail **offered = NULL;
    size_t count = 0;
    for (size_t i = 0; i < draft->n_details; i++) {
        if (!review_can_be_note(draft->details[i]))
            continue;
        ARENA_PUSH(review->arena, offered, count, draft->details[i]);
        rows_add(&which.choices, review->arena, "%s", review_detail_shown(review, i));
    }
    int chosen = dialog_choose(view->app, which);
    if (chosen < 0 || offered == NULL)
        return;
    Pb__KeepDetail keep = PB__KEEP_DETAIL__INIT;
    keep.draft = draft->id;
    keep.detail = offered[chosen];
    if (app_call(view->app, REQUEST(KEEP_DETAIL, keep_detail, &keep), review->arena) != NULL)
        app_notice(view->app, "Kept as a note. In the chat, /notes shows them.");
}
