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
#include "base/settings_spelling.h"

#define FILE_NAME "airlock.conf"
#define HEADING "# Airlock's settings. `airlock config` lists and explains them.\n"
enum { LINE_MAX_BYTES = 10000 };

/* inih asks for one line at a time, so its callbacks know which line they are on. */
struct lines {
    struct slice rest;
    struct slice current;
    int number;
};

/* inih would read such a line only in part, and say nothing. NULL for any other line. */
static const char *line_problem(struct slice line)
{
    if (line.len > LINE_MAX_BYTES)
        return "a line may have at most 10,000 bytes";
    line = slice_trim(line);
    const char *bracket = memchr(line.ptr, ']', line.len);
    if (!slice_starts(line, "[") || bracket == NULL)
        return NULL;
    struct slice after = slice_trim(slice_skip(line, (size_t)(bracket - line.ptr) + 1));
    if (slice_starts(after, "#") || slice_starts(after, ";"))
        return NULL;
    if (memchr(after.ptr, '=', after.len) != NULL)
        return "a [section] needs a line of its own";
    return NULL;
}

/* Copies the next line to inih's buffer. False at the end of the file. */
static bool give_line(struct lines *lines, char *out, int size)
{
    if (!slice_line(&lines->rest, &lines->current))
        return false;
    lines->number++;
    snprintf(out, (size_t)size, "%.*s", (int)lines->current.len, lines->current.ptr);
    return true;
}

/* The number of the first bad line, or 0. */
static int parse(ini_reader read_line, ini_handler take_value, void *context)
{
    ini_allow_multiline = false;
    ini_allow_inline_comments = false; /* it would cut a folder's name: see settings_spelling.c */
    ini_max_line = LINE_MAX_BYTES + 3; /* it wants room for a line end */
    return ini_parse_stream(read_line, context, take_value, context);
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
    if (section[0] == '\0')
        return name;
    return arena_printf(arena, "%s.%s", section, name);
}

static bool read_if_present(const char *path, struct buf *out, struct error *err)
{
    if (file_read(path, MIB, out, err))
        return true;
    return err->code == ERR_NOT_FOUND;
}

static bool read_settings_file(struct buf *text, struct error *err)
{
    const char *path = path_in(PLACE_CONFIG, FILE_NAME);
    if (!read_if_present(path, text, err))
        return false;

    struct slice rest = buf_slice(text);
    struct slice line;
    for (int number = 1; slice_line(&rest, &line); number++)
        if (memchr(line.ptr, '\0', line.len) != NULL)
            return fail_with(err, ERR_SETTINGS,
                             "The settings file was saved as UTF-16, or is damaged. Open it in an "
                             "editor, and save it as UTF-8.",
                             "%s, line %d: a NUL byte", path, number);
    return true;
}

/* Loading */

struct loader {
    struct lines lines;
    struct arena *arena;
    struct settings *settings;
    int problem_line; /* the first that we refused, or 0 */
    const char *problem;
};

static void note_problem(struct loader *loader, const char *problem)
{
    if (loader->problem_line != 0)
        return;
    loader->problem_line = loader->lines.number;
    loader->problem = arena_strdup(loader->arena, problem);
}

static char *load_line(char *out, int size, void *context)
{
    struct loader *loader = context;
    if (!give_line(&loader->lines, out, size))
        return NULL;
    const char *problem = line_problem(loader->lines.current);
    if (problem != NULL)
        note_problem(loader, problem);
    return out;
}

/* A line that was copied from a web page may have no-break spaces after its "=". */
static const char *skip_spaces(const char *text)
{
    static const char no_break_space[] = "\xC2\xA0";
    while (strncmp(text, no_break_space, strlen(no_break_space)) == 0) {
        text += strlen(no_break_space);
        text += strspn(text, " \t");
    }
    return text;
}

static bool add_setting(struct loader *loader, const char *key, const char *text, struct error *err)
{
    const struct setting *setting = find_or_fail(key, err);
    if (setting == NULL)
        return false;
    if (setting->type == SETTING_SECRET)
        return fail_with(err, ERR_USAGE, "", "keys are not kept here; use: airlock config set %s -",
                         key);
    struct spelled spelled = spelling_read(setting, skip_spaces(text), loader->arena);
    struct string_list *values = &loader->settings->values[setting - setting_table];
    return setting_add(setting, spelled.value, values, loader->arena, err);
}

static int load_value(void *context, const char *section, const char *name, const char *text)
{
    struct loader *loader = context;
    struct error err;
    if (!add_setting(loader, full_key(loader->arena, section, name), text, &err))
        note_problem(loader, err.detail);
    return 1;
}

static bool load_text(struct settings *out, struct slice text, struct arena *arena,
                      struct error *err)
{
    struct loader loader = { .lines.rest = text, .arena = arena, .settings = out };
    int bad_line = parse(load_line, load_value, &loader);
    const char *problem = "expected [section] or name = value, saved as UTF-8";
    if (bad_line == 0 && loader.problem_line == 0)
        return true;
    if (loader.problem_line != 0 && (bad_line == 0 || loader.problem_line <= bad_line)) {
        bad_line = loader.problem_line;
        problem = loader.problem;
    }
    return fail_with(err, ERR_SETTINGS,
                     "The settings file has a mistake. Correct that line, or remove it.",
                     "%s, line %d: %s", path_in(PLACE_CONFIG, FILE_NAME), bad_line, problem);
}

