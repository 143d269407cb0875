#include <string.h>

#include "base/clock.h"
#include "tui/kit/inert.h"
#include "tui/kit/phrases.h"
#include "tui/review/review.h"

enum {
    HEADING_ROWS = 3,
    FEWEST_ROWS = 3,
    USUAL_ROWS = 14,
    READING_COLUMNS = 110,
    TITLE_COLUMNS = 14,
    NAME_COLUMNS = 60
};

/* Where the text came from, but for lines that the person wrote in the airlock. */
struct origin {
    const char *author, *short_author, *part, *of_finding;
};

static struct origin origin_of(const Pb__Draft *draft)
{
    if (draft->level == PB__LEVEL__LINK)
        return (struct origin){ "link", "link", "The choice of this link", "It is in the link." };
    if (draft->source[0] != '\0')
        return (struct origin){ "assistant", "Local", "The assistant's part",
                                "The assistant added it; you did not type it." };
    if (strcmp(draft->file, FROM_TYPING) == 0)
        return (struct origin){ "you", "you", "If copied, this text", "You typed or pasted it." };
    if (strcmp(draft->file, FROM_LINK) == 0)
        return (struct origin){ "link", "link", "This text", "It is in the link." };
    return (struct origin){ "file", "file", "The file's part", "It is in the file." };
}

/* Sets a flag for each byte of `line` that belongs to `part`. */
static void flag_all(const char *line, const char *part, bool *flags)
{
    if (part[0] == '\0')
        return;
    for (const char *at = strstr(line, part); at != NULL; at = strstr(at + 1, part))
        memset(flags + (at - line), true, strlen(part));
}

/* A click on an address would send it before the person has decided. */
static const char *with_dead_links(const char *text, struct arena *frame)
{
    struct buf dead = { 0 };
    inert_links(&dead, slice_of(text_exact(text, frame)), NULL);
    return arena_take(frame, &dead);
}

/* The line as it is, with its links dead and the findings in it marked. */
static const char *marked(const Pb__Draft *draft, const char *line, struct arena *frame)
{
    line = with_dead_links(line, frame);
    bool *flags = arena_alloc(frame, strlen(line) + 1);
    for (size_t i = 0; i < draft->n_findings; i++) {
        struct slice rest = slice_of(draft->findings[i]->text);
        struct slice part;
        while (slice_split(&rest, '\n', &part))
            flag_all(line, with_dead_links(arena_text(frame, part), frame), flags);
    }
    struct buf out = { 0 };
    bool marking = false;
    for (struct slice rest = slice_of(line); rest.len > 0;) {
        const char *start = rest.ptr;
        glyph_next(&rest);
        if (flags[start - line] != marking) {
            marking = !marking;
            buf_puts(&out, marking ? MARKED : PLAIN);
        }
        buf_append(&out, (struct slice){ start, (size_t)(rest.ptr - start) });
    }
    return arena_take(frame, &out);
}

/* These have no line at their left, since they are not sent. */
static void add_remarks(struct rows *rows, const Pb__Draft *draft, int width, struct arena *frame)
{
    if (draft->follows > 0)
        rows_wrap(rows, frame, NO_MARGIN,
                  arena_printf(frame, ON_WEB "%s", phrase_follow_up(draft->follows, frame)), width);
    if (strcmp(with_dead_links(draft->text, frame), text_exact(draft->text, frame)) != 0)
        rows_wrap(rows, frame, NO_MARGIN,
                  DIM "The [ ] in an address only stop a click. They are not sent.", width);
}

static struct rows text_rows(const Pb__Draft *draft, int width, struct arena *frame)
{
    bool narrow = width < NARROW_COLUMNS;
    const char *other = narrow ? origin_of(draft).short_author : origin_of(draft).author;
    int name_columns = narrow ? 5 : 10;
    struct rows rows = { 0 };
    for (size_t i = 0; i < draft->n_lines; i++) {
        const Pb__DraftLine *line = draft->lines[i];
        const char *text = marked(draft, line->text, frame);
        const char *style = line->by_person ? BOLD : ON_LOCAL;
        const char *author = line->by_person ? "you" : other;
        char sign = strchr(text, MARKED[0]) != NULL ? '!' : ' ';
        const char *margin = arena_printf(frame, "%s%-*s" WARNING "%c" PLAIN "│ ", style,
                                          name_columns, author, sign);
        rows_wrap(&rows, frame, (struct margin){ margin, margin }, text, width);
    }
    add_remarks(&rows, draft, width, frame);
    return rows;
}

