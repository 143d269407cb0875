/* The timeline. It holds only the records around the selected one, however long the log is. */
#include "tui/admin/audit/audit_view.h"

#include <inttypes.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/admin/audit/audit_dialogs.h"
#include "tui/admin/audit/audit_pages.h"
#include "tui/admin/audit/search.h"
#include "tui/admin/audit/verify.h"
#include "tui/kit/dialog.h"
#include "tui/kit/editor.h"
#include "tui/kit/errand.h"
#include "tui/kit/escape.h"

/* A longer log is checked when the person asks, so that the screen opens at once. */
enum { AROUND = 60, CHECKED_ON_OPENING = 20000, WIDE = 76 };
#define NEWEST ((uint64_t)INT64_MAX - 1)

struct audit_view {
    struct view view;
    sqlite3 *log;
    struct arena lasting, searched, loaded;
    struct audit_filter filter;
    const char *state; /* of the check */

    struct editor field;
    bool typing;
    struct search search; /* `answer` is NULL when there is none */
    size_t hit;

    struct log_page near;
    int selected, row, height; /* `row` is where the selected one is drawn */
    struct opened opened;      /* `record` is NULL when the list is empty */
};

static struct audit_view *self(struct view *view)
{
    return (struct audit_view *)view;
}

static bool load_around(struct audit_view *audit, uint64_t seq, struct error *err)
{
    struct log_filter up = audit->filter.log;
    struct log_filter down = audit->filter.log;
    struct log_page above, below;
    struct log_page *near = &audit->near;
    up.before = seq + 1;
    up.newest_first = true;
    down.after = seq;
    up.limit = AROUND;
    down.limit = AROUND;
    if (!log_page(audit->log, up, &above, &audit->loaded, err) ||
        !log_page(audit->log, down, &below, &audit->loaded, err))
        return false;
    for (size_t i = above.count; i > 0; i--)
        ARENA_PUSH(&audit->loaded, near->records, near->count, above.records[i - 1]);
    for (size_t i = 0; i < below.count; i++)
        ARENA_PUSH(&audit->loaded, near->records, near->count, below.records[i]);
    audit->selected = larger((int)above.count - 1, 0);
    if (near->count == 0)
        return true;
    audit->opened.record = near->records[audit->selected];
    return entry_open(audit->log, audit->opened.record, &audit->opened.story, &audit->loaded, err);
}

/* Selects that record, or the nearest that the filter lets through. */
static void go_to(struct audit_view *audit, uint64_t seq, int row)
{
    struct error err;
    arena_free(&audit->loaded);
    audit->near = (struct log_page){ 0 };
    audit->opened = (struct opened){ .term = audit->search.answer ? audit->search.term : "" };
    audit->row = row;
    if (!load_around(audit, seq, &err))
        app_notice(audit->view.app, TROUBLE "%s", err.message);
}

static void go_to_hit(struct audit_view *audit, size_t hit)
{
    audit->hit = hit;
    if (audit->search.hit_count > 0)
        go_to(audit, audit->search.hits[hit]->seq, 2);
    else
        go_to(audit, NEWEST, AROUND);
}

/* A search is of the whole log, so that no forgotten filter can hide a match. */
static void run_search(struct audit_view *audit)
{
    struct error err;
    const char *typed = buf_text(&audit->field.text);
    arena_free(&audit->searched);
    audit->search = (struct search){ 0 };
    audit->typing = false;
    if (typed[0] != '\0') {
        audit->filter = audit_filter_usual(&audit->lasting);
        if (!search_log(audit->log, (struct log_filter){ 0 }, typed, &audit->search,
                        &audit->searched, &err))
            app_notice(audit->view.app, "%s", err.message);
    }
    go_to_hit(audit, 0);
}

