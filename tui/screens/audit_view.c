#include "tui/screens/audit_view.h"

#include <string.h>

#include "tui/plain.h"
#include "tui/screens/dialog.h"
#include "tui/words.h"

enum { RECORDS_SHOWN = 1000 };

struct audit_view {
    struct view view;
    struct arena arena;
    Pb__AuditRecord **records;
    size_t count;
    int selected, top, page;
};

static void draw(struct view *view, struct area area)
{
    struct audit_view *audit = (struct audit_view *)view;
    struct arena *frame = &view->app->frame;
    struct area list = { 1, 0, area.height - 1, area.width };
    draw_bar(0, BOLD, "WHAT LEFT THIS HOUSE", "newest first");
    audit->page = list.height;
    audit->top = scroll_to_show(audit->top, audit->selected, list.height);
    for (int row = 0, at = audit->top; row < list.height && at < (int)audit->count; row++, at++) {
        const Pb__AuditRecord *record = audit->records[at];
        draw_item(list, row,
                  arena_printf(frame, "%s  %-13s " DIM "%s", words_time(record->time, frame),
                               record->kind, plain_line(record->facts, frame)),
                  at == audit->selected);
    }
}

static bool take_key(struct view *view, const struct key *key)
{
    struct audit_view *audit = (struct audit_view *)view;
    return key_moves(key->code, &audit->selected, (int)audit->count - 1, audit->page);
}

static void show_record(struct view *view)
{
    struct audit_view *audit = (struct audit_view *)view;
    if (audit->count > 0)
        dialog_tell(view->app, "Record", audit->records[audit->selected]->facts);
}

static const struct action actions[] = {
    { K_ENTER, NULL, "Full text", "Show the whole record", show_record, NULL },
    { K_ESCAPE, NULL, "Back", "Go back to the chat", view_close, NULL },
    { 0 },
};

void audit_view_open(struct app *app, const char *search)
{
    static const struct view_type type = { actions, "The record of all that went to the web.",
                                           .draw = draw, .take_key = take_key };
    struct audit_view audit = { 0 };
    Pb__ReadAudit wanted = PB__READ_AUDIT__INIT;
    wanted.limit = RECORDS_SHOWN;
    wanted.newest_first = true;
    Pb__Reply *reply = app_call(app, REQUEST(READ_AUDIT, read_audit, &wanted), &audit.arena);
    for (size_t i = 0; reply != NULL && i < reply->audit->n_records; i++)
        if (strcasestr(reply->audit->records[i]->facts, search) != NULL)
            ARENA_PUSH(&audit.arena, audit.records, audit.count, reply->audit->records[i]);
    if (reply != NULL)
        view_run(app, &audit.view, &type);
    arena_free(&audit.arena);
}
