/* From a number format's code to its sections and their parts. */
#include <glib.h>
#include <string.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/number_format.h"
#include "base/utf8.h"

enum { CODE_LETTERS_MAX = 255 };

/* Excel spells out 5 to 8, 42 and 44 with its own currency. Programs that give only the number mean
 * the dollar. */
static const struct {
    long first, last;
    const char *code;
} built_in_formats[] = {
    { 1, 1, "0" },
    { 2, 2, "0.00" },
    { 3, 3, "0" },
    { 4, 4, "0.00" },
    { 5, 6, "$0;($0)" },
    { 7, 8, "$0.00;($0.00)" },
    { 9, 9, "0%" },
    { 10, 10, "0.00%" },
    { 11, 11, "0.00E+00" },
    { 12, 12, "# ?/?" },
    { 13, 13, "# ?\?/??" },
    { 14, 15, "yyyy-mm-dd" },
    { 16, 16, "d-mmm" },
    { 17, 17, "mmm-yy" },
    { 18, 18, "h:mm AM/PM" },
    { 19, 19, "h:mm:ss AM/PM" },
    { 20, 20, "h:mm" },
    { 21, 21, "h:mm:ss" },
    { 22, 22, "yyyy-mm-dd h:mm" },
    { 27, 31, "yyyy-mm-dd" },
    { 32, 32, "h:mm" },
    { 33, 33, "h:mm:ss" },
    { 34, 36, "yyyy-mm-dd" },
    { 37, 38, "0;(0)" },
    { 39, 40, "0.00;(0.00)" },
    { 41, 41, "0;(0)" },
    { 42, 42, "$0;$(0)" },
    { 43, 43, "0.00;(0.00)" },
    { 44, 44, "$0.00;$(0.00)" },
    { 45, 45, "mm:ss" },
    { 46, 46, "[h]:mm:ss" },
    { 47, 47, "mm:ss.0" },
    { 48, 48, "##0.0E+0" },
    { 49, 49, "@" },
    { 50, 58, "yyyy-mm-dd" },
};

/* What is known by its first letters, in any case. */
static const struct {
    const char *start;
    enum format_part_kind kind;
} signs[] = {
    { "General", PART_GENERAL }, { "AM/PM", PART_AM_PM }, { "A/P", PART_AM_PM },
    { "E+", PART_EXPONENT },     { "E-", PART_EXPONENT }, { "0", PART_DIGIT },
    { "#", PART_DIGIT },         { "?", PART_DIGIT },     { ".", PART_POINT },
    { ",", PART_COMMA },         { "%", PART_PERCENT },   { "/", PART_SLASH },
    { "@", PART_TEXT },
};

const char *number_format_built_in(long id)
{
    for (size_t i = 0; i < COUNT(built_in_formats); i++)
        if (id >= built_in_formats[i].first && id <= built_in_formats[i].last)
            return built_in_formats[i].code;
    return "General";
}

static struct slice take(struct slice *rest, size_t len)
{
    struct slice taken = { rest->ptr, len };
    *rest = slice_skip(*rest, len);
    return taken;
}

static struct slice take_character(struct slice *rest)
{
    struct slice after = *rest;
    if (after.len > 0)
        utf8_next(&after);
    return take(rest, rest->len - after.len);
}

static struct slice take_until(struct slice *rest, char end)
{
    struct slice taken = { "", 0 };
    slice_split(rest, end, &taken);
    return taken;
}

static struct format_part literal(struct slice text)
{
    return (struct format_part){ PART_LITERAL, text };
}

/* [$€-407], [<100], [h] or [Red]. */
static struct format_part read_brackets(struct slice inside, struct format_section *section)
{
    if (slice_starts(inside, "$")) {
        inside = slice_skip(inside, 1);
        return literal(take_until(&inside, '-'));
    }
    if (word_in(inside, "h hh m mm s ss"))
        return (struct format_part){ PART_ELAPSED, inside };
    if (word_in(inside, "White Color2"))
        section->white = true;
    size_t len = 0;
    while (len < inside.len && strchr("<=>", inside.ptr[len]) != NULL)
        len++;
    if (len > 0) {
        section->comparison = take(&inside, len);
        section->bound = g_ascii_strtod(inside.ptr, NULL);
    }
    return literal(slice_of(""));
}

static struct format_part take_part(struct slice *rest, struct format_section *section)
{
    for (size_t i = 0; i < COUNT(signs); i++)
        if (starts_in_any_case(*rest, signs[i].start))
            return (struct format_part){ signs[i].kind, take(rest, strlen(signs[i].start)) };
    char first = g_ascii_tolower(rest->ptr[0]);
    if (strchr("ymdhs", first) != NULL) {
        size_t len = 1;
        while (len < rest->len && g_ascii_tolower(rest->ptr[len]) == first)
            len++;
        return (struct format_part){ PART_DATE, take(rest, len) };
    }
    struct slice character = take_character(rest);
    switch (first) {
    case '"':
        return literal(take_until(rest, '"'));
    case '\\':
        return literal(take_character(rest));
    case '_': /* a space as wide as the next character */
        take_character(rest);
        return literal(slice_of(" "));
    case '*': /* the next character fills the cell */
        take_character(rest);
        return literal(slice_of(""));
    case '[':
        return read_brackets(take_until(rest, ']'), section);
    default:
        return literal(character);
    }
}

const struct number_format *number_format_parse(const char *code, struct arena *arena)
{
    if (code[0] == '\0' || utf8_count(slice_of(code)) > CODE_LETTERS_MAX)
        code = "General";
    struct number_format *format = arena_alloc(arena, sizeof *format);
    format->count = 1;
    struct slice rest = slice_of(arena_strdup(arena, code));
    while (rest.len > 0) {
        struct format_section *section = &format->sections[format->count - 1];
        if (rest.ptr[0] == ';' && format->count < SECTIONS_MAX) {
            rest = slice_skip(rest, 1);
            format->count++;
            continue;
        }
        struct format_part part = take_part(&rest, section);
        if (part.text.len > 0)
            ARENA_PUSH(arena, section->parts, section->count, part);
    }
    return format;
}

size_t format_find(const struct format_section *section, enum format_part_kind kind)
{
    size_t at = 0;
    while (at < section->count && section->parts[at].kind != kind)
        at++;
    return at;
}

bool format_has(const struct format_section *section, enum format_part_kind kind)
{
    return format_find(section, kind) < section->count;
}
