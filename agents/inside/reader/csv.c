/* CSV with any usual separator. Cells are kept as written: 1.234 and 01/02/2027 are not guessed. */
#include <ctype.h>
#include <string.h>

#include "agents/inside/reader/formats.h"

enum { SAMPLE_ROWS = 200, COLUMNS_COUNTED = 256 };

/* Takes "a ""quoted"" cell" off `rest`. False, with nothing taken, if the quotes do not close just
 * before a separator or a line end: they are then part of the text, as in `"Big" box`. */
static bool take_quoted(struct slice *rest, const char *ends, struct buf *cell)
{
    const char *at = rest->ptr + strspn(rest->ptr, " ");
    if (*at != '"')
        return false;
    at++;
    for (;;) {
        const char *quote = strchr(at, '"');
        if (quote == NULL)
            return false;
        buf_append(cell, (struct slice){ at, (size_t)(quote - at) });
        at = quote + 1;
        if (*at != '"')
            break;
        buf_putc(cell, '"'); /* a doubled quote stands for one */
        at++;
    }
    at += strspn(at, " ");
    if (strchr(ends, *at) == NULL)
        return false;
    *rest = slice_skip(*rest, (size_t)(at - rest->ptr));
    return true;
}

/* `rest` ends in a NUL. True if another cell follows in the same row. */
static bool take_cell(struct slice *rest, char separator, struct buf *cell)
{
    const char ends[] = { '\r', '\n', separator, '\0' };
    buf_truncate(cell, 0);
    if (!take_quoted(rest, ends, cell)) {
        buf_truncate(cell, 0);
        buf_append(cell, (struct slice){ rest->ptr, strcspn(rest->ptr, ends) });
        *rest = slice_skip(*rest, cell->len);
    }
    bool more = rest->len > 0 && rest->ptr[0] == separator;
    *rest = slice_skip(*rest, 1);
    return more;
}

/* Whether the comma after `cell` could be that of a number such as 4,20. */
static bool parts_digits(const struct buf *cell, struct slice rest)
{
    if (cell->len == 0)
        return false;
    return isdigit((uint8_t)cell->ptr[cell->len - 1]) && isdigit((uint8_t)rest.ptr[0]);
}

/* How many rows agree on a width above one. A single column of amounts under a heading has none. */
static size_t agreement(struct slice text, char separator)
{
    size_t rows_of_width[COLUMNS_COUNTED + 1] = { 0 };
    size_t best = 0;
    bool only_decimal_commas = separator == ',';
    struct buf cell = { 0 };
    for (size_t row = 0; row < SAMPLE_ROWS && text.len > 0; row++) {
        size_t width = 1;
        while (take_cell(&text, separator, &cell)) {
            if (row == 0 || width > 1 || !parts_digits(&cell, text))
                only_decimal_commas = false;
            width++;
        }
        if (width > COLUMNS_COUNTED)
            width = COLUMNS_COUNTED;
        if (width > 1)
            rows_of_width[width]++;
        if (rows_of_width[width] > best)
            best = rows_of_width[width];
    }
    buf_free(&cell);
    return only_decimal_commas ? 0 : best;
}

/* On a tie the rarer character wins, since commas are also in names and amounts. */
static char find_separator(struct slice text)
{
    char best = '\0';
    size_t best_rows = 0;
    for (const char *candidate = "\t;,|"; *candidate != '\0'; candidate++) {
        size_t rows = agreement(text, *candidate);
        if (rows > best_rows) {
            best = *candidate;
            best_rows = rows;
        }
    }
    return best;
}

bool read_csv(const struct source *source, struct result *result)
{
    struct slice rest = source->bytes;
    char separator;
    if (rest.len > 5 && starts_in_any_case(rest, "sep=") && strchr("\r\n", rest.ptr[5]) != NULL) {
        separator = rest.ptr[4]; /* Excel's own hint */
        rest = slice_skip(rest, 5);
    } else {
        separator = find_separator(rest);
    }
    result->shape = PB__READING__SHAPE__TABLE;
    struct row row = { .out = &result->text, .for_draft = source->visible };
    struct buf cell = { 0 };
    while (rest.len > 0 && result_fits(result)) {
        bool more = take_cell(&rest, separator, &cell);
        row_add(&row, buf_slice(&cell));
        if (!more)
            row_end(&row);
    }
    buf_free(&cell);
    return true;
}
