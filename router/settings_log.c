#include "router/settings_log.h"

#include <string.h>

#include "base/bound.h"
#include "router/audit.h"
#include "router/jobs.h"

static const char *lines_of(struct string_list values, struct arena *arena)
{
    struct buf lines = { 0 };
    for (size_t i = 0; i < values.count; i++) {
        if (i > 0)
            buf_putc(&lines, '\n');
        buf_puts(&lines, values.items[i]);
    }
    return arena_take(arena, &lines);
}

/* `usual` is what the log takes the value to be until it has recorded another. */
static void note_change(struct store *store, json_t *changes, const char *key, const char *usual,
                        struct string_list values, struct arena *arena)
{
    const char *was = usual;
    sqlite3_stmt *row =
        store_query(store, "SELECT value FROM recorded_settings WHERE key = ?", TEXT(key));
    if (store_next(store, row))
        was = column_text(row, 0, arena);
    const char *now = usual;
    if (values.count > 0)
        now = lines_of(values, arena);
    if (strcmp(was, now) == 0)
        return;
    json_t *change = json_object();
    json_put_text(change, "from", was);
    json_put_text(change, "to", now);
    json_object_set_new(changes, key, change);
    store_run(store, "REPLACE INTO recorded_settings VALUES (?, ?)", TEXT(key), TEXT(now));
}

bool settings_current(struct router *router, struct settings *out, struct arena *arena,
                      struct error *err)
{
    if (!settings_load(out, arena, err))
        return false;
    json_t *changes = json_object();
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        note_change(router->store, changes, setting->key, setting->fallback,
                    settings_list(out, setting->key), arena);
    }
    note_change(router->store, changes, BOUND_GAPS_KEY, "", bound_gaps(out, arena), arena);
    if (json_object_size(changes) > 0)
        audit_append(router, RECORD_SETTINGS, "", changes, NULL);
    else
        json_decref(changes);
    return store_commit(router->store, err);
}

void settings_put_bound_gaps(json_t *facts, const struct settings *settings, struct arena *arena)
{
    struct string_list gaps = bound_gaps(settings, arena);
    if (gaps.count == 0)
        return;
    json_t *ids = json_array();
    for (size_t i = 0; i < gaps.count; i++)
        json_array_append_new(ids, json_string(gaps.items[i]));
    json_object_set_new(facts, "bound_void", ids);
}

/* A job keeps the settings that it began with. But `airlock files` can add a newly shared folder to
 * the index that a running agent searches, so an edit during a job is recorded at once. */
void settings_edited(struct router *router)
{
    if (router->jobs == NULL)
        return;
    struct arena arena = { 0 };
    struct settings settings;
    struct error err;
    if (!settings_current(router, &settings, &arena, &err))
        error_report(&err);
    arena_free(&arena);
}

bool status_show(struct call *call, struct error *err)
{
    struct settings settings;
    if (!settings_current(call->router, &settings, &call->arena, err))
        return false;
    Pb__Status status = PB__STATUS__INIT;
    status.version = AIRLOCK_VERSION;
    for (const struct job *job = call->router->jobs; job != NULL; job = job->next)
        status.jobs++;
    status.monthly_bits = audit_monthly_bits(call->router);
    return reply_commit(call, REPLY(STATUS, status, &status), err);
}
