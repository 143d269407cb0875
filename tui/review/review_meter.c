/* The rows under the message: what was held back, and the hidden room. */
#include "tui/kit/phrases.h"
#include "tui/review/review.h"

enum { HELD_ROWS = 3, PICK_COLUMNS = 40 };

static void add_item(struct buf *list, const char *untrusted_text, struct arena *frame)
{
    if (list->len > 0)
        buf_puts(list, ", ");
    buf_puts(list, text_cut(text_inert_line(untrusted_text, frame), PICK_COLUMNS, frame));
}

/* Adds the list, cut to `most_rows` rows. */
static void add_list(struct rows *rows, const char *label, struct buf *list, int most_rows,
                     int width, struct arena *frame)
{
    if (list->len == 0)
        return;
    const char *words = arena_printf(frame, "%s%s", label, arena_take(frame, list));
    if (most_rows == 1) {
        rows_add(rows, frame, "%s", text_cut(words, width, frame));
        return;
    }
    /* Wrapping leaves some of each row empty, so a whole row is spared. */
    rows_wrap(rows, frame, NO_MARGIN, text_cut(words, (most_rows - 1) * width, frame), width);
}

struct rows review_held_rows(const Pb__Draft *draft, int width, struct arena *frame)
{
    struct buf held = { 0 };
    for (size_t i = 0; i < draft->n_held_back; i++)
        add_item(&held, phrase_held_back(draft->held_back[i], frame), frame);
    struct buf invalid = { 0 };
    for (size_t i = 0; i < draft->n_removed; i++)
        if (draft->removed[i]->kind == PB__REMOVAL__KIND__INVALID_PICK)
            add_item(&invalid, draft->removed[i]->text, frame);

    struct rows rows = { 0 };
    add_list(&rows, "", &held, width < NARROW_COLUMNS ? 1 : HELD_ROWS, width, frame);
    add_list(&rows, DIM "Not a valid pick: ", &invalid, 1, width, frame);
    return rows;
}

static void add_gaps(struct rows *rows, const Pb__Draft *draft, int width, struct arena *frame)
{
    for (size_t i = 0; i < draft->n_bound_void; i++) {
        const char *words =
            arena_printf(frame, WARNING "%s", phrase_bound_void(draft->bound_void[i], frame));
        rows_wrap(rows, frame, NO_MARGIN, words, width);
    }
    for (size_t i = 0; i < draft->n_gaps; i++) {
        const char *words = arena_printf(frame, WARNING "%s", phrase_gap(draft->gaps[i]));
        rows_wrap(rows, frame, NO_MARGIN, words, width);
    }
}

struct rows review_full_meter(const Pb__Draft *draft, const char *part, int width,
                              struct arena *frame)
{
    struct rows rows = { 0 };
    const char *words = arena_printf(frame, "%s could hide up to " BOLD "%s" PLAIN ".", part,
                                     phrase_room(draft->bits, frame));
    if (draft->level == PB__LEVEL__WORDS && draft->bits == 0)
        words =
            "The assistant chose none of this, so it could hide " BOLD "nothing" PLAIN " (0 bits).";
    rows_wrap(&rows, frame, NO_MARGIN, words, width);
    if (draft->timing_bits > 0)
        rows_wrap(&rows, frame, NO_MARGIN, phrase_timing(draft->timing_bits, frame), width);
    if (draft->allowed_more)
        rows_wrap(&rows, frame, NO_MARGIN,
                  WARNING "You allowed more than usual for this one. That is recorded.", width);
    add_gaps(&rows, draft, width, frame);
    if (draft->bits > 0)
        rows_wrap(&rows, frame, NO_MARGIN,
                  DIM "To compare, a bank card's number has 16 digits. It does not mean that "
                      "anything is hidden. Take out what the web does not need, and the room "
                      "shrinks.",
                  width);
    return rows;
}

/* The figures, and the checks that were not made. The help explains them. */
struct rows review_short_meter(const Pb__Draft *draft, int width, struct arena *frame)
{
    struct rows rows = { 0 };
    const char *words = arena_printf(frame, "A secret of " BOLD "%s" PLAIN " could fit.",
                                     phrase_room(draft->bits, frame));
    if (draft->bits == 0)
        words = "No secret could fit " BOLD "(0 bits)" PLAIN ".";
    if (draft->timing_bits > 0)
        words = arena_printf(frame, "%s When it goes can tell %s.", words,
                             counted(draft->timing_bits, "bit", frame));
    rows_wrap(&rows, frame, NO_MARGIN, words, width);
    add_gaps(&rows, draft, width, frame);
    return rows;
}

/* The figures on one row of a narrow window. */
struct rows review_shortest_meter(const Pb__Draft *draft, int width, struct arena *frame)
{
    struct rows rows = { 0 };
    const char *words =
        arena_printf(frame, "Could hide " BOLD "%s" PLAIN, counted(draft->bits, "bit", frame));
    if (draft->timing_bits > 0)
        words = arena_printf(frame, "%s, and %u by timing", words, draft->timing_bits);
    rows_wrap(&rows, frame, NO_MARGIN, words, width);
    add_gaps(&rows, draft, width, frame);
    return rows;
}
