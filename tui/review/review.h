/* The airlock's screen, where the person reads a draft and decides. review.c holds the decision,
 * review_edit.c and review_ladder.c the changes, and review_draw.c and review_meter.c the picture.
 */
#ifndef TUI_REVIEW_REVIEW_H
#define TUI_REVIEW_REVIEW_H

#include "tui/kit/view.h"

struct review {
    struct view view;
    struct arena *arena;
    const Pb__Draft *draft;
    const char *source_title;
    struct rows kept; /* the texts of findings that the person chose to keep */
    int top, page, width;
    int reach; /* how far `top` may go before the next picture, so that every row is drawn */
    bool end_seen, confirming, comparing;
    bool prose_edited; /* and a move on the ladder would lose that */
    bool has_begun;    /* a key other than Esc has been pressed */
    const char *hint;  /* why the last key did nothing */
    bool is_stray;     /* it was no choice at all, so the hint says when to wait */
    int64_t opened_ms;
    int64_t ready_ms; /* until then, letters are taken for typing and not for choices */
    Pb__Decision *approval;
    Pb__Schedule *schedule; /* that the person is asked to confirm; NULL to send it once */
};

/* Fetches the draft, and puts what was signed in `outcome`, for the caller to send. Leaving denies
 * a pending draft. A draft that is decided already is only shown. */
void review_run(struct app *app, const char *draft_id, Pb__Outcome *outcome, struct arena *arena);

/* The first finding that is neither kept nor removed, and how many such there are. */
const Pb__Finding *review_open_finding(const struct review *review, int *count);
/* Call it before showing an edit. What was kept and is now taken out needs a new choice if it
 * returns. */
void review_forget_kept(struct review *review, const Pb__Draft *edited);
void review_show(struct review *review, const Pb__Draft *draft);
/* The keys that work on a brief's details just now. The key bar has no room for them. */
const char *review_detail_keys(const struct review *review, struct arena *frame);
void review_draw(struct view *view, struct area area);

/* A brief over its budget cannot be sent until the person drops a detail, or allows more. */
bool review_is_over_budget(const Pb__Draft *draft);

struct rows review_held_rows(const Pb__Draft *draft, int width, struct arena *frame);
/* `part` names whose words were priced. */
struct rows review_full_meter(const Pb__Draft *draft, const char *part, int width,
                              struct arena *frame);
struct rows review_short_meter(const Pb__Draft *draft, int width, struct arena *frame);
struct rows review_shortest_meter(const Pb__Draft *draft, int width, struct arena *frame);

/* An edit that changes nothing yet. */
Pb__EditDraft review_unchanged(const struct review *review);
/* Shows the draft that the edit gives. False if it failed, and the person should try again. */
bool review_submit(struct review *review, Pb__EditDraft *edit);
/* One of the draft's details as the message has it, with its links dead. */
const char *review_detail_shown(const struct review *review, size_t index);

void review_remove_finding(struct view *view);
void review_edit_words(struct view *view);
void review_add_detail(struct view *view);
void review_drop_detail(struct view *view);

/* Both give SAME at an end of the ladder, and for a draft that is on none. */
Pb__EditDraft__Rung review_rung_below(const Pb__Draft *draft);
Pb__EditDraft__Rung review_rung_above(const Pb__Draft *draft);
bool review_can_be_note(const Pb__Detail *detail);
void review_say_less(struct view *view);
void review_say_more(struct view *view);
void review_take_in(struct view *view);
void review_allow_more(struct view *view);
void review_keep_as_note(struct view *view);

#endif
