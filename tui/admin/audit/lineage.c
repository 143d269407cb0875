#include "tui/admin/audit/lineage.h"

#include <string.h>

#include "tui/kit/inert.h"

enum { DRAFTS_MAX = 1000 };

/* Leaves `*out` NULL if there is no such draft. */
static bool find_record(sqlite3 *log, const char *id, uint64_t before, const Pb__AuditRecord **out,
                        struct arena *arena, struct error *err)
{
    struct log_filter filter = { .before = before, .kinds = "draft", .draft = id, .limit = 1 };
    struct log_page page = { 0 };
    filter.newest_first = true;
    *out = NULL;
    if (id[0] == '\0')
        return true;
    bool ok = log_page(log, filter, &page, arena, err);
    if (page.count > 0)
        *out = page.records[0];
    return ok;
}

static const char *fact_of(const Pb__AuditRecord *record, const char *name, struct arena *arena)
{
    json_t *facts = json_loads(record->facts, 0, NULL);
    const char *text = arena_strdup(arena, field_text(facts, name));
    json_decref(facts);
    return text;
}

/* A record holds only a digest of much of its draft, such as the request. NULL if the draft is no
 * longer stored. Whether the two agree is for verifying to say. */
static const Pb__Draft *stored_draft(sqlite3 *log, const char *id, struct arena *arena)
{
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(log, "SELECT frozen FROM drafts WHERE id = ?", -1, &row, NULL);
    sqlite3_bind_text(row, 1, id, -1, SQLITE_STATIC);
    const Pb__Draft *draft = NULL;
    if (sqlite3_step(row) == SQLITE_ROW) {
        const void *bytes = sqlite3_column_blob(row, 0);
        struct slice frozen = slice_of_bytes(bytes_of(bytes, (size_t)sqlite3_column_bytes(row, 0)));
        struct error unreadable;
        draft = codec_decode(&pb__draft__descriptor, frozen, arena, &unreadable);
    }
    sqlite3_finalize(row);
    return draft;
}

/* Allowing more room makes a new draft too, which is neither of these. */
static void count_change(struct lineage *out, const Pb__Draft *earlier, const Pb__Draft *later)
{
    if (earlier->level != later->level || earlier->known_only != later->known_only)
        out->level_changes++;
    else if (strcmp(earlier->text, later->text) != 0)
        out->edits++;
}

bool lineage_trace(sqlite3 *log, const char *id, uint64_t seq, struct lineage *out,
                   struct arena *arena, struct error *err)
{
    *out = (struct lineage){ 0 };
    if (!find_record(log, id, seq + 1, &out->record, arena, err))
        return false;
    const Pb__AuditRecord *record = out->record;
    const Pb__Draft *later = stored_draft(log, id, arena);
    out->origin = later;
    for (int i = 0; record != NULL && i < DRAFTS_MAX; i++) {
        const char *replaced = fact_of(record, "replaces", arena);
        if (!find_record(log, replaced, record->seq, &record, arena, err))
            return false;
        if (record == NULL)
            break;
        if (out->last_before == 0)
            out->last_before = record->seq;
        out->first_before = record->seq;

        const Pb__Draft *earlier = stored_draft(log, replaced, arena);
        if (earlier == NULL || out->origin == NULL)
            continue;
        count_change(out, earlier, later);
        if (strcmp(earlier->original, out->origin->original) == 0)
            out->origin = earlier;
        later = earlier;
    }
    return true;
}

const char *lineage_request(const Pb__Draft *origin, struct arena *arena)
{
    const char *request = origin->asked;
    if (request[0] == '\0') /* the first release kept only the normalized one */
        request = origin->request;
    if (request[0] == '\0')
        return "";
    const char *whose = origin->suggested ? "Local suggested" : "You asked";
    return arena_printf(arena, "%s: %s\n", whose, inert_passage(request, arena));
}

static void add_if_picked(struct buf *values, const Pb__Detail *detail, Pb__Detail__Kind kind)
{
    if (detail == NULL || detail->kind != kind || detail->by_person)
        return;
    if (values->len > 0)
        buf_puts(values, ", ");
    buf_puts(values, detail->value);
}

const char *lineage_picks(const Pb__Draft *origin, struct arena *arena)
{
    static const char *const names[] = {
        [PB__DETAIL__KIND__TASK] = "Task",    [PB__DETAIL__KIND__PLACE] = "Places",
        [PB__DETAIL__KIND__COUNT] = "Counts", [PB__DETAIL__KIND__MONEY] = "Money",
        [PB__DETAIL__KIND__DATES] = "Dates",  [PB__DETAIL__KIND__QUANTITY] = "Quantities",
        [PB__DETAIL__KIND__CODE] = "Code",    [PB__DETAIL__KIND__KEYWORD] = "Keywords",
        [PB__DETAIL__KIND__NOTE] = "Notes",
    };
    struct buf lines = { 0 };
    for (Pb__Detail__Kind kind = 0; kind < COUNT(names); kind++) {
        struct buf values = { 0 };
        for (size_t i = 0; i < origin->n_details; i++)
            add_if_picked(&values, origin->details[i], kind);
        for (size_t i = 0; i < origin->n_held_back; i++)
            add_if_picked(&values, origin->held_back[i]->detail, kind);
        if (values.len > 0)
            buf_printf(&lines, "%s: %s\n", names[kind], buf_text(&values));
        buf_free(&values);
    }
    return inert_passage(arena_take(arena, &lines), arena);
}