bool settings_load(struct settings *out, struct arena *arena, struct error *err)
{
    struct buf text = { 0 };
    out->values = arena_alloc(arena, setting_count * sizeof *out->values);
    bool ok = read_settings_file(&text, err);
    if (ok)
        ok = load_text(out, buf_slice(&text), arena, err);
    buf_free(&text);
    return ok;
}

/* Secrets */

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

static bool store_secret(const char *key, struct string_list values, struct error *err)
{
    const char *secret = values.count > 0 ? values.items[0] : "";
    if (!folder_make(path_in(PLACE_STATE, "secrets"), err))
        return false;
    return file_replace(secret_path(key), slice_of(secret), err);
}

/* Storing: the file is copied line by line, and only the lines of one setting change. */

struct editor {
    struct lines lines;
    struct arena *arena;
    const struct setting *setting;
    struct string_list values;
    struct buf out;
    size_t line_start;  /* of the line that inih has now, in `out` */
    size_t section_end; /* where a new key of this section would go; 0 if it has none yet */
    bool written;
};

static void write_values(const struct editor *editor, const char *name, struct buf *out)
{
    for (size_t i = 0; i < editor->values.count; i++) {
        buf_printf(out, "%s = ", name);
        spelling_write(editor->setting, editor->values.items[i], out);
        buf_putc(out, '\n');
    }
}

static char *copy_line(char *out, int size, void *context)
{
    struct editor *editor = context;
    if (!give_line(&editor->lines, out, size))
        return NULL;
    editor->line_start = editor->out.len;
    buf_append(&editor->out, editor->lines.current);
    buf_putc(&editor->out, '\n');
    return out;
}

/* The new values take the place of the first old one. A note moves to a line of its own. */
static void replace_line(struct editor *editor, const char *name, const char *old_text)
{
    struct spelled old = spelling_read(editor->setting, old_text, editor->arena);
    buf_truncate(&editor->out, editor->line_start);
    if (old.note[0] != '\0')
        buf_printf(&editor->out, "%s\n", old.note);
    if (!editor->written)
        write_values(editor, name, &editor->out);
    editor->written = true;
}

static int edit_value(void *context, const char *section, const char *name, const char *text)
{
    struct editor *editor = context;
    const char *key = editor->setting->key;
    const char *section_prefix = arena_printf(editor->arena, "%s.", section);
    if (strcmp(full_key(editor->arena, section, name), key) == 0)
        replace_line(editor, name, text);
    else if (slice_starts(slice_of(key), section_prefix))
        editor->section_end = editor->out.len;
    return 1;
}

/* For a setting that the file does not have yet. */
static void add_key(struct editor *editor)
{
    const char *key = editor->setting->key;
    const char *dot = strchr(key, '.');
    struct slice old = buf_slice(&editor->out);
    struct buf out = { 0 };
    if (editor->section_end == 0) {
        buf_append(&out, old);
        buf_printf(&out, "\n[%.*s]\n", (int)(dot - key), key);
        write_values(editor, dot + 1, &out);
    } else {
        buf_append(&out, (struct slice){ old.ptr, editor->section_end });
        write_values(editor, dot + 1, &out);
        buf_append(&out, slice_skip(old, editor->section_end));
    }
    buf_free(&editor->out);
    editor->out = out;
}

static bool rewrite_file(struct editor *editor, struct error *err)
{
    struct buf text = { 0 };
    bool ok = read_settings_file(&text, err);
    if (ok) {
        editor->lines.rest = text.len > 0 ? buf_slice(&text) : slice_of(HEADING);
        parse(copy_line, edit_value, editor); /* a bad line stays, for the person to mend */
        if (!editor->written && editor->values.count > 0)
            add_key(editor);
        ok = file_replace(path_in(PLACE_CONFIG, FILE_NAME), buf_slice(&editor->out), err);
    }
    buf_free(&editor->out);
    buf_free(&text);
    return ok;
}

/* The lock is on the folder, because the file is replaced. */
static bool rewrite_under_lock(struct editor *editor, struct error *err)
{
    if (!folder_make(path_in(PLACE_CONFIG, ""), err))
        return false;
    bool ok;
    int lock = open(path_in(PLACE_CONFIG, ""), O_RDONLY | O_CLOEXEC);
    if (lock >= 0 && flock(lock, LOCK_EX) == 0)
        ok = rewrite_file(editor, err);
    else
        ok = fail_errno(err, ERR_SETTINGS, "The settings are out of reach. Check this.",
                        path_in(PLACE_CONFIG, FILE_NAME));
    fd_close(&lock);
    return ok;
}

static bool check_and_store(const char *key, struct string_list values, struct arena *arena,
                            struct error *err)
{
    const struct setting *setting = find_or_fail(key, err);
    if (setting == NULL)
        return false;
    struct string_list checked = { 0 };
    for (size_t i = 0; i < values.count; i++)
        if (!setting_add(setting, values.items[i], &checked, arena, err))
            return false;
    if (setting->type == SETTING_SECRET)
        return store_secret(key, checked, err);
    struct editor editor = { .arena = arena, .setting = setting, .values = checked };
    return rewrite_under_lock(&editor, err);
}

bool settings_store(const char *key, struct string_list values, struct error *err)
{
    struct arena arena = { 0 };
    bool ok = check_and_store(key, values, &arena, err);
    arena_free(&arena);
    return ok;
}

bool settings_store_one(const char *key, const char *value, struct error *err)
{
    return settings_store(key, (struct string_list){ &value, 1 }, err);
}
