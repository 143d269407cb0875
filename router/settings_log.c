/* Changes to the settings are recorded here, and not by `config set`, so that edits count too. */
#include <string.h>

#include "router/audit.h"
#include "router/jobs.h"

static const char *joined(struct string_list values, const char *fallback, struct arena *arena)
{
    const char *text = values.count > 0 ? values.items[0] : fallback;
    for (size_t i = 1; i < values.count; i++)
        text = arena_printf(arena, "%s\n%s", text, values.items[i]);
    return text;
}

bool settings_current(struct router *router, struct settings *out, struct arena *arena,
                      struct error *err)
{
    if (!settings_load(out, arena, err))
        return false;
    json_t *changes = json_object();
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        sqlite3_stmt *row = store_query(
            router->store, "SELECT value FROM recorded_settings WHERE key = ?", TEXT(setting->key));
        const char *was =
            store_next(router->store, row) ? column_text(row, 0, arena) : setting->fallback;
        const char *now = joined(out->values[i], setting->fallback, arena);
        if (strcmp(was, now) == 0)
            continue;
        json_object_set_new(changes, setting->key, json_pack("{ss ss}", "from", was, "to", now));
        store_run(router->store, "REPLACE INTO recorded_settings VALUES (?, ?)", TEXT(setting->key),
                  TEXT(now));
    }
    if (json_object_size(changes) > 0)
        audit_append(router, "settings", "", json_incref(changes), NULL);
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
