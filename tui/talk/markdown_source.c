#include "tui/talk/markdown_source.h"

#include <ctype.h>
#include <string.h>

/* A masked sign is a control byte: 1 for the first of these, and so on. */
static const char maskable[] = "*_\\:";

static char masked(char sign)
{
    return (char)(strchr(maskable, sign) - maskable + 1);
}

void markdown_unmask(struct buf *out, struct slice source)
{
    size_t start = out->len;
    buf_append(out, source);
    for (size_t i = start; i < out->len; i++) {
        unsigned char byte = (unsigned char)out->ptr[i];
        if (byte >= 1 && byte <= strlen(maskable))
            out->ptr[i] = maskable[byte - 1];
    }
}

static bool in_set(char byte, const char *set)
{
    return byte != '\0' && strchr(set, byte) != NULL;
}

static bool is_alnum(char byte)
{
    return !(byte & 0x80) && isalnum((unsigned char)byte);
}

/* Whether stars or underscores between these two belong to a sum, a name or a path. */
static bool is_within_word(char before, char after, size_t count)
{
    if (before == '/')
        return count == 1 || is_alnum(after);
    return (is_alnum(before) || before == ')') && (is_alnum(after) || after == '(');
}

static void mask_signs(char *text)
{
    char before = '\n';
    bool in_bold = false;
    while (*text != '\0') {
        size_t count = 1;
        bool is_text = false;
        if (*text == '*' || *text == '_') {
            count = strspn(text, *text == '*' ? "*" : "_");
            bool ends_bold = in_bold && count == 2; /* as in **5**kg */
            is_text = !ends_bold && is_within_word(before, text[count], count);
            if (count == 2 && !is_text)
                in_bold = !in_bold;
        } else if (*text == '\n') {
            in_bold = false;
        } else if (*text == '\\' && in_set(text[1], "*_`#|[]$")) {
            count = 2;
        } else if (*text == '\\') {
            is_text = true; /* as in C:\Users\.config */
        } else if (*text == ':') {
            is_text = before == ']'; /* or the line would define a link, and not be shown */
        }
        before = text[count - 1];
        if (is_text)
            memset(text, masked(*text), count);
        text += count;
    }
}

static size_t count_of(struct slice line, const char *set)
{
    size_t count = 0;
    for (size_t i = 0; i < line.len; i++)
        if (in_set(line.ptr[i], set))
            count++;
    return count;
}

static bool is_fence(struct slice line)
{
    line = slice_trim(line);
    if (slice_starts(line, "~~~"))
        return true;
    return slice_starts(line, "```") && !(line.len > 6 && slice_ends(line, "```"));
}

/* |---|:-:| */
static bool is_table_rule(struct slice line)
{
    return count_of(line, "|") > 0 && count_of(line, "-") > 0 && count_of(line, "|-: ") == line.len;
}

static struct slice first_line(struct slice text)
{
    struct slice line = slice_of("");
    slice_split(&text, '\n', &line);
    return line;
}

static size_t cells_in(struct slice line)
{
    line = slice_trim(line);
    size_t cells = 1;
    for (size_t i = 1; i + 1 < line.len; i++)
        if (line.ptr[i] == '|' && line.ptr[i - 1] != '\\')
            cells++;
    return cells;
}

static void add_line(struct buf *out, struct slice line)
{
    buf_append(out, line);
    buf_putc(out, '\n');
}

/* md4c takes the number of columns from the rule, and wants three dashes in each. */
static void add_table_rule(struct buf *out, struct slice rule, size_t columns)
{
    struct slice cells = slice_trim(rule);
    buf_append(out, (struct slice){ rule.ptr, (size_t)(cells.ptr - rule.ptr) });
    if (slice_starts(cells, "|"))
        cells = slice_skip(cells, 1);
    for (size_t i = 0; i < columns; i++) {
        struct slice cell = slice_of("");
        slice_split(&cells, '|', &cell);
        cell = slice_trim(cell);
        bool to_right = slice_ends(cell, ":") && !slice_starts(cell, ":");
        buf_puts(out, to_right ? "|---:" : "|---");
    }
    buf_puts(out, "|\n");
}

/* `rest` starts with the rule. The table gets a blank line on each side, which md4c needs. */
static void add_table(struct buf *out, struct slice heading, struct slice *rest)
{
    struct slice rule;
    slice_split(rest, '\n', &rule);
    struct slice body = *rest;
    size_t columns = cells_in(heading);
    while (count_of(first_line(*rest), "|") > 0) {
        struct slice line;
        slice_split(rest, '\n', &line);
        if (cells_in(line) > columns)
            columns = cells_in(line);
    }
    body.len -= rest->len;
    buf_putc(out, '\n');
    add_line(out, heading);
    add_table_rule(out, rule, columns);
    add_line(out, body);
}

const char *markdown_source(const char *text, struct arena *arena)
{
    struct buf source = { 0 };
    struct slice rest = slice_of(text);
    struct slice line;
    bool in_code = false;
    while (slice_split(&rest, '\n', &line)) {
        if (is_fence(line))
            in_code = !in_code;
        if (!in_code && count_of(line, "|") > 0 && is_table_rule(first_line(rest)))
            add_table(&source, line, &rest);
        else
            add_line(&source, line);
    }
    char *whole = arena_take(arena, &source);
    mask_signs(whole);
    return whole;
}
