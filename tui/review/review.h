/* The airlock's screen, where the person reads a draft and decides. review.c holds the decision,
 * review_edit.c the changes, and review_draw.c the picture. */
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
    const char *hint; /* why the last key did nothing */
    int64_t opened_ms;
    int64_t ready_ms; /* until then, letters are taken for typing and not for choices */
    Pb__Decision *approval;
};

/* Fetches the draft, and gives the signed approval, for the caller to send. Leaving denies a
 * pending draft, and gives NULL. A draft that is decided already is only shown. */
Pb__Decision *review_run(struct app *app, const char *draft_id, struct arena *arena);

/* The first finding that is neither kept nor removed, and how many such there are. */
const Pb__Finding *review_open_finding(const struct review *review, int *count);
void review_show(struct review *review, const Pb__Draft *draft);
void review_draw(struct view *view, struct area area);

void review_remove_finding(struct view *view);
void review_edit_words(struct view *view);
void review_add_detail(struct view *view);
void review_drop_detail(struct view *view);

#endif
