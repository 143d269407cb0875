#include "tui/talk/document_rows.h"

#include <ctype.h>
#include <string.h>

#include "tui/talk/table.h"

enum {
    SAMPLE_BYTES = 16384,  /* of a table's start, so that all its parts get the same columns */
    HEADING_CELLS_MIN = 3, /* with two, the first row is as likely to be "Name | Ann" */
    ROWS_ABOVE_HEADING_MAX = 4,
    ROWS_TO_A_HEADING = 16
};

/* One paragraph's table. Its rows are the heading, the sample, and then those that are shown. */
struct grid {
    const struct layout *layout;
    int width;
    struct table table;
    struct slice heading; /* in the document; empty if the table has none */
    const int *widths;    /* NULL if the window is too narrow */
};

static const char *end_of(struct slice text)
{
    return text.ptr + text.len;
}

/* The first bar that stands alone, or NULL. A bar within a cell follows a backslash. */
static const char *find_bar(struct slice line)
{
    for (size_t i = 0; i < line.len; i++) {
        if (line.ptr[i] != '|')
            continue;
        bool space_before = i == 0 || isspace((unsigned char)line.ptr[i - 1]);
        bool space_after = i + 1 == line.len || isspace((unsigned char)line.ptr[i + 1]);
        if (space_before && space_after)
            return line.ptr + i;
    }
    return NULL;
}

static struct rows cells_of(struct slice line, struct arena *arena)
{
    struct rows cells = { 0 };
    while (line.len > 0) {
        const char *bar = find_bar(line);
        size_t len = bar != NULL ? (size_t)(bar - line.ptr) : line.len;
        const char *cell = text_visible(slice_trim((struct slice){ line.ptr, len }), arena);
        ARENA_PUSH(arena, cells.items, cells.count, cell);
        line = slice_skip(line, len + 1);
    }
    return cells;
}

/* A year or a time of day may head a column, as in "Item | 2025 | 2026". */
static bool is_year_or_time(const char *cell)
{
    size_t digits = strspn(cell, "0123456789");
    if (digits == 4 && cell[digits] == '\0')
        return slice_starts(slice_of(cell), "19") || slice_starts(slice_of(cell), "20");
    if (digits == 0 || digits > 2)
        return false;
    const char *after = cell + digits + strspn(cell + digits, " ");
    return after[0] == ':' || strcasecmp(after, "am") == 0 || strcasecmp(after, "pm") == 0;
}

/* "£185" and "10 mg" are, and "Week 1" is not. */
static bool is_figure(const char *cell)
{
    for (; *cell != '\0' && !isalpha((unsigned char)*cell); cell++)
        if (isdigit((unsigned char)*cell))
            return true;
    return false;
}

static bool could_be_heading(struct rows cells)
{
    for (size_t i = 0; i < cells.count; i++) {
        bool names_a_column = i > 0 && is_year_or_time(cells.items[i]);
        if (is_figure(cells.items[i]) && !names_a_column)
            return false;
    }
    return cells.count >= HEADING_CELLS_MIN;
}

/* Shorter rows may stand above it, such as "Account | 1234". Empty if there is none. */
static struct slice find_heading(struct slice sample, struct arena *arena)
{
    size_t most_cells = 0;
    int rows_above = 0;
    struct slice line;
    while (rows_above <= ROWS_ABOVE_HEADING_MAX && slice_split(&sample, '\n', &line)) {
        if (find_bar(line) == NULL)
            continue;
        struct rows cells = cells_of(line, arena);
        if (cells.count > most_cells && could_be_heading(cells))
            return line;
        if (cells.count > most_cells)
            most_cells = cells.count;
        rows_above++;
    }
    return slice_of("");
}

/* The start of the line that `at` is in. */
static const char *line_start(struct slice document, const char *at)
{
    const char *feed = memrchr(document.ptr, '\n', (size_t)(at - document.ptr));
    return feed != NULL ? feed + 1 : document.ptr;
}

/* Each sheet of a workbook starts with its name, after a "#". */
static bool parts_tables(struct slice line)
{
    if (slice_trim(line).len == 0)
        return true;
    return slice_starts(line, "#") && find_bar(line) == NULL;
}

/* A page starts with a form feed. A table goes on over it only with a row of figures. */
static bool starts_anew(struct slice line, struct arena *arena)
{
    if (!slice_starts(line, "\f"))
        return false;
    struct rows cells = cells_of(line, arena);
    return cells.count < HEADING_CELLS_MIN || could_be_heading(cells);
}

static struct slice line_at(struct slice document, const char *start)
{
    struct slice rest = slice_skip(document, (size_t)(start - document.ptr));
    struct slice line = rest;
    slice_split(&rest, '\n', &line);
    return line;
}

/* The first lines of the paragraph that `at` is in. */
static struct slice sample_at(struct slice document, const char *at, struct arena *arena)
{
    const char *start = line_start(document, at);
    while (start > document.ptr && !starts_anew(line_at(document, start), arena)) {
        const char *above = line_start(document, start - 1);
        if (parts_tables(line_at(document, above)))
            break;
        start = above;
    }
    struct slice sample = { start, 0 };
    struct slice rest = slice_skip(document, (size_t)(start - document.ptr));
    struct slice line;
    while (slice_split(&rest, '\n', &line) && !parts_tables(line)) {
        if (end_of(line) - start > SAMPLE_BYTES)
            break;
        if (sample.len > 0 && starts_anew(line, arena))
            break;
        sample.len = (size_t)(end_of(line) - start);
    }
    return sample;
}