/* A window that is not wide has no column for the conversation's title. */
static const char *columns(const char *when, const char *how, const char *title, const char *what,
                           int width, struct arena *frame)
{
    const char *left = arena_printf(frame, "%-12s  %-16s ", when, how);
    if (width >= WIDE)
        left = arena_printf(frame, "%s%s  ", left, text_fit(title, (width - 36) * 2 / 5, frame));
    int room = larger(width - 3 - text_width(slice_of(left)), 1);
    return arena_printf(frame, "%s%s", left, text_fit(what, room, frame));
}

static enum match match_at(const struct search *search, uint64_t seq)
{
    for (size_t i = 0; i < search->hit_count && search->hits[i]->seq <= seq; i++)
        if (search->hits[i]->seq == seq)
            return search->hits[i]->how;
    return MATCH_NONE;
}

/* One row, or in a narrow window two: when and how, and then what. */
static struct rows item_rows(struct audit_view *audit, const Pb__AuditRecord *record, int width)
{
    struct arena *frame = &audit->view.app->frame;
    struct slice start =
        utf8_prefix(slice_of(entry_subject_in_words(record, frame)), 4 * (size_t)width);
    const char *what = text_exact(escape_line(arena_text(frame, start), frame), frame);
    enum match match = match_at(&audit->search, record->seq);
    if (match != MATCH_NONE)
        what = arena_printf(frame, WARNING "%s: " PLAIN "%s", search_mark(match), what);
    const char *when = audit_when(record->time, frame);
    const char *how = kind_named(record->kind)->how;
    struct rows rows = { 0 };
    if (width < NARROW_COLUMNS) {
        rows_add(&rows, frame, "%s  " BOLD "%s", when, how);
        rows_add(&rows, frame, GUTTER "%s", text_cut(what, width - 5, frame));
    } else {
        const char *title = escape_line(entry_title(audit->log, record, frame), frame);
        rows_add(&rows, frame, "%s", columns(when, how, title, what, width, frame));
    }
    return rows;
}

static void draw_list_rule(struct audit_view *audit, int y)
{
    struct arena *frame = &audit->view.app->frame;
    size_t hits = audit->search.hit_count;
    if (hits > 0)
        draw_rule(y, DIM, "Around the match",
                  arena_printf(frame, "%zu of %zu", audit->hit + 1, hits));
    else if (audit->filter.conversation != NULL)
        draw_rule(y, DIM, audit->filter.kinds, text_cut(audit->filter.conversation, 24, frame));
    else
        draw_rule(y, DIM, audit->filter.kinds, "");
}

static void draw_list(struct audit_view *audit, struct area area)
{
    struct arena *frame = &audit->view.app->frame;
    int count = (int)audit->near.count;
    draw_list_rule(audit, area.y);
    struct area list = { area.y + 1, 0, area.height - 1, area.width };
    if (count == 0) {
        struct rows rows = { 0 };
        rows_wrap(&rows, frame, NO_MARGIN, "Nothing here. Press f to change the filter.",
                  list.width - 3);
        draw_tall_item(list, rows, false);
        return;
    }
    int item_height = area.width < NARROW_COLUMNS ? 2 : 1;
    if (item_height == 1) {
        const char *labels = columns("When", "How", "Conversation", "What", area.width, frame);
        draw_item(list, 0, arena_printf(frame, DIM "%s", labels), false);
        list.y++;
        list.height--;
    }
    audit->height = larger(list.height / item_height, 1);
    int top = audit->selected - smaller(larger(audit->row, 0), audit->height - 1);
    top = larger(smaller(top, count - audit->height), 0);
    audit->row = audit->selected - top;
    for (int at = top; at < count && at < top + audit->height; at++) {
        draw_tall_item(list, item_rows(audit, audit->near.records[at], area.width),
                       at == audit->selected);
        list.y += item_height;
        list.height -= item_height;
    }
}

static void draw_find_line(struct audit_view *audit, int y, int width)
{
    if (audit->typing) {
        draw_text(y, 1, 6, BOLD "Find:");
        editor_draw(&audit->field, (struct area){ y, 7, 1, width - 8 });
        return;
    }
    const char *words = buf_text(&audit->field.text);
    if (words[0] == '\0')
        words = width < NARROW_COLUMNS ? DIM "press /"
                                       : DIM "press /, and type the very text that may have left";
    const char *line = arena_printf(&audit->view.app->frame, BOLD "Find: " PLAIN "%s", words);
    draw_ends(y, 1, width - 2, line, audit->filter.dates);
}

