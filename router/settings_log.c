#include "router/settings_log.h"

#include <string.h>

#include "router/audit.h"
#include "router/jobs.h"

/* A list has a line for each of its values. */
static const char *value_now(const struct settings *settings, const struct setting *setting,
                             struct arena *arena)
{
    struct string_list values = settings_list(settings, setting->key);
    if (values.count == 0)
        return setting->fallback;
    struct buf lines = { 0 };
    for (size_t i = 0; i < values.count; i++) {
        if (i > 0)
            buf_putc(&lines, '\n');
        buf_puts(&lines, values.items[i]);
    }
    return arena_take(arena, &lines);
}

static const char *value_recorded(struct store *store, const struct setting *setting,
                                  struct arena *arena)
{
    sqlite3_stmt *row =
        store_query(store, "SELECT value FROM recorded_settings WHERE key = ?", TEXT(setting->key));
    if (!store_next(store, row))
        return setting->fallback;
    return column_text(row, 0, arena);
}

bool settings_current(struct router *router, struct settings *out, struct arena *arena,
                      struct error *err)
{
    if (!settings_load(out, arena, err))
        return false;
    json_t *changes = json_object();
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        const char *was = value_recorded(router->store, setting, arena);
        const char *now = value_now(out, setting, arena);
        if (strcmp(was, now) == 0)
            continue;
        json_t *change = json_object();
        json_put_text(change, "from", was);
        json_put_text(change, "to", now);
        json_object_set_new(changes, setting->key, change);
        store_run(router->store, "REPLACE INTO recorded_settings VALUES (?, ?)", TEXT(setting->key),
                  TEXT(now));
    }
    if (json_object_size(changes) > 0)
        audit_append(router, RECORD_SETTINGS, "", changes, NULL);
    else
        json_decref(changes);
    return store_commit(router->store, err);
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
