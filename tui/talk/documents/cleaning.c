#include "tui/talk/documents/cleaning.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/kit/escape.h"

enum { NON_JOINER = 0x200C };

static bool is_blank(int32_t point)
{
    static const int32_t others[] = { 0xA0,   0x1680, 0x202F, 0x205F, 0x2800,
                                      0x3000, 0x3164, 0xFFA0, 0xFFFC, 0x1D159 };
    for (size_t i = 0; i < COUNT(others); i++)
        if (point == others[i])
            return true;
    return point >= 0x2000 && point <= 0x200A;
}

static bool is_for_private_use(int32_t point)
{
    return (point >= 0xE000 && point <= 0xF8FF) || point >= 0xF0000;
}

/* The Arabic script and those of India, in which the non-joiner changes how a word looks. */
static bool can_join(int32_t point)
{
    return point >= 0x620 && point <= 0xDFF;
}

static bool is_kept(int32_t before, int32_t point, struct slice rest)
{
    if (point == '\n' || point == '\t')
        return true;
    if (point == NON_JOINER)
        return can_join(before) && rest.len > 0 && can_join(utf8_next(&rest));
    return point >= 0 && !has_no_shape(point) && !is_for_private_use(point);
}

const char *clean_characters(const char *untrusted_text, struct arena *arena)
{
    struct buf text = { 0 };
    struct slice rest = slice_of(untrusted_text);
    int32_t before = 0;
    while (rest.len > 0) {
        int32_t point = utf8_next(&rest);
        if (is_blank(point))
            point = ' ';
        if (is_kept(before, point, rest))
            utf8_put(&text, point);
        before = point;
    }
    return arena_take(arena, &text);
}

/* Each gap between words becomes a space, a line feed or one blank line. */
static const char *with_plain_gaps(const char *text, bool one_line, struct arena *arena)
{
    static const char blanks[] = " \t\n";
    static const char *const gaps[] = { " ", "\n", "\n\n" };
    struct buf plain = { 0 };
    text += strspn(text, blanks);
    while (*text != '\0') {
        size_t word = strcspn(text, blanks);
        buf_append(&plain, (struct slice){ text, word });
        text += word;
        size_t feeds = 0;
        for (size_t left = strspn(text, blanks); left > 0; left--, text++)
            if (*text == '\n' && !one_line && feeds < 2)
                feeds++;
        if (*text != '\0')
            buf_puts(&plain, gaps[feeds]);
    }
    return arena_take(arena, &plain);
}

static const char *after_any(const char *text, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strncmp(text, starts[i], strlen(starts[i])) == 0)
            return text + strlen(starts[i]);
    return text;
}

/* -12.50, -£12.50 and +3%, which a spreadsheet must still be able to add up. */
static bool is_signed_number(const char *text)
{
    static const char *const units[] = { "£", "$", "€", "¥", "%", " €", " %" };
    if (text[0] != '-' && text[0] != '+')
        return false;
    text = after_any(text + 1, units, COUNT(units));
    text += strspn(text, "0123456789.,");
    return after_any(text, units, COUNT(units))[0] == '\0';
}

static bool starts_formula(const char *text)
{
    static const char *const signs[] = { "=", "+", "-", "@", "＝", "＋", "－", "＠" };
    text += strspn(text, " \"");
    return after_any(text, signs, COUNT(signs)) != text && !is_signed_number(text);
}

/* Where the decimal mark is a comma, a spreadsheet starts a new cell at each semicolon, even in
 * quotes. A first cell of "sep=x" makes it do so at each x. An apostrophe makes a cell text. */
static const char *without_formulas(const char *cell, struct arena *arena)
{
    struct buf text = { 0 };
    if (strncasecmp(cell, "sep=", strlen("sep=")) == 0)
        buf_putc(&text, '\'');
    for (const char *at = cell; *at != '\0'; at++) {
        bool may_start_cell = at == cell || at[-1] == ';';
        if (may_start_cell && starts_formula(at))
            buf_putc(&text, '\'');
        buf_putc(&text, *at);
    }
    return arena_take(arena, &text);
}

/* A mail program would decode =?utf-8?b?...?= into words that nobody was shown. */
static const char *without_encoded_words(const char *subject, struct arena *arena)
{
    struct buf text = { 0 };
    for (const char *at = subject; *at != '\0'; at++) {
        buf_putc(&text, *at);
        if (at[0] == '=' && at[1] == '?')
            buf_putc(&text, ' ');
    }
    return arena_take(arena, &text);
}

static bool starts_markup(const char *at)
{
    bool letter_follows = isascii((unsigned char)at[1]) && isalpha((unsigned char)at[1]);
    if (at[0] == '<')
        return letter_follows || (at[1] != '\0' && strchr("/!?", at[1]) != NULL);
    if (at[0] != '&')
        return false;
    size_t len = 1;
    while (isalnum((unsigned char)at[len]))
        len++;
    return at[1] == '#' || (letter_follows && at[len] == ';');
}

/* Some calendars show an event's text as HTML. With a space, a tag or an entity is only text. */
static const char *without_html(const char *field, struct arena *arena)
{
    struct buf text = { 0 };
    for (const char *at = field; *at != '\0'; at++) {
        buf_putc(&text, *at);
        if (starts_markup(at))
            buf_putc(&text, ' ');
    }
    return arena_take(arena, &text);
}

const char *clean_field(const char *untrusted_text, enum field_kind kind, struct arena *arena)
{
    bool one_line = kind != FIELD_TEXT && kind != FIELD_EVENT_TEXT;
    const char *text = with_plain_gaps(clean_characters(untrusted_text, arena), one_line, arena);
    switch (kind) {
    case FIELD_SUBJECT:
        return without_encoded_words(text, arena);
    case FIELD_CELL:
        return without_formulas(text, arena);
    case FIELD_EVENT_LINE:
    case FIELD_EVENT_TEXT:
        return without_html(text, arena);
    default:
        return text;
    }
}