static void add_to_table(struct grid *grid, struct slice line)
{
    struct arena *arena = grid->layout->arena;
    struct rows cells = cells_of(line, arena);
    table_add_row(&grid->table, arena);
    for (size_t i = 0; i < cells.count; i++)
        table_add_cell(&grid->table, layout_disarm(grid->layout, cells.items[i]), false, arena);
}

/* Half a line is none: its cells would stand in the wrong columns. */
static bool is_row(const struct grid *grid, struct slice document, struct slice line)
{
    if (find_bar(line) == NULL)
        return false;
    if (grid->heading.len > 0 && end_of(line) < grid->heading.ptr)
        return false;
    const char *start = line_start(document, line.ptr);
    if (slice_trim((struct slice){ start, (size_t)(line.ptr - start) }).len > 0)
        return false;
    const char *after = end_of(line);
    while (after < end_of(document) && (*after == ' ' || *after == '\r'))
        after++;
    return after == end_of(document) || *after == '\n';
}

/* Gives how many there were. */
static size_t add_all_to_table(struct grid *grid, struct slice document, struct slice lines)
{
    size_t before = grid->table.count;
    struct slice line;
    while (slice_split(&lines, '\n', &line))
        if (is_row(grid, document, line))
            add_to_table(grid, line);
    return grid->table.count - before;
}

static void add_verbatim(struct rows *rows, const struct grid *grid, struct slice text)
{
    const struct layout *layout = grid->layout;
    struct rows more = verbatim_rows(text, layout->inert, grid->width, layout->arena);
    for (size_t i = 0; i < more.count; i++)
        ARENA_PUSH(layout->arena, rows->items, rows->count, more.items[i]);
}

static bool is_the_heading(const struct grid *grid, struct slice line)
{
    if (grid->heading.len == 0)
        return false;
    return line.ptr >= grid->heading.ptr && line.ptr < end_of(grid->heading);
}

/* `y` is the place in the table of the first row among `lines`. */
static void add_table(struct rows *rows, const struct grid *grid, struct slice document,
                      struct slice lines, size_t y)
{
    bool repeats_heading = grid->widths != NULL && grid->heading.len > 0;
    size_t shown = 0;
    struct slice line;
    while (slice_split(&lines, '\n', &line)) {
        if (!is_row(grid, document, line)) {
            add_verbatim(rows, grid, line);
            continue;
        }
        if (repeats_heading && shown % ROWS_TO_A_HEADING == 0)
            table_put_labels(rows, &grid->table, grid->widths, grid->layout);
        if (is_the_heading(grid, line)) {
            if (!repeats_heading)
                add_verbatim(rows, grid, line);
        } else if (grid->widths != NULL) {
            table_put_in_columns(rows, &grid->table, y, grid->widths, grid->layout);
        } else {
            table_put_as_list(rows, &grid->table, y, grid->width, grid->layout);
        }
        shown++;
        y++;
    }
}

/* `lines` lie in one paragraph. */
static void add_paragraph(struct rows *rows, struct grid grid, struct slice document,
                          struct slice lines)
{
    struct slice sample = sample_at(document, lines.ptr, grid.layout->arena);
    grid.heading = find_heading(sample, grid.layout->arena);
    add_to_table(&grid, grid.heading);
    bool is_table = add_all_to_table(&grid, document, sample) > 1;
    size_t first_shown = grid.table.count;
    add_all_to_table(&grid, document, lines);
    grid.widths = table_fit(&grid.table, grid.width, grid.layout->arena);
    if (is_table && (grid.widths != NULL || grid.heading.len > 0))
        add_table(rows, &grid, document, lines, first_shown);
    else
        add_verbatim(rows, &grid, lines);
}

/* Takes the lines up to the next that parts tables, or else that line, with their line feeds. */
static struct slice take_paragraph(struct slice *rest, struct arena *arena)
{
    struct slice lines = { rest->ptr, 0 };
    struct slice ahead = *rest;
    struct slice line;
    while (slice_split(&ahead, '\n', &line)) {
        if (lines.len > 0 && starts_anew(line, arena))
            break;
        if (lines.len == 0 || !parts_tables(line))
            lines.len = rest->len - ahead.len;
        if (parts_tables(line))
            break;
    }
    *rest = slice_skip(*rest, lines.len);
    return lines;
}

static const char *without_styles(const char *row, struct arena *arena)
{
    struct slice text = slice_of(text_visible(slice_of(row), arena));
    while (slice_ends(text, " "))
        text.len--;
    return arena_text(arena, text);
}

struct rows document_rows(struct slice untrusted_document, struct slice part, bool inert, int width,
                          struct arena *arena)
{
    if (memchr(part.ptr, '|', part.len) == NULL)
        return verbatim_rows(part, inert, width, arena);
    struct layout layout = { arena, inert, NULL };
    struct grid empty = { .layout = &layout, .width = width };
    struct rows rows = { 0 };
    while (part.len > 0) {
        struct slice lines = take_paragraph(&part, arena);
        if (memchr(lines.ptr, '|', lines.len) != NULL)
            add_paragraph(&rows, empty, untrusted_document, lines);
        else
            add_verbatim(&rows, &empty, lines);
    }
    if (inert) /* lining cells up may have made one, and one may span paragraphs */
        rows = rows_without_pictures(rows, NO_MARGIN, width, arena);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i] = without_styles(rows.items[i], arena);
    return rows;
}