/* Gives the first row below it. */
static int draw_question(struct audit_view *audit, struct area area)
{
    struct arena *frame = &audit->view.app->frame;
    bool narrow = area.width < NARROW_COLUMNS;
    bool is_outward = audit_filter_is_outward(&audit->filter, frame);
    draw_bar(0, BOLD, is_outward ? "WHAT LEFT THIS HOUSE" : "THE RECORD",
             narrow ? "" : audit->state);
    int y = 1;
    if (narrow) { /* that the record is not intact must never be what does not fit */
        draw_text(y, 1, area.width - 2, audit->state);
        y++;
    }
    draw_find_line(audit, y, area.width);
    y++;
    if (audit->search.answer == NULL)
        return y;
    struct rows rows = { 0 };
    bool is_all_clear = audit->search.hit_count == 0 && !audit->search.is_unsure;
    const char *style = is_all_clear ? ON_LOCAL : WARNING;
    const char *answer = arena_printf(frame, "%s%s", style, audit->search.answer);
    rows_wrap(&rows, frame, NO_MARGIN, answer, area.width - 2);
    rows_wrap(&rows, frame, NO_MARGIN, audit->search.scope, area.width - 2);
    draw_rule(y, DIM, "", "");
    y++;
    int height = smaller((int)rows.count, area.height - y - 4);
    draw_rows((struct area){ y, 1, height, area.width - 2 }, rows, 0);
    return y + height;
}

/* How many of `room` rows show the selected record. In a narrow window, Enter shows it. */
static int pane_height(const struct audit_view *audit, int room, int width)
{
    if (audit->opened.record == NULL || room < 9 || width < NARROW_COLUMNS)
        return 0;
    int height = smaller(room - 6, room * 3 / 5);
    return audit->search.answer != NULL ? height : height * 3 / 4;
}

static void draw(struct view *view, struct area area)
{
    struct audit_view *audit = self(view);
    struct arena *frame = &view->app->frame;
    int list_y = draw_question(audit, area);
    int last_y = area.height - 1;
    int pane = pane_height(audit, last_y - list_y, area.width);
    int pane_y = last_y - pane;
    draw_list(audit, (struct area){ list_y, 0, pane_y - list_y, area.width });
    bool has_more = pane == 0 && audit->opened.record != NULL;
    if (pane > 0) {
        struct rows rows = audit_record_rows(&audit->opened, area.width - 2, frame);
        draw_rule(pane_y, DIM, arena_printf(frame, "Record %" PRIu64, audit->opened.record->seq),
                  "");
        draw_rows((struct area){ pane_y + 1, 1, pane - 1, area.width - 2 }, rows, 0);
        has_more = (int)rows.count >= pane;
    }
    draw_rule(last_y, DIM, "", has_more ? "Enter shows the rest" : "");
}

static void start_typing(struct view *view)
{
    self(view)->typing = true;
    editor_set(&self(view)->field, "");
}

static bool type_key(struct audit_view *audit, const struct key *key)
{
    if (key->code == K_ESCAPE)
        editor_set(&audit->field, "");
    if (key->code != K_ESCAPE && key->code != K_ENTER)
        return editor_key(&audit->field, key);
    run_search(audit);
    return true;
}

static bool take_key(struct view *view, const struct key *key)
{
    struct audit_view *audit = self(view);
    int at = audit->selected;
    if (key->code == K_PASTE && !audit->typing)
        start_typing(view);
    if (audit->typing)
        return type_key(audit, key);
    if (audit->near.count == 0 ||
        !key_moves(key->code, &at, (int)audit->near.count - 1, audit->height))
        return false;
    if (key->code == K_HOME)
        go_to(audit, 0, 0);
    else if (key->code == K_END)
        go_to(audit, NEWEST, AROUND);
    else
        go_to(audit, audit->near.records[at]->seq, audit->row + at - audit->selected);
    return true;
}

