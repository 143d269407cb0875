#include "tui/admin/audit/audit_pages.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "tui/admin/audit/picks.h"
#include "tui/admin/audit/search.h"
#include "tui/admin/audit/summary.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

const char *audit_when(int64_t seconds, struct arena *arena)
{
    char text[64] = "";
    struct tm then, now;
    if (localtime_r(&(time_t){ seconds }, &then) == NULL ||
        localtime_r(&(time_t){ time(NULL) }, &now) == NULL)
        return "";
    if (then.tm_year == now.tm_year)
        strftime(text, sizeof text, "%e %b %H:%M", &then);
    else
        strftime(text, sizeof text, "%e %b %Y", &then);
    return arena_strdup(arena, text);
}

/* What is invisible is spelled out, since an original is shown to see what it hid. */
static const char *marked(const char *untrusted_text, const char *term, struct arena *arena)
{
    struct slice match = match_place(term, slice_of(untrusted_text));
    if (match.len == 0)
        return text_exact(untrusted_text, arena);
    struct slice before = { untrusted_text, (size_t)(match.ptr - untrusted_text) };
    return arena_printf(
        arena, "%s" MARKED "[%s]" PLAIN "%s", text_exact(arena_text(arena, before), arena),
        text_exact(arena_text(arena, match), arena), text_exact(match.ptr + match.len, arena));
}

/* The label stands to the left of the gutter, or in a narrow window above it. */
static void add_quoted(struct rows *rows, const char *label, const char *text, int width,
                       struct arena *arena)
{
    struct margin margin = { GUTTER, GUTTER };
    if (width < NARROW_COLUMNS) {
        rows_add(rows, arena, "%s", label);
    } else {
        margin.first = arena_printf(arena, "%s" GUTTER, label);
        margin.rest = arena_printf(arena, "%*s" GUTTER, text_width(slice_of(label)), "");
    }
    rows_wrap(rows, arena, margin, text, width);
}

static void add_texts(struct rows *rows, const struct opened *opened, int width,
                      struct arena *arena)
{
    const struct entry_story *story = &opened->story;
    const char *before = entry_below_request(story, picks_readable(story, arena), arena);
    struct column texts[] = { { story->before.label, before },
                              { story->after.label, story->after.text } };
    for (int i = 0; i < 2; i++)
        if (texts[i].text != NULL)
            texts[i].text = marked(texts[i].text, opened->term, arena);
    bool has_both = texts[0].text != NULL && texts[1].text != NULL;
    bool is_dialogue = strcmp(opened->record->kind, "web_message") == 0;
    if (has_both && !is_dialogue) {
        rows_beside(rows, arena, texts, width);
        return;
    }
    for (int i = 0; i < 2; i++) {
        if (texts[i].text == NULL)
            continue;
        const char *label = arena_printf(arena, BOLD "%-9s", texts[i].label);
        add_quoted(rows, label, texts[i].text, width, arena);
    }
}

static void add_what_followed(struct rows *rows, const struct opened *opened, int width,
                              struct arena *arena)
{
    const struct log_page *then = &opened->story.then;
    struct rows requests = { 0 };
    bool has_match = false;
    for (size_t i = 0; i < then->count; i++) {
        const Pb__AuditRecord *record = then->records[i];
        const char *label = arena_printf(arena, "%s  %-15s", audit_when(record->time, arena),
                                         kind_named(record->kind)->how);
        const char *text = marked(entry_subject(record, arena), opened->term, arena);
        add_quoted(&requests, label, text, width, arena);
        if (opened->term[0] != '\0' && search_record(opened->term, record) != MATCH_NONE)
            has_match = true;
    }
    if (then->count == 0)
        return;
    if (opened->term[0] != '\0')
        rows_wrap(rows, arena, NO_MARGIN,
                  has_match ? WARNING "What you looked for is in those requests too."
                            : "What you looked for was not found in those requests.",
                  width);
    rows_add(rows, arena, "%s", "");
    rows_add(rows, arena, BOLD "What the web side then did");
    for (size_t i = 0; i < requests.count; i++)
        rows_add(rows, arena, "%s", requests.items[i]);
}

/* This can be long, so it is shown only when it holds what was looked for. */
static void add_more(struct rows *rows, const struct opened *opened, int width, struct arena *arena)
{
    const struct entry_story *story = &opened->story;
    if (story->more.text == NULL || opened->term[0] == '\0')
        return;
    if (search_record(opened->term, opened->record) != MATCH_NONE)
        return;
    if (match_find(opened->term, slice_of(story->more.text)) == MATCH_NONE)
        return;
    add_quoted(rows, arena_printf(arena, BOLD "%-9s", story->more.label),
               marked(story->more.text, opened->term, arena), width, arena);
}

