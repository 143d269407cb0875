#include "agents/inside/reader/cells.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/number_format.h"
#include "base/utf8.h"

enum { DIGITS_SHOWN = 15, MINUS_SIGN = 0x2212 };

void cells_sheet_heading(struct buf *out, const char *name, bool invisible)
{
    lines_break(out, 2);
    buf_puts(out, "# Sheet: ");
    lines_flow(out, slice_of(name));
    buf_puts(out, invisible ? " (hidden)\n\n" : "\n\n");
}

/* Spreadsheets show 15 digits, so 0.1 + 0.2 is 0.3. */
void cells_general(struct buf *out, double value)
{
    if (value == 0) {
        buf_putc(out, '0');
    } else if (fabs(value) >= 1e-4 || fabs(value) < 1e-9) {
        buf_printf(out, "%.*G", DIGITS_SHOWN, value);
    } else { /* where printf would turn to an exponent sooner than a sheet does */
        buf_printf(out, "%.*f", DIGITS_SHOWN, value);
        while (out->ptr[out->len - 1] == '0')
            buf_truncate(out, out->len - 1);
    }
}

void cells_number(struct buf *out, double value, const char *code)
{
    struct arena arena = { 0 };
    number_format_number(out, number_format_parse(code, &arena), value,
                         (struct format_options){ 0 });
    arena_free(&arena);
}

static bool has_any(const char *text, const char *bytes)
{
    return strpbrk(text, bytes) != NULL;
}

/* A minus, brackets, a word such as "DR", or the triangles of Japanese accounts. */
static bool tells_of_a_loss(const char *shown)
{
    if (has_any(shown, "-(<") || strstr(shown, "▲") != NULL || strstr(shown, "△") != NULL)
        return true;
    char *lower = g_ascii_strdown(shown, -1);
    char **words = g_strsplit_set(lower, " .0123456789", -1);
    bool told = false;
    for (size_t i = 0; words[i] != NULL; i++)
        told |= word_in(slice_of(words[i]), "dr cr db s h debit credit");
    g_strfreev(words);
    g_free(lower);
    return told;
}

void cells_signed(struct buf *out, double value, struct slice shown)
{
    struct buf plain = { 0 };
    while (shown.len > 0) {
        int32_t point = utf8_next(&shown);
        if (point == MINUS_SIGN)
            point = '-';
        if (point > 0 && g_unichar_isspace((gunichar)point))
            point = ' ';
        if (point > 0 && (point != ' ' || !slice_ends(buf_slice(&plain), " ")))
            utf8_put(&plain, point);
    }
    /* Gnumeric puts a 0 after an accountant's dash. */
    if (value == 0 && slice_ends(buf_slice(&plain), "- 0"))
        buf_truncate(&plain, plain.len - strlen(" 0"));
    const char *text = buf_text(&plain);
    char *dash = strchr(text, '-');
    if (value == 0 && dash != NULL && strchr(dash + 1, '-') == NULL && !has_any(text, "0123456789"))
        *dash = '0';
    if (value < 0 && has_any(text, "123456789") && !tells_of_a_loss(text))
        buf_putc(out, '-');
    buf_append(out, slice_trim(buf_slice(&plain)));
    buf_free(&plain);
}

static bool is_separator(int32_t point)
{
    return point == '.' || point == ',' || point == '\'' || point == U'’' || point == ' ' ||
           point == U'\u00A0' || point == U'\u202F';
}

/* The digits of "1.200,50", and how many follow its last mark. False if it is no single number. */
static bool split_figure(struct slice figure, struct buf *digits, size_t *after_last_mark)
{
    size_t marks = 0;
    size_t group = 0;
    while (figure.len > 0) {
        int32_t point = utf8_next(&figure);
        if (point >= '0' && point <= '9') {
            buf_putc(digits, (char)point);
            group++;
            continue;
        }
        if (!is_separator(point) || (marks > 0 && group != 2 && group != 3))
            return false;
        marks++;
        group = 0;
    }
    *after_last_mark = 0;
    if (marks > 0)
        *after_last_mark = group;
    return true;
}

static bool rounds_to(double value, const struct buf *digits, size_t decimals)
{
    double scaled = fabs(value) * pow(10, (double)decimals);
    return fabs(scaled - g_ascii_strtod(buf_text(digits), NULL)) <= 0.5001 + scaled * 1e-14;
}

/* Gnumeric rounds in binary, where 2.675 lies below the half. Excel and Calc show 2.68. */
static bool rounds_a_half_down(double value, const struct buf *digits, size_t decimals)
{
    double scaled = fabs(value) * pow(10, (double)decimals);
    double lost = scaled - g_ascii_strtod(buf_text(digits), NULL);
    return scaled < 1e12 && lost >= 0.5 - scaled * 1e-15;
}

/* The value tells whether the last mark is the decimal one. */
static void put_figure(struct buf *out, double value, struct slice figure)
{
    struct buf digits = { 0 };
    size_t last = 0;
    bool single = split_figure(figure, &digits, &last);
    bool has_decimals = single && rounds_to(value, &digits, last);
    if (has_decimals && rounds_a_half_down(value, &digits, last)) {
        double next = g_ascii_strtod(buf_text(&digits), NULL) + 1;
        buf_printf(out, "%.*f", (int)last, next / pow(10, (double)last));
    } else if (has_decimals) {
        buf_append(out, (struct slice){ buf_text(&digits), digits.len - last });
        if (last > 0)
            buf_printf(out, ".%s", buf_text(&digits) + digits.len - last);
    } else if (single && last == 3 && rounds_to(value, &digits, 0)) {
        buf_append(out, buf_slice(&digits));
    } else {
        buf_append(out, figure);
    }
    buf_free(&digits);
}

