/* Reading and writing the settings file, which is in INI form. */
#include "base/settings.h"

#include <fcntl.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

#define FILE_NAME "airlock.conf"
enum { LINE_MAX_BYTES = 8192 };

/* inih asks for one line at a time, so its callbacks know which line they are on. */
struct reader {
    struct slice rest, line;
    int number;
    struct arena *arena;
    struct settings *settings;
    struct error problem;
    int problem_line;
};

static char *next_line(char *out, int size, void *context)
{
    struct reader *reader = context;
    if (!slice_split(&reader->rest, '\n', &reader->line))
        return NULL;
    reader->number++;
    bool whole = reader->line.len < (size_t)size - 1 &&
                 memchr(reader->line.ptr, '\0', reader->line.len) == NULL;
    struct slice line = whole ? reader->line : slice_of("["); /* an error on this line */
    snprintf(out, (size_t)size, "%.*s", (int)line.len, line.ptr);
    return out;
}

static int parse(struct reader *reader, ini_reader read_line, ini_handler handle)
{
    ini_allow_multiline = false;
    ini_allow_inline_comments = false; /* a folder's name may hold " ;" */
    ini_max_line = LINE_MAX_BYTES;
    return ini_parse_stream(read_line, reader, handle, reader);
}

static bool add_value(struct arena *arena, const struct setting *setting, const char *value,
                      struct string_list *values, struct error *err)
{
    char separator = setting->type == SETTING_HOSTS ? ',' : '\0';
    if (value[0] == '\0')
        return setting_check(setting, value, err);
    for (struct slice rest = slice_of(value), part; slice_split(&rest, separator, &part);) {
        char *item = arena_text(arena, separator ? slice_trim(part) : part);
        if (!setting_check(setting, item, err))
            return false;
        if (values->count > 0 && !setting_is_list(setting))
            return fail_with(err, ERR_USAGE, "That setting takes one value.", "%s is set twice",
                             setting->key);
        ARENA_PUSH(arena, values->items, values->count, item);
    }
    return true;
}

static const struct setting *find_or_fail(const char *key, struct error *err)
{
    const struct setting *setting = setting_find(key);
    if (setting == NULL)
        error_format(err, ERR_USAGE, "There is no such setting. List them with: airlock config",
                     "%s is not a setting", key);
    return setting;
}

static const char *full_key(struct arena *arena, const char *section, const char *name)
{
    return arena_printf(arena, "%s%s%s", section, section[0] ? "." : "", name);
}

static int load_value(void *context, const char *section, const char *name, const char *value)
{
    struct reader *reader = context;
    struct error err;
    const struct setting *setting = find_or_fail(full_key(reader->arena, section, name), &err);
    bool ok = setting != NULL;
    if (ok && setting->type == SETTING_SECRET)
        ok = fail_with(&err, ERR_USAGE, "", "keys are not kept here; use: airlock config set %s -",
                       setting->key);
    ok = ok && add_value(reader->arena, setting, value,
                         &reader->settings->values[setting - setting_table], &err);
    if (!ok && reader->problem_line == 0) {
        reader->problem = err;
        reader->problem_line = reader->number;
    }
    return ok;
}

static bool read_if_present(const char *path, struct buf *out, struct error *err)
{
    return file_read(path, MIB, out, err) || err->code == ERR_NOT_FOUND;
}

bool settings_load(struct settings *out, struct arena *arena, struct error *err)
{
    const char *path = path_in(PLACE_CONFIG, FILE_NAME);
    struct buf text = { 0 };
    out->values = arena_alloc(arena, setting_count * sizeof *out->values);
    bool ok = read_if_present(path, &text, err);
    struct reader reader = { .rest = buf_slice(&text), .arena = arena, .settings = out };
    int bad_line = ok ? parse(&reader, next_line, load_value) : 0;
    if (bad_line != 0)
        ok = fail_with(
            err, ERR_SETTINGS, "The settings file has a mistake. Correct that line, or remove it.",
            "%s, line %d: %s", path, bad_line,
            bad_line == reader.problem_line ? reader.problem.detail
                                            : "expected [section] or name = value, saved as UTF-8");
    buf_free(&text);
    return ok;
}

static const char *secret_path(const char *key)
{
    char *name = xasprintf("secrets/%s", key);
    const char *path = path_in(PLACE_STATE, name);
    free(name);
    return path;
}

