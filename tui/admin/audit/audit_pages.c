#include "tui/admin/audit/audit_pages.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include "tui/admin/audit/search.h"
#include "tui/admin/audit/summary.h"
#include "tui/kit/dialog.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

enum { SIDE_BY_SIDE_MIN = 70 };

const char *audit_when(int64_t seconds, struct arena *arena)
{
    char text[64] = "";
    struct tm then, now;
    if (localtime_r(&(time_t){ seconds }, &then) && localtime_r(&(time_t){ time(NULL) }, &now))
        strftime(text, sizeof text, then.tm_year == now.tm_year ? "%e %b %H:%M" : "%e %b %Y",
                 &then);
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

static void add_quoted(struct rows *rows, const char *label, const char *text, int width,
                       struct arena *arena)
{
    struct margin margin = { arena_printf(arena, BOLD "%-9s" GUTTER, label), "         " GUTTER };
    rows_wrap(rows, arena, margin, text, width);
}

static void add_texts(struct rows *rows, const struct opened *opened, int width,
                      struct arena *arena)
{
    const struct entry_story *story = &opened->story;
    struct column texts[] = { { story->before.label, story->before.text },
                              { story->after.label, story->after.text } };
    for (int i = 0; i < 2; i++)
        texts[i].text = texts[i].text ? marked(texts[i].text, opened->term, arena) : NULL;
    bool beside = texts[0].text && texts[1].text && width >= SIDE_BY_SIDE_MIN &&
                  strcmp(opened->record->kind, "web_message") != 0;
    if (beside)
        rows_beside(rows, arena, texts, width);
    for (int i = 0; i < 2 && !beside; i++)
        if (texts[i].text != NULL)
            add_quoted(rows, texts[i].label, texts[i].text, width, arena);
}

static void add_what_followed(struct rows *rows, const struct opened *opened, int width,
                              struct arena *arena)
{
    const struct log_page *then = &opened->story.then;
    struct rows requests = { 0 };
    uint64_t matches = 0;
    for (size_t i = 0; i < then->count; i++) {
        const Pb__AuditRecord *record = then->records[i];
        const char *lead = arena_printf(arena, "%s  %-15s" GUTTER, audit_when(record->time, arena),
                                        kind_named(record->kind)->how);
        const char *indent = arena_printf(arena, "%*s" GUTTER, text_width(slice_of(lead)) - 2, "");
        matches += opened->term[0] != '\0' && search_record(opened->term, record) != MATCH_NONE;
        rows_wrap(&requests, arena, (struct margin){ lead, indent },
                  marked(entry_subject(record, arena), opened->term, arena), width);
    }
    if (then->count == 0)
        return;
    if (opened->term[0] != '\0')
        rows_wrap(rows, arena, NO_MARGIN,
                  matches > 0 ? WARNING "What you looked for is in those requests too."
                              : "What you looked for was not found in those requests.",
                  width);
    rows_add(rows, arena, "%s", "");
    rows_add(rows, arena, BOLD "What the web side then did");
    for (size_t i = 0; i < requests.count; i++)
        rows_add(rows, arena, "%s", requests.items[i]);
}

struct rows audit_record_rows(const struct opened *opened, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    add_texts(&rows, opened, width, arena);
    rows_add(&rows, arena, "%s", "");
    for (size_t i = 0; i < opened->story.note_count; i++)
        rows_wrap(&rows, arena, (struct margin){ "", "  " },
                  text_exact(escape_line(opened->story.notes[i], arena), arena), width);
    add_what_followed(&rows, opened, width, arena);
    return rows;
}

static struct rows summary_rows(const struct summary *summary, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    struct slice line, rest = slice_of(summary_chart(summary, arena));
    while (slice_split(&rest, '\n', &line))
        rows_add(&rows, arena, "%s%.*s", rows.count == 0 ? BOLD : "", (int)line.len, line.ptr);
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
        page->rows = page->opened ? audit_record_rows(page->opened, body.width, &page->arena)
                                  : summary_rows(page->summary, body.width, &page->arena);
    }
    page->width = body.width;
    page->height = body.height;
    int hidden = larger((int)page->rows.count - body.height, 0);
    page->top = smaller(page->top, hidden);
    draw_bar(0, BOLD, page->title, page->aside);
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
