#include "base/stage_settings.h"

#include "base/inheritance.h"

static void add_line(struct string_list *lines, const char *key, const char *value,
                     struct arena *arena)
{
    const char *line = arena_printf(arena, "%s=%s", key, value);
    ARENA_PUSH(arena, lines->items, lines->count, line);
}

struct string_list stage_settings_lines(const struct settings *settings, struct arena *arena)
{
    struct string_list lines = { 0 };
    for (size_t i = 0; i < setting_count; i++) {
        const struct setting *setting = &setting_table[i];
        struct string_list values = settings->values[i];
        for (size_t j = 0; j < values.count; j++)
            add_line(&lines, setting->key, values.items[j], arena);
        if (values.count == 0 && setting->fallback[0] != '\0')
            add_line(&lines, setting->key, setting->fallback, arena);
    }
    return lines;
}

/* The programs on the disk can be newer than the router, which runs until it is stopped. */
static bool other_version(struct error *err)
{
    return fail(err, ERR_SERVICE,
                "The running Airlock is another version. Restart it with: airlock down");
}

bool stage_settings_enter(struct string_list lines, struct error *err)
{
    if (lines.count == 0)
        return other_version(err);
    struct buf text = { 0 };
    for (size_t i = 0; i < lines.count; i++)
        buf_printf(&text, "%s\n", lines.items[i]); /* no value can hold a line break */
    bool ok = inheritance_set(buf_slice(&text), err);
    buf_free(&text);
    return ok;
}

void stage_settings_leave(void)
{
    inheritance_clear();
}

static bool parse_lines(struct slice text, struct settings *out, struct arena *arena,
                        struct error *err)
{
    out->values = arena_alloc(arena, setting_count * sizeof *out->values);
    struct slice line;
    while (slice_split(&text, '\n', &line)) {
        struct slice key = line;
        slice_split(&line, '=', &key);
        const struct setting *setting = setting_find(arena_text(arena, key));
        if (setting == NULL)
            return other_version(err);
        struct string_list *values = &out->values[setting - setting_table];
        const char *value = arena_text(arena, line);
        ARENA_PUSH(arena, values->items, values->count, value);
    }
    return true;
}

bool settings_in_force(struct settings *out, struct arena *arena, struct error *err)
{
    if (inheritance_fd() < 0)
        return settings_load(out, arena, err);
    struct buf text = { 0 };
    bool ok = inheritance_read(&text, err);
    if (ok)
        ok = parse_lines(buf_slice(&text), out, arena, err);
    buf_free(&text);
    return ok;
}