bool settings_secret(const char *key, struct buf *out, struct error *err)
{
    return read_if_present(secret_path(key), out, err);
}

struct editor {
    struct reader reader; /* first, so that one context serves both */
    const char *key;
    struct string_list values;
    struct buf out;
    size_t line_start;  /* of the line that inih has now, in `out` */
    size_t section_end; /* where a new key of this section would go; 0 if it has none yet */
    bool written;
};

static void write_values(struct buf *out, const char *name, struct string_list values)
{
    for (size_t i = 0; i < values.count; i++)
        buf_printf(out, "%s = %s\n", name, values.items[i]);
}

static char *copy_line(char *out, int size, void *context)
{
    struct editor *editor = context;
    if (next_line(out, size, &editor->reader) == NULL)
        return NULL;
    editor->line_start = editor->out.len;
    buf_append(&editor->out, editor->reader.line);
    buf_putc(&editor->out, '\n');
    return out;
}

static int edit_value(void *context, const char *section, const char *name, const char *value)
{
    (void)value;
    struct editor *editor = context;
    if (strcmp(full_key(editor->reader.arena, section, name), editor->key) == 0) {
        buf_truncate(&editor->out, editor->line_start);
        if (!editor->written)
            write_values(&editor->out, name, editor->values);
        editor->written = true;
    } else if (section[0] != '\0' &&
               slice_starts(slice_of(editor->key), full_key(editor->reader.arena, section, ""))) {
        editor->section_end = editor->out.len;
    }
    return 1;
}

static void add_key(struct editor *editor)
{
    const char *name = strchr(editor->key, '.') + 1;
    size_t at = editor->section_end ? editor->section_end : editor->out.len;
    struct slice old = buf_slice(&editor->out);
    struct buf out = { 0 };
    buf_append(&out, (struct slice){ old.ptr, at });
    if (editor->section_end == 0)
        buf_printf(&out, "\n[%.*s]\n", (int)(name - 1 - editor->key), editor->key);
    write_values(&out, name, editor->values);
    buf_append(&out, slice_skip(old, at));
    buf_free(&editor->out);
    editor->out = out;
}

static bool edit_file(struct arena *arena, const char *key, struct string_list values,
                      struct error *err)
{
    const char *path = path_in(PLACE_CONFIG, FILE_NAME);
    if (!folder_make(path_in(PLACE_CONFIG, ""), err))
        return false;
    int lock = open(path_in(PLACE_CONFIG, ""), O_RDONLY | O_CLOEXEC);
    struct buf text = { 0 };
    bool ok = (lock >= 0 && flock(lock, LOCK_EX) == 0) ||
              fail_errno(err, ERR_SETTINGS, "The settings are out of reach. Check this.", path);
    ok = ok && read_if_present(path, &text, err);
    if (text.len == 0)
        buf_puts(&text, "# Airlock's settings. `airlock config` lists and explains them.\n");
    struct editor editor = { { .rest = buf_slice(&text), .arena = arena }, .key = key };
    editor.values = values;
    parse(&editor.reader, copy_line, edit_value); /* a bad line stays, for the person to mend */
    if (!editor.written && values.count > 0)
        add_key(&editor);
    ok = ok && file_replace(path, buf_slice(&editor.out), err);
    buf_free(&editor.out);
    buf_free(&text);
    fd_close(&lock);
    return ok;
}

bool settings_store(const char *key, struct string_list values, struct error *err)
{
    struct arena arena = { 0 };
    struct string_list checked = { 0 };
    const struct setting *setting = find_or_fail(key, err);
    bool ok = setting != NULL;
    for (size_t i = 0; ok && i < values.count; i++)
        ok = add_value(&arena, setting, values.items[i], &checked, err);
    if (ok && setting->type == SETTING_SECRET)
        ok = folder_make(path_in(PLACE_STATE, "secrets"), err) &&
             file_replace(secret_path(key), slice_of(checked.count ? checked.items[0] : ""), err);
    else if (ok)
        ok = edit_file(&arena, key, checked, err);
    arena_free(&arena);
    return ok;
}

bool settings_store_one(const char *key, const char *value, struct error *err)
{
    return settings_store(key, (struct string_list){ &value, 1 }, err);
}
