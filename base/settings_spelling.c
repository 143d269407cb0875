/* A # or ; may start a note, or be part of a value: a folder "Flat #2", a command, a password.
 * Format version 1 stored such values bare, and they must still read whole. So what counts as a
 * note depends on what the setting can hold, and new values that could be mistaken get quotes. */
#include "base/settings_spelling.h"

#include <ctype.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t"

static const struct quotes {
    const char *open;
    const char *close;
} quote_pairs[] = { { "\"", "\"" }, { "'", "'" }, { "“", "”" } };

static bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static bool is_note_sign(char byte)
{
    return byte == '#' || byte == ';';
}

/* Whether a word that starts with # or ; begins at `at`. Nothing else can start a note. */
static bool has_sign_at(const char *text, size_t at)
{
    if (!is_note_sign(text[at]))
        return false;
    return at == 0 || is_blank(text[at - 1]);
}

static bool is_word_alone(const char *sign)
{
    return sign[1] == '\0' || is_blank(sign[1]);
}

/* As in `value  # note`: a sign on its own, after a tab or two spaces. Nobody names a thing so. */
static bool is_set_apart(const char *text, size_t at)
{
    if (!is_blank(text[at + 1]))
        return false;
    if (at == 0 || text[at - 1] == '\t')
        return true;
    return at >= 2 && is_blank(text[at - 2]);
}

static bool is_plain_note(const char *text, size_t at)
{
    return text[at] == '#' && has_sign_at(text, at) && is_set_apart(text, at);
}

static const char *text_before(const char *text, size_t at, struct arena *arena)
{
    return arena_text(arena, slice_trim((struct slice){ text, at }));
}

static bool exists(const char *path)
{
    struct stat info;
    return stat(path, &info) == 0;
}

/* The disk settles it. In doubt the path stays whole, since a shorter one could name a folder that
 * the person never meant to share. */
static bool ends_path(const char *text, size_t at, struct arena *arena)
{
    if (exists(text))
        return false;
    if (is_set_apart(text, at))
        return true;
    const char *after = text + at + 1;
    char next = after[strspn(after, BLANKS)];
    if (!is_word_alone(text + at) || isdigit((unsigned char)next)) /* "Flat #2", "Flat # 2" */
        return false;
    return exists(text_before(text, at, arena));
}

static bool starts_note(const struct setting *setting, const char *text, size_t at,
                        struct arena *arena)
{
    if (!has_sign_at(text, at))
        return false;
    if (setting_is_path(setting))
        return ends_path(text, at, arena);
    if (setting->is_command || setting->type == SETTING_PAIRS) /* these may hold anything */
        return is_plain_note(text, at);
    if (setting->type != SETTING_TEXT) /* no other value has a word that starts with a sign */
        return true;
    if (at == 0)
        return is_word_alone(text);
    return !isdigit((unsigned char)text[at + 1]);
}

/* Takes a quoted text off `rest`. Within it, the closing quote stands for itself when doubled. */
static bool take_quoted(const struct quotes *quotes, struct slice *rest, struct buf *inside)
{
    size_t close_len = strlen(quotes->close);
    if (!slice_starts(*rest, quotes->open))
        return false;
    *rest = slice_skip(*rest, strlen(quotes->open));
    while (rest->len > 0) {
        size_t taken = 1;
        if (slice_starts(*rest, quotes->close)) {
            *rest = slice_skip(*rest, close_len);
            if (!slice_starts(*rest, quotes->close))
                return true;
            taken = close_len;
        }
        buf_append(inside, (struct slice){ rest->ptr, taken });
        *rest = slice_skip(*rest, taken);
    }
    return false;
}

static bool reads_whole(const struct setting *setting, const char *bare_value)
{
    struct arena arena = { 0 };
    struct spelled read = spelling_read(setting, bare_value, &arena);
    bool same = strcmp(read.value, bare_value) == 0;
    arena_free(&arena);
    return same;
}

/* False unless the quotes enclose all of the text but a note. */
static bool read_quoted(const struct setting *setting, const struct quotes *quotes,
                        const char *text, struct spelled *out, struct arena *arena)
{
    struct slice rest = slice_of(text);
    struct buf inside = { 0 };
    bool closed = take_quoted(quotes, &rest, &inside);
    out->value = arena_take(arena, &inside);
    out->note = arena_text(arena, slice_trim(rest));
    if (!closed)
        return false;
    if (out->note[0] != '\0' && !is_note_sign(out->note[0]))
        return false;
    /* A command's quotes are its own, as in "/my programs/agent", unless we had to add them. */
    if (setting->is_command)
        return out->note[0] == '\0' && !reads_whole(setting, out->value);
    return true;
}

struct spelled spelling_read(const struct setting *setting, const char *text, struct arena *arena)
{
    struct spelled quoted;
    for (size_t i = 0; i < COUNT(quote_pairs); i++)
        if (read_quoted(setting, &quote_pairs[i], text, &quoted, arena))
            return quoted;
    for (size_t at = 0; text[at] != '\0'; at++)
        if (starts_note(setting, text, at, arena))
            return (struct spelled){ text_before(text, at, arena), arena_strdup(arena, text + at) };
    return (struct spelled){ arena_strdup(arena, text), "" };
}

static bool needs_quotes(const struct setting *setting, const char *value)
{
    if (setting_is_path(setting)) /* it must read the same whatever is on the disk later */
        return strpbrk(value, "#;") != NULL;
    return !reads_whole(setting, value);
}

void spelling_write(const struct setting *setting, const char *value, struct buf *out)
{
    if (!needs_quotes(setting, value)) {
        buf_puts(out, value);
        return;
    }
    buf_putc(out, '"');
    for (const char *at = value; *at != '\0'; at++) {
        if (*at == '"')
            buf_putc(out, '"');
        buf_putc(out, *at);
    }
    buf_putc(out, '"');
}
