#include "tui/talk/documents/block_rows.h"

#include "tui/kit/inert.h"
#include "tui/talk/documents/blocks.h"
#include "tui/talk/table.h"

/* The blocks from `first` up to `end`. */
static void add_text(struct rows *rows, const Pb__Document *document, size_t first, size_t end,
                     int width, struct arena *arena)
{
    Pb__Document part = *document;
    part.blocks = document->blocks + first;
    part.n_blocks = end - first;
    const char *text = inert_dead_links(blocks_as_text(&part, arena), arena);
    if (part.blocks[0]->kind == PB__BLOCK__KIND__HEADING)
        text = arena_printf(arena, BOLD "%s", text);
    rows_wrap(rows, arena, NO_MARGIN, text, width);
}

static void add_table(struct rows *rows, const Pb__Document *document, size_t first, size_t end,
                      int width, struct arena *arena)
{
    struct table table = { 0 };
    for (size_t i = first; i < end; i++) {
        const Pb__Block *row = document->blocks[i];
        table_add_row(&table, arena);
        for (size_t j = 0; j < row->n_texts; j++)
            table_add_cell(&table, inert_dead_links(row->texts[j], arena), false, arena);
    }
    struct rows lined_up = table_rows(&table, &(struct layout){ arena, .inert = true }, width);
    /* Cells that are lined up can make a picture. The person must still see them all. */
    struct rows kept = rows_without_pictures(lined_up, NO_MARGIN, width, arena);
    for (size_t i = 0; i < lined_up.count; i++) {
        if (kept.items[i] != lined_up.items[i]) {
            add_text(rows, document, first, end, width, arena);
            return;
        }
    }
    for (size_t i = 0; i < lined_up.count; i++)
        ARENA_PUSH(arena, rows->items, rows->count, lined_up.items[i]);
}

/* An empty row stands between two tables. */
static bool belong_together(const Pb__Block *block, const Pb__Block *next)
{
    return block->kind == next->kind && block->n_texts > 0 && next->n_texts > 0;
}

struct rows block_rows(const Pb__Document *document, int width, struct arena *arena)
{
    struct rows rows = { 0 };
    size_t end = 0;
    for (size_t first = 0; first < document->n_blocks; first = end) {
        const Pb__Block *block = document->blocks[first];
        end = first + 1;
        while (end < document->n_blocks && belong_together(block, document->blocks[end]))
            end++;
        if (block->n_texts == 0)
            continue;
        if (rows.count > 0)
            rows_add(&rows, arena, "%s", "");
        if (block->kind == PB__BLOCK__KIND__ROW)
            add_table(&rows, document, first, end, width, arena);
        else
            add_text(&rows, document, first, end, width, arena);
    }
    return rows;
}
