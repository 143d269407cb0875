#include "tui/admin/audit/restores.h"

#include "tui/kit/phrases.h"

static const char *day_and_time(int64_t seconds, struct arena *arena)
{
    return arena_text(arena, slice_trim(slice_of(phrase_time(seconds, arena))));
}

static const char *gap_words(int64_t from, int64_t until, struct arena *arena)
{
    return arena_printf(arena,
                        "What left between %s and %s may be missing from this record, because a "
                        "backup was restored without the whole log of that time.",
                        day_and_time(from, arena), day_and_time(until, arena));
}

const char *restore_words(const Pb__AuditRecord *record, struct arena *arena)
{
    json_t *facts = json_loads(record->facts, 0, NULL);
    int64_t made = field_number(facts, "backup_time");
    bool complete = json_is_true(json_object_get(facts, "complete"));
    json_decref(facts);
    if (!complete)
        return gap_words(made, record->time, arena);
    return arena_printf(arena, "The chats went back to %s. The record of what left was kept whole.",
                        day_and_time(made, arena));
}

const char *restore_gaps(sqlite3 *log, struct arena *arena)
{
    struct buf words = { 0 };
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(log,
                       "SELECT json_extract(facts, '$.backup_time'), time FROM audit "
                       "WHERE kind = 'restore' AND NOT json_extract(facts, '$.complete')",
                       -1, &row, NULL);
    while (sqlite3_step(row) == SQLITE_ROW)
        buf_printf(&words, " %s",
                   gap_words(sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1), arena));
    sqlite3_finalize(row);
    return arena_take(arena, &words);
}
