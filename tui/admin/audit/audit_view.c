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
    struct log_filter up = audit->filter.log, down = up;
    struct log_page above, below;
    struct log_page *near = &audit->near;
    up.before = seq + 1;
    up.newest_first = true;
    down.after = seq;
    up.limit = down.limit = AROUND;
    if (!log_page(audit->log, up, &above, &audit->loaded, err) ||
        !log_page(audit->log, down, &below, &audit->loaded, err))
        return false;
    for (size_t i = above.count; i-- > 0;)
        ARENA_PUSH(&audit->loaded, near->records, near->count, above.records[i]);
    for (size_t i = 0; i < below.count; i++)
        ARENA_PUSH(&audit->loaded, near->records, near->count, below.records[i]);
    audit->selected = larger((int)above.count - 1, 0);
    return near->count == 0 ||
           entry_open(audit->log, audit->opened.record = near->records[audit->selected],
                      &audit->opened.story, &audit->loaded, err);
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

static const char *columns(const char *when, const char *how, const char *title, const char *what,
                           int width, struct arena *frame)
{
    int title_width = width >= WIDE ? (width - 36) * 2 / 5 : 0;
    const char *left = arena_printf(frame, "%-12s  %-16s %s%s", when, how,
                                    title_width ? text_fit(title, title_width, frame) : "",
                                    title_width ? "  " : "");
    return arena_printf(frame, "%s%s", left,
                        text_fit(what, larger(width - 3 - text_width(slice_of(left)), 1), frame));
}

static enum match match_at(const struct search *search, uint64_t seq)
{
    for (size_t i = 0; i < search->hit_count && search->hits[i]->seq <= seq; i++)
        if (search->hits[i]->seq == seq)
            return search->hits[i]->how;
    return MATCH_NONE;
}

static const char *item(struct audit_view *audit, const Pb__AuditRecord *record, int width)
{
    struct arena *frame = &audit->view.app->frame;
    enum match how = match_at(&audit->search, record->seq);
    struct slice start = utf8_prefix(slice_of(entry_subject(record, frame)), 4 * (size_t)width);
    const char *what = text_exact(escape_line(arena_text(frame, start), frame), frame);
    return columns(audit_when(record->time, frame), kind_named(record->kind)->how,
                   escape_line(entry_title(audit->log, record, frame), frame),
                   how == MATCH_NONE
                       ? what
                       : arena_printf(frame, WARNING "%s: " PLAIN "%s", search_mark(how), what),
                   width, frame);
}

static void draw_list(struct audit_view *audit, struct area area)
{
    struct arena *frame = &audit->view.app->frame;
    const struct search *search = &audit->search;
    int count = (int)audit->near.count;
    draw_rule(area.y, DIM, search->hit_count ? "Around the match" : audit->filter.kinds,
              search->hit_count
                  ? arena_printf(frame, "%zu of %zu", audit->hit + 1, search->hit_count)
              : audit->filter.conversation ? text_fit(audit->filter.conversation, 24, frame)
                                           : "");
    struct area list = { area.y + 1, 0, area.height - 1, area.width };
    draw_item(list, 0,
              count == 0
                  ? "Nothing here. Press f to change the filter."
                  : arena_printf(frame, DIM "%s",
                                 columns("When", "How", "Conversation", "What", area.width, frame)),
              false);
    audit->height = list.height - 1;
    int top = audit->selected - smaller(larger(audit->row, 0), audit->height - 1);
    top = larger(smaller(top, count - audit->height), 0);
    audit->row = audit->selected - top;
    for (int at = top; at < count && at < top + audit->height; at++)
        draw_item(list, 1 + at - top, item(audit, audit->near.records[at], area.width),
                  at == audit->selected);
}

/* Gives the first row below it. */
static int draw_question(struct audit_view *audit, struct area area)
{
    struct arena *frame = &audit->view.app->frame;
    const char *typed = buf_text(&audit->field.text);
    draw_bar(0, BOLD, "WHAT LEFT THIS HOUSE", audit->state);
    if (audit->typing) {
        draw_text(1, 1, 6, BOLD "Find:");
        editor_draw(&audit->field, (struct area){ 1, 7, 1, area.width - 8 });
    } else {
        draw_ends(1, 1, area.width - 2,
                  arena_printf(frame, BOLD "Find: " PLAIN "%s",
                               typed[0] ? typed : DIM "press / to ask if something ever left"),
                  audit->filter.dates);
    }
    if (audit->search.answer == NULL)
        return 2;
    struct rows rows = { 0 };
    rows_wrap(&rows, frame, NO_MARGIN,
              arena_printf(frame, "%s%s", audit->search.hit_count ? WARNING : ON_LOCAL,
                           audit->search.answer),
              area.width - 2);
    rows_wrap(&rows, frame, NO_MARGIN, audit->search.scope, area.width - 2);
    int height = smaller((int)rows.count, area.height - 7);
    draw_rule(2, DIM, "", "");
    draw_rows((struct area){ 3, 1, height, area.width - 2 }, rows, 0);
    return 3 + height;
}

static void draw(struct view *view, struct area area)
{
    struct audit_view *audit = self(view);
    struct arena *frame = &view->app->frame;
    int y = draw_question(audit, area), left = area.height - 1 - y;
    int pane = audit->opened.record != NULL && left >= 9 ? smaller(left - 6, left * 3 / 5) : 0;
    pane = audit->search.answer ? pane : pane * 3 / 4;
    draw_list(audit, (struct area){ y, 0, left - pane, area.width });
    struct rows rows = { 0 };
    if (pane > 0) {
        y += left - pane;
        rows = audit_record_rows(&audit->opened, area.width - 2, frame);
        draw_rule(y, DIM, arena_printf(frame, "Record %" PRIu64, audit->opened.record->seq), "");
        draw_rows((struct area){ y + 1, 1, pane - 1, area.width - 2 }, rows, 0);
    }
    draw_rule(area.height - 1, DIM, "",
              pane > 0 && (int)rows.count >= pane ? "Enter shows the rest" : "");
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