/* What is invisible is spelled out first, since drawing would leave it out. */
static const char *inert_lines(const char *untrusted_text, struct arena *frame)
{
    return inert_passage(text_exact(untrusted_text, frame), frame);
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

/* Of a long path, the file's name matters more than its folders. */
static const char *short_note(const Pb__Finding *finding, int columns, struct arena *frame)
{
    const char *note = finding->note;
    bool is_path = finding->kind == PB__FINDING__KIND__COPIED_FROM_FILE;
    if (is_path && text_width(slice_of(note)) > columns)
        return text_cut(basename(note), NAME_COLUMNS, frame);
    return text_cut(note, columns, frame);
}

static const char *finding_words(const struct review *review, const Pb__Finding *finding, int width,
                                 struct arena *frame)
{
    const Pb__Draft *draft = review->draft;
    const char *who = origin_of(draft).of_finding;
    for (size_t i = 0; i < draft->n_lines; i++)
        if (draft->lines[i]->by_person && strstr(draft->lines[i]->text, finding->text) != NULL)
            who = "It is in your own words.";
    bool narrow = width < NARROW_COLUMNS;
    Pb__Finding brief = *finding;
    brief.text = text_cut(finding->text, narrow ? 24 : 40, frame);
    brief.note = short_note(finding, narrow ? 30 : 60, frame);
    const char *what = text_inert_line(phrase_finding(&brief, frame), frame);
    if (narrow) /* the key bar names the two choices */
        return arena_printf(frame, WARNING "%s. " PLAIN "%s", what, who);
    return arena_printf(frame,
                        WARNING "%s.\n" PLAIN "%s Sites could link it to your home.\n" BOLD
                                "r" PLAIN " Remove it    " BOLD "k" PLAIN " Keep it",
                        what, who);
}

static bool is_pending(const struct review *review)
{
    return review->draft->state == PB__DRAFT__STATE__PENDING;
}

/* What the person has to do next. */
static const char *step_words(const struct review *review, int width, struct arena *frame)
{
    if (review->comparing)
        return "Press " BOLD "o" PLAIN " to go back to the message.";
    if (!is_pending(review))
        return arena_printf(frame, "This draft is %s.", phrase_draft_state(review->draft->state));
    if (review->confirming && review->schedule != NULL)
        return arena_printf(frame,
                            WARNING "Send this to the web now, and %s? " BOLD "y" PLAIN
                                    " sends it. Any other letter does not.",
                            phrase_schedule(review->schedule, frame));
    if (review->confirming)
        return WARNING "Send this to the web, for good? " BOLD "y" PLAIN
                       " sends it. Any other letter does not.";
    int count;
    const Pb__Finding *finding = review_open_finding(review, &count);
    if (finding != NULL)
        return finding_words(review, finding, width, frame);
    if (review_is_over_budget(review->draft))
        return arena_printf(frame,
                            WARNING "This has %u bits more hidden room than is usual. " PLAIN
                                    "Take something out, or "
                                    "press " BOLD "m" PLAIN " to allow it this once.",
                            review->draft->bits - review->draft->budget);
    if (review->end_seen)
        return "If all of it may be public, press " BOLD "s" PLAIN " to send it.";
    return "Read to the end, with " BOLD "↓" PLAIN " or " BOLD "PgDn" PLAIN ", before you send it.";
}

static struct rows step_rows(const struct review *review, int width, struct arena *frame)
{
    struct rows rows = { 0 };
    rows_wrap(&rows, frame, NO_MARGIN, step_words(review, width, frame), width);
    return rows;
}

static const char *step_title(const struct review *review, struct arena *frame)
{
    if (!is_pending(review))
        return "What became of it";
    int count;
    review_open_finding(review, &count);
    if (count == 0 || review->comparing || review->confirming)
        return "Your choice";
    if (count == 1)
        return "1 detail needs your choice";
    return arena_printf(frame, "%d details need your choice", count);
}

static void draw_heading(const struct review *review, int width, struct arena *frame)
{
    const char *warning = "";
    if (!is_pending(review)) {
        draw_bar(0, WARNING, "AIRLOCK: an earlier draft", phrase_draft_state(review->draft->state));
    } else if (width < NARROW_COLUMNS) {
        draw_bar(0, WARNING, "AIRLOCK: to the web", "Nothing sent yet");
        warning = " Treat as public.";
    } else {
        draw_bar(0, WARNING, "AIRLOCK: check before it goes to the web", "Nothing sent yet");
        warning = " Treat it all as public. It cannot be taken back.";
    }
    int title_room = width - (int)strlen("From \"\".") - (int)strlen(warning);
    const char *title = text_cut(review->source_title, larger(title_room, TITLE_COLUMNS), frame);
    const char *line = arena_printf(frame, "From \"%s\".%s", title, warning);
    draw_text(1, 1, width, text_cut(line, width, frame));
}

static const char *message_title(const struct review *review, int width)
{
    if (review->comparing)
        return "Before and after";
    if (review->draft->known_only)
        return width < NARROW_COLUMNS ? "Known words"
                                      : "Written by │ The whole message: known words";
    return width < NARROW_COLUMNS ? "The message" : "Written by │ The whole message";
}

/* Gives the number of rows that are still below. */
static int draw_message(struct review *review, struct rows rows, struct area area,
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
    int below = (int)rows.count - last;
    bool in_sight = !review->comparing && review->view.app->top == &review->view;
    if (in_sight && below == 0)
        review->end_seen = true;
    const char *place = arena_printf(frame, "lines %d-%d of %zu%s", review->top + 1, last,
                                     rows.count, below > 0 ? " ↓" : "");
    draw_rule(area.y - 1, PLAIN, message_title(review, area.width), place);
    draw_rows(area, rows, review->top);
    return below;
}

/* Draws a rule with the rows under it, as far as the screen goes. Gives the row after them. */
static int draw_part(struct area screen, int y, int width, const char *style, const char *title,
                     const char *aside, struct rows rows)
{
    if (y < screen.height)
        draw_rule(y, style, title, aside);
    draw_rows((struct area){ y + 1, 1, screen.height - y - 1, width }, rows, 0);
    return y + 1 + (int)rows.count;
}

static const char *hint_words(const struct review *review, bool is_paused, struct arena *frame)
{
    if (review->is_stray && is_paused)
        return arena_printf(frame, "%s Wait a second.", review->hint);
    return review->hint;
}

/* A narrow window has these keys in its menu. */
static bool has_row_of_detail_keys(const struct review *review, int width)
{
    if (!is_pending(review) || review->comparing || width < NARROW_COLUMNS)
        return false;
    return review->draft->level == PB__LEVEL__BRIEF || review->draft->n_details > 0;
}

/* From the top: the heading, the message, what was held back, the next step and the meter. The
 * message comes first, so the meter explains itself only with rows that the message does not need.
 */
void review_draw(struct view *view, struct area area)
{
    struct review *review = (struct review *)view;
    struct arena *frame = &view->app->frame;
    const Pb__Draft *draft = review->draft;
    int width = smaller(area.width - 2, READING_COLUMNS);
    bool is_paused = clock_ms() < review->ready_ms;
    if (is_paused)
        app_wake_in(view->app, clock_until(review->ready_ms) + 1);
    if (has_row_of_detail_keys(review, area.width)) {
        area.height--;
        draw_text(area.height, 1, width, review_detail_keys(review, frame));
    }
    struct rows message;
    if (review->comparing)
        message = comparison_rows(draft, width, frame);
    else
        message = text_rows(draft, width, frame);
    int step_height = 1 + (int)step_rows(review, width, frame).count;
    int room = area.height - HEADING_ROWS - step_height - 1; /* for the message and the meter */
    struct rows held = { 0 };
    if (is_pending(review) && !review->comparing)
        held = review_held_rows(draft, width, frame);
    if (held.count > 0)
        room -= 1 + (int)held.count;
    struct rows meter = review_full_meter(draft, origin_of(draft).part, width, frame);
    if ((int)(message.count + meter.count) > room)
        meter = review_short_meter(draft, width, frame);
    if ((int)(message.count + meter.count) > room && width < NARROW_COLUMNS)
        meter = review_shortest_meter(draft, width, frame);
    /* In a tall window the question stays near the message. */
    int height = larger(USUAL_ROWS, (int)message.count + 1);
    height = smaller(height, room - (int)meter.count);
    height = larger(height, FEWEST_ROWS);

    draw_heading(review, width, frame);
    int below =
        draw_message(review, message, (struct area){ HEADING_ROWS, 1, height, width }, frame);
    int y = HEADING_ROWS + height;
    const char *aside = "";
    if (review->hint != NULL)
        aside = hint_words(review, is_paused, frame);
    else if (below > 0)
        aside = arena_printf(frame, "↓ %d more", below);
    if (held.count > 0)
        y = draw_part(area, y, width, PLAIN, "Held back, not sent",
                      draft->n_held_back > 0 ? "t Take one in" : "", held);
    /* Drawing the message may have shown its end, which changes the next step. */
    y = draw_part(area, y, width, WARNING, step_title(review, frame), aside,
                  step_rows(review, width, frame));
    draw_part(area, y, width, PLAIN, "Hidden room", "", meter);
}
