/* Each change makes a new draft, which is normalized, scanned and metered, and must be read anew.
 */
#include <string.h>

#include "tui/kit/dialog.h"
#include "tui/kit/inert.h"
#include "tui/kit/waiting.h"
#include "tui/review/cutting.h"
#include "tui/review/draft_check.h"
#include "tui/review/review.h"

static const struct kind {
    const char *name, *example;
} kinds[] = {
    [PB__DETAIL__KIND__TASK] = { "Task", "plan a trip" },
    [PB__DETAIL__KIND__PLACE] = { "Place", "Lisbon" },
    [PB__DETAIL__KIND__COUNT] = { "How many", "2 adults" },
    [PB__DETAIL__KIND__MONEY] = { "Money", "budget 180 USD a night" },
    [PB__DETAIL__KIND__DATES] = { "Dates", "2027-05-16 to 2027-05-23" },
    [PB__DETAIL__KIND__QUANTITY] = { "Quantity", "120 square meters" },
    [PB__DETAIL__KIND__CODE] = { "Code", "E24" },
    [PB__DETAIL__KIND__KEYWORD] = { "Keyword", "heat pump" },
};

Pb__EditDraft review_unchanged(const struct review *review)
{
    const Pb__Draft *draft = review->draft;
    Pb__EditDraft edit = PB__EDIT_DRAFT__INIT;
    edit.draft = draft->id;
    edit.text = draft->level == PB__LEVEL__PROSE ? draft->text : draft->request;
    for (size_t i = 0; i < draft->n_details; i++)
        ARENA_PUSH(review->arena, edit.details, edit.n_details, draft->details[i]);
    return edit;
}

bool review_submit(struct review *review, Pb__EditDraft *edit)
{
    struct error err;
    const char *words = "Checking the new text";
    if (edit->rung == PB__EDIT_DRAFT__RUNG__PROSE)
        words = "Local is writing it";
    else if (edit->rung != PB__EDIT_DRAFT__RUNG__SAME)
        words = "Preparing the message again";
    Pb__Reply *reply = waiting_call(review->view.app, "Airlock", words,
                                    REQUEST(EDIT_DRAFT, edit_draft, edit), review->arena, &err);
    if (reply == NULL || !draft_check(reply->draft, review->arena, &err)) {
        dialog_error(review->view.app, &err);
        review_show(review, review->draft);
        return false;
    }
    if (edit->rung == PB__EDIT_DRAFT__RUNG__SAME) /* another rung only sets words aside */
        review_forget_kept(review, reply->draft);
    bool is_prose = reply->draft->level == PB__LEVEL__PROSE;
    review->prose_edited = is_prose && edit->rung == PB__EDIT_DRAFT__RUNG__SAME;
    review_show(review, reply->draft);
    return true;
}

/* A brief lists its details by kind. Within a kind, the assistant's come before the person's. */
static bool comes_before(const Pb__Draft *draft, size_t one, size_t other)
{
    const Pb__Detail *first = draft->details[one];
    const Pb__Detail *second = draft->details[other];
    if (first->kind != second->kind)
        return first->kind < second->kind;
    if (first->by_person != second->by_person)
        return !first->by_person;
    return one < other;
}

/* A brief ends with a line for each detail, but its keywords share one. */
static const char *written_as(const Pb__Draft *draft, size_t index)
{
    const Pb__Detail *detail = draft->details[index];
    if (detail->kind == PB__DETAIL__KIND__KEYWORD)
        return detail->value;
    size_t line = 1;
    for (const char *at = draft->request; *at != '\0'; at++)
        if (*at == '\n')
            line++;
    for (size_t i = 0; i < draft->n_details; i++)
        if (comes_before(draft, i, index))
            line++;
    return line < draft->n_lines ? draft->lines[line]->text : detail->value;
}

const char *review_detail_shown(const struct review *review, size_t index)
{
    return text_inert_line(written_as(review->draft, index), review->arena);
}

