#include "agents/inside/compute/grid.h"

#include <string.h>

#include "agents/inside/compute/amounts.h"
#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/headings.h"
#include "agents/inside/compute/wording.h"

enum { TITLE_ROWS_MAX = 40 };

static const char sheet_mark[] = "# Sheet: ";

void cells_of(struct slice row, struct cells *cells)
{
    size_t start = 0;
    cells->count = 0;
    for (size_t at = 0; at <= row.len && cells->count < GRID_COLUMNS_MAX; at++) {
        /* The reader writes a bar within a cell as \| */
        if (at < row.len && (row.ptr[at] != '|' || (at > 0 && row.ptr[at - 1] == '\\')))
            continue;
        cells->items[cells->count++] = slice_trim((struct slice){ row.ptr + start, at - start });
        start = at + 1;
    }
    for (size_t i = cells->count; i < GRID_COLUMNS_MAX; i++)
        cells->items[i] = (struct slice){ "", 0 };
}

static bool holds_a_value(const struct cells *cells)
{
    for (size_t i = 0; i < cells->count; i++) {
        struct written_date date;
        struct amount amount;
        if (date_parse(cells->items[i], &date) || amount_parse(cells->items[i], &amount))
            return true;
    }
    return false;
}

static size_t known_headings(const struct cells *cells)
{
    struct arena arena = { 0 };
    size_t known = 0;
    for (size_t i = 0; i < cells->count; i++)
        if (heading_role(folded_text(cells->items[i], &arena)) != ROLE_UNKNOWN)
            known++;
    arena_free(&arena);
    return known;
}

/* The place of the headings, or `count` if there are none. They are a row of words alone: the one
 * with most known headings and most cells, above the rows that are as wide and hold values. */
static size_t find_headings(const struct grid_row *rows, size_t count)
{
    size_t best = count;
    size_t best_score = 0;
    size_t widest_with_values = 0;
    for (size_t i = 0; i + 1 < count && i < TITLE_ROWS_MAX; i++) {
        struct cells cells;
        cells_of(rows[i].text, &cells);
        if (holds_a_value(&cells)) {
            if (cells.count > widest_with_values)
                widest_with_values = cells.count;
            continue;
        }
        size_t known = known_headings(&cells);
        size_t score = 3 * known + cells.count;
        if (cells.count <= widest_with_values && known < 2)
            continue;
        if (best < count && cells.count <= widest_with_values)
            continue; /* a second table, or the same headings again */
        if ((cells.count > 1 || known > 0) && score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

/* Whether another table starts at this row, below the first. */
static bool starts_a_table(struct slice row, struct slice headings)
{
    struct cells cells;
    if (slice_equal(row, headings))
        return false;
    cells_of(row, &cells);
    return cells.count > 1 && !holds_a_value(&cells) && known_headings(&cells) >= 2;
}

static const char *title_of(const struct grid_row *rows, size_t count, struct arena *arena)
{
    struct buf title = { 0 };
    for (size_t i = 0; i < count; i++) {
        buf_append(&title, rows[i].text);
        buf_putc(&title, '\n');
    }
    const char *folded = folded_text(buf_slice(&title), arena);
    buf_free(&title);
    return folded;
}

static void add_sheet(struct grids *grids, const char *sheet, struct grid_row *rows, size_t count,
                      struct arena *arena)
{
    struct grid table = { .sheet = sheet, .title = "", .headings = slice_of(""), .rows = rows };
    size_t at = find_headings(rows, count);
    if (at < count) {
        table.title = title_of(rows, at, arena);
        table.headings = rows[at].text;
        table.rows = rows + at + 1;
    }
    for (struct grid_row *row = table.rows; row <= rows + count; row++) {
        bool last = row == rows + count;
        if (!last && !starts_a_table(row->text, table.headings))
            continue;
        table.count = (size_t)(row - table.rows);
        if (table.count > 0) {
            struct grid *copy = arena_copy(arena, &table, sizeof table);
            ARENA_PUSH(arena, grids->items, grids->count, copy);
        }
        if (last)
            return;
        table.headings = row->text;
        table.rows = row + 1;
    }
}

struct grids grids_of(const char *text, struct arena *arena)
{
    size_t lines = 1;
    for (const char *at = strchr(text, '\n'); at != NULL; at = strchr(at + 1, '\n'))
        lines++;
    struct grid_row *rows = arena_alloc(arena, lines * sizeof *rows);
    struct grids grids = { 0 };
    const char *sheet = NULL;
    size_t count = 0;
    struct slice rest = slice_of(text);
    struct slice line;
    for (uint32_t number = 1; slice_split(&rest, '\n', &line); number++) {
        if (slice_starts(line, sheet_mark)) {
            add_sheet(&grids, sheet, rows, count, arena);
            sheet = arena_text(arena, slice_skip(line, strlen(sheet_mark)));
            rows += count;
            count = 0;
        } else if (line.len > 0) {
            rows[count++] = (struct grid_row){ line, number };
        }
    }
    add_sheet(&grids, sheet, rows, count, arena);
    return grids;
}