static bool has_record(const struct view *view)
{
    return ((const struct audit_view *)view)->opened.record != NULL;
}

static bool has_more_hits(const struct view *view)
{
    return ((const struct audit_view *)view)->search.hit_count > 1;
}

static void open_record(struct view *view)
{
    audit_record_open(view->app, &self(view)->opened);
}

static void next_hit(struct view *view)
{
    go_to_hit(self(view), (self(view)->hit + 1) % self(view)->search.hit_count);
}

static void filter(struct view *view)
{
    struct audit_view *audit = self(view);
    struct audit_filter before = audit->filter;
    audit_filter_ask(view->app, &audit->filter, audit->log, audit->opened.record, &audit->lasting);
    if (before.dates == audit->filter.dates && before.kinds == audit->filter.kinds &&
        before.log.kinds == audit->filter.log.kinds &&
        before.conversation == audit->filter.conversation)
        return;
    editor_set(&audit->field, "");
    run_search(audit);
}

static void summarize(struct view *view)
{
    audit_summary_open(view->app, self(view)->log, self(view)->filter.log);
}

static const char *check(struct audit_view *audit)
{
    struct verdict verdict;
    struct error err;
    bool checked = verify_home(audit->log, NULL, &verdict, &err);
    audit->state = checked && verdict.problem == NULL ? "Record checked: intact"
                                                      : "RECORD NOT INTACT: press v";
    return checked ? verdict_words(&verdict, &audit->lasting)
                   : arena_strdup(&audit->lasting, err.message);
}

static void check_and_tell(struct view *view)
{
    self(view)->state = "Checking the record";
    app_draw(view->app);
    dialog_tell(view->app, "Check of the record",
                arena_printf(&self(view)->lasting,
                             "%s\n\nOnly a checkpoint kept elsewhere can show that it was not "
                             "rolled back. To make one: airlock audit checkpoint FILE",
                             check(self(view))));
}

static void export(struct view *view)
{
    struct arena arena = { 0 };
    errand_ask(view->app, MONITOR(AUDIT_EXPORT, audit_export, EMPTY), &arena);
    arena_free(&arena);
}

static const struct action actions[] = {
    { '/', NULL, "Find", "Ask whether a word or a number ever left", start_typing, NULL },
    { 'n', NULL, "Next", "Go to the next match", next_hit, has_more_hits },
    { K_ENTER, NULL, "Open", "Show the whole record", open_record, has_record },
    { 'f', NULL, "Filter", "Narrow it by date, direction, kind or chat", filter, NULL },
    { 's', NULL, "Summary", "Show how much left each week", summarize, NULL },
    { 'v', NULL, "Check", "Check that the record was not changed", check_and_tell, NULL },
    { 'x', NULL, "Export", "Write the record to a file", export, NULL },
    { K_ESCAPE, NULL, "Back", "Go back to the chat", view_close, NULL },
    { 0 },
};

void audit_view_open(struct app *app, const char *search)
{
    static const struct view_type type = {
        actions, "The record of all that went to the web. The arrows select.", .draw = draw,
        .take_key = take_key
    };
    struct audit_view audit = { .view.app = app,
                                .state = "Press v to check the record",
                                .field.one_line = true };
    struct error err;
    if (log_open(&audit.log, app->client, &err)) {
        if (log_head(audit.log, &audit.lasting).seq <= CHECKED_ON_OPENING)
            check(&audit);
        audit.filter = audit_filter_usual(&audit.lasting);
        editor_set(&audit.field, search);
        run_search(&audit);
        view_run(app, &audit.view, &type);
    } else {
        dialog_error(app, &err);
    }
    sqlite3_close(audit.log);
    editor_free(&audit.field);
    arena_free(&audit.lasting);
    arena_free(&audit.searched);
    arena_free(&audit.loaded);
}