struct rows audit_record_rows(const struct opened *opened, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    add_texts(&rows, opened, width, arena);
    add_more(&rows, opened, width, arena);
    rows_add(&rows, arena, "%s", "");
    for (size_t i = 0; i < opened->story.note_count; i++)
        rows_wrap(&rows, arena, (struct margin){ "", "  " },
                  text_exact(escape_line(opened->story.notes[i], arena), arena), width);
    add_what_followed(&rows, opened, width, arena);
    return rows;
}

/* A line of the chart. Its bar is shortened as all the others are, so that the longest fits. */
static const char *with_fitting_bar(const char *line, int widest, int width, struct arena *arena)
{
    const char *bar = strstr(line, "▇");
    if (bar == NULL || widest <= width)
        return line;
    struct slice figures = { line, (size_t)(bar - line) };
    int longest = widest - text_width(figures);
    int room = width - text_width(figures);
    int length = larger(1, text_width(slice_of(bar)) * room / longest);
    return arena_printf(arena, "%.*s%s", (int)figures.len, figures.ptr,
                        text_repeat("▇", length, arena));
}

static struct rows summary_rows(const struct summary *summary, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    struct slice rest = slice_of(summary_chart(summary, arena));
    struct slice line;
    int widest = 0;
    while (slice_split(&rest, '\n', &line)) {
        rows_add(&rows, arena, "%s%.*s", rows.count == 0 ? BOLD : "", (int)line.len, line.ptr);
        widest = larger(widest, text_width(line));
    }
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i] = with_fitting_bar(rows.items[i], widest, width, arena);
    rows_add(&rows, arena, "%s", "");
    rows_wrap(&rows, arena, NO_MARGIN, summary_words(summary, arena), width);
    return rows;
}

struct page {
    struct view view;
    const char *title, *aside;
    const struct opened *opened; /* one of these two */
    const struct summary *summary;
    struct arena arena;
    struct rows rows;
    int width, height, top;
};

static void draw(struct view *view, struct area area)
{
    struct page *page = (struct page *)view;
    struct area body = { 2, 1, area.height - 3, area.width - 2 };
    if (page->width != body.width) {
        arena_free(&page->arena);
        if (page->opened != NULL)
            page->rows = audit_record_rows(page->opened, body.width, &page->arena);
        else
            page->rows = summary_rows(page->summary, body.width, &page->arena);
    }
    page->width = body.width;
    page->height = body.height;
    int hidden = larger((int)page->rows.count - body.height, 0);
    page->top = smaller(page->top, hidden);
    bool narrow = area.width < NARROW_COLUMNS;
    draw_bar(0, BOLD, page->title, narrow ? "" : page->aside);
    if (narrow)
        draw_text(1, 1, body.width, arena_printf(&view->app->frame, DIM "%s", page->aside));
    draw_rows(body, page->rows, page->top);
    draw_rule(area.height - 1, DIM, "", page->top < hidden ? "More below" : "");
}

static bool take_key(struct view *view, const struct key *key)
{
    struct page *page = (struct page *)view;
    return key_moves(key->code, &page->top, larger((int)page->rows.count - page->height, 0),
                     page->height);
}

static void run(struct app *app, struct page page)
{
    static const struct action actions[] = {
        { K_ESCAPE, NULL, "Back", "Go back to the timeline", view_close, NULL },
        { 0 },
    };
    static const struct view_type type = { actions, "The arrows and the page keys scroll.",
                                           .draw = draw, .take_key = take_key };
    view_run(app, &page.view, &type);
    arena_free(&page.arena);
}

void audit_record_open(struct app *app, const struct opened *opened)
{
    struct arena arena = { 0 };
    const Pb__AuditRecord *record = opened->record;
    run(app, (struct page){ .title = arena_printf(&arena, "RECORD %" PRIu64 ": %s", record->seq,
                                                  kind_named(record->kind)->how),
                            .aside = phrase_time(record->time, &arena),
                            .opened = opened });
    arena_free(&arena);
}

void audit_summary_open(struct app *app, sqlite3 *log, struct log_filter filter)
{
    struct summary summary;
    struct error err;
    struct log_filter dates = { .since = filter.since, .until = filter.until };
    if (summary_make(log, dates, &summary, &err))
        run(app,
            (struct page){ .title = "HOW MUCH LEFT THIS HOUSE", .aside = "", .summary = &summary });
    else
        dialog_error(app, &err);
}
