#include "agents/inside/reader/lines.h"

#include <string.h>
#include <strings.h>

bool word_in(struct slice word, const char *words)
{
    for (struct slice rest = slice_of(words), one; slice_split(&rest, ' ', &one);)
        if (one.len == word.len && one.len > 0 && strncasecmp(one.ptr, word.ptr, one.len) == 0)
            return true;
    return false;
}

bool starts_in_any_case(struct slice text, const char *prefix)
{
    size_t len = strlen(prefix);
    return text.len >= len && strncasecmp(text.ptr, prefix, len) == 0;
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

size_t lines_controls(struct slice bytes)
{
    size_t count = 0;
    for (size_t i = 0; i < bytes.len; i++)
        count += (uint8_t)bytes.ptr[i] < ' ' && !is_space(bytes.ptr[i]);
    return count;
}

static void drop_trailing(struct buf *out, size_t floor, const char *bytes)
{
    size_t len = out->len;
    while (len > floor && out->ptr[len - 1] != '\0' && strchr(bytes, out->ptr[len - 1]) != NULL)
        len--;
    if (len < out->len)
        buf_truncate(out, len);
}

void lines_tidy(struct buf *out, struct slice text)
{
    size_t start = out->len;
    while (text.len > 0) {
        size_t len = 0;
        while (len < text.len && text.ptr[len] != '\n' && text.ptr[len] != '\r')
            len++;
        buf_append(out, (struct slice){ text.ptr, len });
        drop_trailing(out, start, " \t");
        if (out->len > start)
            buf_putc(out, '\n');
        text = slice_skip(text, len);
        text = slice_skip(text, slice_starts(text, "\r\n") ? 2 : 1);
    }
    drop_trailing(out, start, " \t\n\f\v\x1A");
    if (out->len > start)
        buf_putc(out, '\n');
}

/* Pages and mail pad with no-break spaces. */
static size_t space_length(const char *at, size_t left)
{
    if (left > 1 && at[0] == '\xC2' && at[1] == '\xA0')
        return 2;
    return is_space(*at) ? 1 : 0;
}

void lines_flow(struct buf *out, struct slice text)
{
    while (text.len > 0) {
        size_t len = 0;
        size_t space = 0;
        for (; len < text.len; len++) {
            space = space_length(text.ptr + len, text.len - len);
            if (space > 0)
                break;
        }
        buf_append(out, (struct slice){ text.ptr, len });
        if (len < text.len && out->len > 0 && !is_space(out->ptr[out->len - 1]))
            buf_putc(out, ' ');
        text = slice_skip(text, len + space);
    }
}

void lines_break(struct buf *out, size_t count)
{
    drop_trailing(out, 0, " \t");
    size_t present = 0;
    while (present < count && present < out->len && out->ptr[out->len - 1 - present] == '\n')
        present++;
    for (; out->len > 0 && present < count; present++)
        buf_putc(out, '\n');
}

void lines_paragraph(struct buf *out, long heading, struct slice text)
{
    text = slice_trim(text);
    if (text.len == 0)
        return;
    lines_break(out, 2);
    if (heading > 0)
        buf_printf(out, "%.*s ", heading < 6 ? (int)heading : 6, "######");
    buf_append(out, text);
    lines_break(out, 2);
}

void lines_item(struct buf *out, long number, struct slice text)
{
    text = slice_trim(text);
    if (text.len == 0)
        return;
    lines_break(out, 1);
    if (number > 0)
        buf_printf(out, "%ld. ", number);
    else
        buf_puts(out, "- ");
    buf_append(out, text);
    lines_break(out, 1);
}

void lines_note(struct buf *out, const char *label, struct slice text)
{
    text = slice_trim(text);
    if (text.len == 0)
        return;
    lines_break(out, 2);
    buf_printf(out, "[%s: ", label);
    lines_flow(out, text);
    buf_puts(out, "]\n\n");
}

const char *lines_raised(struct slice text)
{
    return text.len > 0 && strchr("0123456789+-", text.ptr[0]) != NULL ? "^" : "";
}

static void put_escaped(struct buf *out, struct slice text)
{
    for (;;) {
        const char *bar = memchr(text.ptr, '|', text.len);
        if (bar == NULL)
            break;
        size_t len = (size_t)(bar - text.ptr);
        lines_flow(out, (struct slice){ text.ptr, len });
        buf_puts(out, "\\|");
        text = slice_skip(text, len + 1);
    }
    lines_flow(out, text);
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool is_a_row(struct slice line)
{
    return memmem(line.ptr, line.len, " | ", strlen(" | ")) != NULL;
}

/* "2" above "500 mg" must not read as 2 500 mg, nor the rows of a table in the cell as one row. */
static bool would_run_together(struct slice above, struct slice below)
{
    if (is_digit(above.ptr[above.len - 1]) && is_digit(below.ptr[0]))
        return true;
    return is_a_row(above) || is_a_row(below);
}

static void put_on_one_line(struct buf *out, struct slice cell)
{
    struct slice above = { "", 0 };
    struct slice line;
    while (slice_split(&cell, '\n', &line)) {
        line = slice_trim(line);
        if (line.len == 0)
            continue;
        if (above.len > 0)
            lines_flow(out, slice_of(would_run_together(above, line) ? "; " : " "));
        put_escaped(out, line);
        above = line;
    }
}

void row_add(struct row *row, struct slice cell)
{
    row->cells++;
    cell = slice_trim(cell);
    if (cell.len == 0)
        return;
    if (row->for_draft && row->written == 0)
        buf_puts(row->out, "1. "); /* it would sort bullets, but renumbers these in order */
    /* A bar follows each column, from the last that had text. */
    for (size_t column = row->written > 0 ? row->written : 1; column < row->cells; column++) {
        if (row->for_draft && column > row->written)
            lines_flow(row->out, slice_of(" empty"));
        lines_flow(row->out, slice_of(" | "));
    }
    row->written = row->cells;
    put_on_one_line(row->out, cell);
}

void row_end(struct row *row)
{
    if (row->written > 0)
        lines_break(row->out, 1);
    row->cells = 0;
    row->written = 0;
}
