#include <string.h>

#include "base/clock.h"
#include "tui/kit/phrases.h"
#include "tui/review/review.h"

enum {
    HEADING_ROWS = 3,
    FEWEST_ROWS = 3,
    USUAL_ROWS = 14,
    READING_COLUMNS = 110,
    TITLE_COLUMNS = 18
};

/* Where the text came from, but for lines that the person wrote in the airlock. */
struct origin {
    const char *author, *part, *of_finding;
};

static struct origin origin_of(const Pb__Draft *draft)
{
    if (draft->source[0] != '\0')
        return (struct origin){ "assistant", "The assistant's part",
                                "The assistant added it; you did not type it." };
    if (strcmp(draft->file, FROM_TYPING) == 0)
        return (struct origin){ "you", "If copied, this text", "You typed or pasted it." };
    if (strcmp(draft->file, FROM_LINK) == 0)
        return (struct origin){ "link", "This text", "It is in the link." };
    return (struct origin){ "file", "The file's part", "It is in the file." };
}

static void mark_all(const char *line, const char *part, bool *flags)
{
    for (const char *at = line; part[0] != '\0' && (at = strstr(at, part)) != NULL; at++)
        memset(flags + (at - line), true, strlen(part));
}

/* The line as it is, with the findings in it marked. */
static const char *marked(const Pb__Draft *draft, const char *line, struct arena *frame)
{
    line = text_exact(line, frame);
    size_t len = strlen(line);
    bool *flags = arena_alloc(frame, len + 1), now = false;
    for (size_t i = 0; i < draft->n_findings; i++)
        for (struct slice rest = slice_of(draft->findings[i]->text), part;
             slice_split(&rest, '\n', &part);)
            mark_all(line, text_exact(arena_text(frame, part), frame), flags);
    char *out = arena_alloc(frame, 2 * len + 1), *to = out;
    for (struct slice rest = slice_of(line); rest.len > 0;) {
        const char *start = rest.ptr;
        glyph_next(&rest);
        if (flags[start - line] != now)
            *to++ = (now = !now) ? MARKED[0] : PLAIN[0];
        to = mempcpy(to, start, (size_t)(rest.ptr - start));
    }
    return out;
}

static struct rows text_rows(const Pb__Draft *draft, int width, struct arena *frame)
{
    struct rows rows = { 0 };
    for (size_t i = 0; i < draft->n_lines; i++) {
        const Pb__DraftLine *line = draft->lines[i];
        const char *text = marked(draft, line->text, frame);
        const char *margin = arena_printf(
            frame, "%s%-9s " WARNING "%c" PLAIN "│ ", line->by_person ? BOLD : ON_LOCAL,
            line->by_person ? "you" : origin_of(draft).author, strchr(text, MARKED[0]) ? '!' : ' ');
        rows_wrap(&rows, frame, (struct margin){ margin, margin }, text, width);
    }
    return rows;
}

static const char *inert_lines(const char *untrusted_text, struct arena *frame)
{
    struct buf lines = { 0 };
    for (struct slice rest = slice_of(untrusted_text), line; slice_split(&rest, '\n', &line);)
        buf_printf(&lines, "%s\n", text_inert_line(arena_text(frame, line), frame));
    return arena_take(frame, &lines);
}

static struct rows comparison_rows(const Pb__Draft *draft, int width, struct arena *frame)
{
    struct rows rows = { 0 };
    struct column texts[] = { { "As first written", inert_lines(draft->original, frame) },
                              { "What would go out", inert_lines(draft->text, frame) } };
    rows_add(&rows, frame, BOLD "%s",
             draft->n_removed > 0 ? "Taken out or changed" : "Nothing was taken out.");
    for (size_t i = 0; i < draft->n_removed; i++)
        rows_wrap(&rows, frame, (struct margin){ GUTTER, GUTTER },
                  text_inert_line(phrase_removal(draft->removed[i], frame), frame), width);
    rows_add(&rows, frame, "%s", "");
    rows_beside(&rows, frame, texts, width);
    return rows;
}

static const char *shortened(const char *text, int width, struct arena *frame)
{
    return text_fit(text, smaller(text_width(slice_of(text)), width), frame);
}

static const char *finding_words(const struct review *review, const Pb__Finding *finding,
                                 struct arena *frame)
{
    const Pb__Draft *draft = review->draft;
    const char *who = origin_of(draft).of_finding;
    for (size_t i = 0; i < draft->n_lines; i++)
        if (draft->lines[i]->by_person && strstr(draft->lines[i]->text, finding->text) != NULL)
            who = "It is in your own words.";
    Pb__Finding brief = *finding;
    brief.text = shortened(finding->text, 40, frame);
    brief.note = shortened(finding->note, 60, frame);
    return arena_printf(frame,
                        WARNING "%s.\n" PLAIN "%s Sites could link it to your home.\n" BOLD
                                "r" PLAIN " Remove it    " BOLD "k" PLAIN " Keep it",
                        text_inert_line(phrase_finding(&brief, frame), frame), who);
}