/* From the first digit to the last that is joined to it, so that "5 m2" gives "5". */
static struct slice figure_in(struct slice shown)
{
    while (shown.len > 0 && !g_ascii_isdigit(shown.ptr[0]))
        shown = slice_skip(shown, 1);
    struct slice figure = { shown.ptr, 0 };
    while (shown.len > 0) {
        int32_t point = utf8_next(&shown);
        if (point >= '0' && point <= '9')
            figure.len = (size_t)(shown.ptr - figure.ptr);
        else if (!is_separator(point))
            break;
    }
    return figure;
}

void cells_number_as_shown(struct buf *out, double value, struct slice shown)
{
    shown = slice_trim(shown);
    if (shown.len == 0 || slice_starts(shown, "##")) { /* the latter, in too narrow a column */
        if (value != 0 || shown.len > 0)
            cells_general(out, value);
        return;
    }
    struct slice figure = figure_in(shown);
    if (figure.len == 0) { /* a dash for zero, or a word such as "free" */
        cells_signed(out, value, shown);
        return;
    }
    size_t start = (size_t)(figure.ptr - shown.ptr);
    double size = fabs(value);
    if (memchr(shown.ptr, '%', shown.len) != NULL)
        size *= 100;
    struct buf text = { 0 };
    buf_append(&text, (struct slice){ shown.ptr, start });
    size_t before = text.len;
    put_figure(&text, size, figure);
    const char *written = buf_text(&text) + before;
    bool too_exact = text.len - before > DIGITS_SHOWN + 2 && strchr(written, '.') != NULL;
    if (too_exact && fabs(g_ascii_strtod(written, NULL) - size) <= size * 1e-14) {
        buf_truncate(&text, before);
        cells_general(&text, size);
    }
    buf_append(&text, slice_skip(shown, start + figure.len));
    cells_signed(out, value, buf_slice(&text));
    buf_free(&text);
}

struct date_shown {
    size_t numbers, words, colons;
};

/* Counts the numbers and words that stand before any time of day. */
static struct date_shown parts_of(struct slice shown)
{
    struct date_shown parts = { 0 };
    bool in_number = false;
    bool in_word = false;
    while (shown.len > 0) {
        int32_t point = utf8_next(&shown);
        bool digit = point >= '0' && point <= '9';
        bool letter = point > 0 && g_unichar_isalpha((gunichar)point);
        if (point == ':' && parts.colons == 0 && in_number)
            parts.numbers--; /* that was the hour */
        if (point == ':')
            parts.colons++;
        if (parts.colons == 0 && digit && !in_number)
            parts.numbers++;
        if (parts.colons == 0 && letter && !in_word)
            parts.words++;
        in_number = digit;
        in_word = letter;
    }
    return parts;
}

static bool shows_the_year(const char *iso, struct slice shown)
{
    return memmem(shown.ptr, shown.len, iso, strlen("2027")) != NULL;
}

void cells_date_as_shown(struct buf *out, const char *iso, struct slice shown, bool for_draft)
{
    enum { DATE = sizeof "2027-03-14" - 1, TO_MINUTES = 5, TO_SECONDS = 8 };
    struct date_shown parts = parts_of(shown);
    size_t count = parts.numbers + parts.words;
    bool whole = parts.numbers >= 2 && count >= 3;
    /* Sums need the year of "14 Mar", but a draft must not add to what is seen. */
    if (count == 2 && !for_draft && strlen(iso) >= DATE)
        whole = !shows_the_year(iso, shown);
    if (shown.len > 0 && (!whole || strlen(iso) < DATE)) {
        buf_append(out, shown);
        return;
    }
    buf_printf(out, "%.*s", DATE, iso);
    const char *time = "00:00:00";
    if (strlen(iso) > DATE && iso[DATE] == 'T')
        time = iso + DATE + 1;
    if (parts.colons > 1 || (shown.len == 0 && !slice_starts(slice_of(time), "00:00:00")))
        buf_printf(out, " %.*s", TO_SECONDS, time);
    else if (parts.colons == 1)
        buf_printf(out, " %.*s", TO_MINUTES, time);
}

void cells_iso_date(struct buf *out, const char *iso)
{
    cells_date_as_shown(out, iso, slice_of(""), false);
}

static void put_column(struct buf *out, size_t column)
{
    if (column >= 26)
        put_column(out, column / 26 - 1);
    buf_putc(out, (char)('A' + column % 26));
}

void cells_note(struct buf *line, const char *label, size_t row, size_t column, struct slice text)
{
    if (slice_trim(text).len == 0)
        return;
    buf_printf(line, "[%s ", label);
    put_column(line, column);
    buf_printf(line, "%zu: ", row + 1);
    /* As a row's one cell, it stays on one line and its bars part no columns. */
    row_add(&(struct row){ .out = line }, text);
    buf_puts(line, "] ");
}