/* False if `found` is nowhere in the draft. */
static bool take_out(struct review *review, const char *found, bool as_word)
{
    const Pb__Draft *draft = review->draft;
    Pb__EditDraft edit = review_unchanged(review);
    const char *before = edit.text;
    edit.text = cutting_without(before, found, as_word, review->arena);
    edit.n_details = 0;
    for (size_t i = 0; i < draft->n_details; i++) {
        /* A detail goes whole if it holds what was found, or is a part of it. */
        const char *written = written_as(draft, i);
        if (cutting_find(written, found, as_word) || cutting_find(found, written, as_word))
            continue;
        edit.details[edit.n_details] = draft->details[i];
        edit.n_details++;
    }
    bool changed = edit.n_details < draft->n_details || strcmp(edit.text, before) != 0;
    if (changed)
        review_submit(review, &edit);
    return changed;
}

/* It is cut out of longer words only if it stands nowhere alone. */
void review_remove_finding(struct view *view)
{
    struct review *review = (struct review *)view;
    int count;
    const char *found = review_open_finding(review, &count)->text;
    if (!take_out(review, found, true) && !take_out(review, found, false))
        app_notice(view->app,
                   WARNING "It is not there word for word. Press e or d to take it out, or k.");
}

/* Takes out the [ ] that inert_dead_links() put in. */
static const char *without_brackets(const char *typed, struct arena *arena)
{
    struct buf text = { 0 };
    while (*typed != '\0') {
        bool is_bracketed = typed[0] == '[' && typed[1] != '\0' && typed[2] == ']';
        if (is_bracketed && strchr(":.@", typed[1]) != NULL) {
            buf_putc(&text, typed[1]);
            typed += strlen("[.]");
        } else {
            buf_putc(&text, *typed);
            typed++;
        }
    }
    return arena_take(arena, &text);
}

/* An address in the box could be clicked too, so it is shown dead there. */
void review_edit_words(struct view *view)
{
    struct review *review = (struct review *)view;
    Pb__EditDraft edit = review_unchanged(review);
    struct dialog question = { "Edit",
                               "These words go out to the web, after you have checked them again.",
                               WARNING, .many_lines = true };
    do {
        question.answer = inert_dead_links(edit.text, review->arena);
        if (strcmp(question.answer, edit.text) != 0)
            question.text = "These words go out to the web, after you have checked them again. "
                            "The [ ] in an address are not sent.";
        const char *typed = dialog_ask(view->app, question, review->arena);
        if (typed == NULL)
            return;
        edit.text = without_brackets(typed, review->arena);
    } while (!review_submit(review, &edit));
}

void review_add_detail(struct view *view)
{
    struct review *review = (struct review *)view;
    struct dialog which = { .title = "Add a detail" };
    for (size_t i = 0; i < COUNT(kinds); i++)
        rows_add(&which.choices, review->arena, "%-10s" DIM "such as: %s", kinds[i].name,
                 kinds[i].example);
    int kind = dialog_choose(view->app, which);
    if (kind < 0)
        return;
    Pb__EditDraft edit = review_unchanged(review);
    Pb__Detail *detail = codec_new(&pb__detail__descriptor, review->arena);
    detail->kind = (Pb__Detail__Kind)kind;
    ARENA_PUSH(review->arena, edit.details, edit.n_details, detail);
    struct dialog question = { kinds[kind].name,
                               arena_printf(review->arena, "Such as: %s", kinds[kind].example),
                               .style = WARNING };
    do {
        question.answer = detail->value;
        detail->value = dialog_ask(view->app, question, review->arena);
    } while (detail->value != NULL && !review_submit(review, &edit));
}

void review_drop_detail(struct view *view)
{
    struct review *review = (struct review *)view;
    Pb__EditDraft edit = review_unchanged(review);
    struct dialog which = { .title = "Drop a detail" };
    for (size_t i = 0; i < edit.n_details; i++)
        rows_add(&which.choices, review->arena, "%s", review_detail_shown(review, i));
    int chosen = dialog_choose(view->app, which);
    if (chosen < 0 || edit.details == NULL)
        return;
    edit.n_details--;
    edit.details[chosen] = edit.details[edit.n_details];
    review_submit(review, &edit);
}