/* What the person has to do next. */
static const char *next_step(const struct review *review, const char **title, struct arena *frame)
{
    int count;
    const Pb__Finding *finding = review_open_finding(review, &count);
    bool pending = review->draft->state == PB__DRAFT__STATE__PENDING;
    *title = pending ? "Your choice" : "What became of it";
    if (review->comparing)
        return "Press " BOLD "o" PLAIN " to go back to the message.";
    if (!pending)
        return arena_printf(frame, "This draft is %s.", phrase_draft_state(review->draft->state));
    if (review->confirming)
        return WARNING "Send this to the web, for good? " BOLD "y" PLAIN
                       " sends it. Any other letter does not.";
    if (finding != NULL) {
        *title = arena_printf(
            frame, count == 1 ? "%d detail needs your choice" : "%d details need your choice",
            count);
        return finding_words(review, finding, frame);
    }
    return review->end_seen ? "If all of it may be public, press " BOLD "s" PLAIN " to send it."
                            : "Read to the end, with " BOLD "↓" PLAIN " or " BOLD "PgDn" PLAIN
                              ", before you send it.";
}

/* The advice is last, since a small window cuts off the end. */
static struct rows room_rows(const Pb__Draft *draft, int width, struct arena *frame)
{
    struct rows rows = { 0 };
    const char *text = arena_printf(frame, "%s could hide up to " BOLD "%s" PLAIN ".\n",
                                    origin_of(draft).part, phrase_room(draft->bits, frame));
    for (size_t i = 0; i < draft->n_gaps; i++)
        text = arena_printf(frame, "%s" WARNING "%s\n", text, phrase_gap(draft->gaps[i]));
    rows_wrap(
        &rows, frame, NO_MARGIN,
        arena_printf(frame,
                     "%s" DIM
                     "A card number is 16. This is room, not a sign that anything is hidden.\n"
                     "Take out what the web does not need, and the room shrinks.",
                     text),
        width);
    return rows;
}

static void draw_message(struct review *review, struct rows rows, struct area area,
                         struct arena *frame)
{
    if (area.width != review->width && !review->end_seen) /* wrapped anew, unread rows move up */
        review->top = 0;
    review->width = area.width;
    review->page = area.height - 1;
    int last_top = larger(0, (int)rows.count - area.height);
    review->top = smaller(review->top, last_top);
    review->reach = smaller(review->top + review->page, last_top);
    int last = smaller(review->top + area.height, (int)rows.count);
    bool in_sight = !review->comparing && review->view.app->top == &review->view;
    review->end_seen |= in_sight && last == (int)rows.count;
    const char *place = arena_printf(frame, "lines %d-%d of %zu%s", review->top + 1, last,
                                     rows.count, last < (int)rows.count ? " ↓" : "");
    draw_rule(area.y - 1, PLAIN,
              review->comparing ? "Before and after" : "Written by │ The whole message", place);
    draw_rows(area, rows, review->top);
}

void review_draw(struct view *view, struct area area)
{
    struct review *review = (struct review *)view;
    struct arena *frame = &view->app->frame;
    const Pb__Draft *draft = review->draft;
    int width = smaller(area.width - 2, READING_COLUMNS);
    bool pending = draft->state == PB__DRAFT__STATE__PENDING;
    const char *title;
    struct rows step = { 0 }, room = room_rows(draft, width, frame);
    rows_wrap(&step, frame, NO_MARGIN, next_step(review, &title, frame), width);
    struct rows message = (review->comparing ? comparison_rows : text_rows)(draft, width, frame);
    int spare = area.height - HEADING_ROWS - (int)(step.count + room.count) - 2;
    /* In a tall window the question stays near the message. */
    int height = larger(FEWEST_ROWS, smaller(spare, larger(USUAL_ROWS, (int)message.count + 1)));
    int step_y = HEADING_ROWS + height, room_y = step_y + 1 + (int)step.count;

    draw_bar(0, WARNING,
             pending ? "AIRLOCK: check before it goes to the web" : "AIRLOCK: an earlier draft",
             pending ? "Nothing sent yet" : phrase_draft_state(draft->state));
    draw_text(
        1, 1, width,
        arena_printf(frame, "From \"%s\".%s",
                     shortened(review->source_title, larger(TITLE_COLUMNS, width - 58), frame),
                     pending ? " Treat it all as public. It cannot be taken back." : ""));
    draw_message(review, message, (struct area){ HEADING_ROWS, 1, height, width }, frame);
    step.count = 0; /* drawing the message may have shown its end */
    rows_wrap(&step, frame, NO_MARGIN, next_step(review, &title, frame), width);
    draw_rule(step_y, WARNING, title, review->hint ? review->hint : "");
    draw_rows((struct area){ step_y + 1, 1, area.height - step_y - 1, width }, step, 0);
    if (room_y < area.height)
        draw_rule(room_y, PLAIN, "Hidden room", "");
    draw_rows((struct area){ room_y + 1, 1, area.height - room_y - 1, width }, room, 0);
    if (clock_ms() <= review->ready_ms)
        app_wake_in(view->app, clock_until(review->ready_ms) + 1);
}
