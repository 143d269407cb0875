#include "tui/talk/pager.h"

#include <string.h>

#include "base/utf8.h"
#include "tui/kit/keys.h"
#include "tui/talk/document_rows.h"

enum { BLOCK_BYTES = 8192, GUTTER_COLUMNS = 4, ROWS_ABOVE_HIGHLIGHT = 3 };

/* The unit of laying out. */
struct block {
    struct slice untrusted_document;
    struct slice untrusted_text; /* a part of that */
    bool highlighted;
    struct rows rows;
    int width; /* that they were made for */
};

/* Ends at a line's end if it can, or else at a word's. */
static struct slice take_block(struct slice *rest)
{
    struct slice block = utf8_prefix(*rest, BLOCK_BYTES);
    if (block.len < rest->len) {
        const char *end = memrchr(block.ptr, '\n', block.len);
        if (end == NULL)
            end = memrchr(block.ptr, ' ', block.len);
        if (end != NULL)
            block.len = (size_t)(end - block.ptr) + 1;
    }
    *rest = slice_skip(*rest, block.len);
    return block;
}

static void add_part(struct pager *pager, struct slice untrusted_document,
                     struct slice untrusted_text, bool highlighted)
{
    if (highlighted && untrusted_text.len > 0) {
        pager->highlight = pager->count;
        pager->follows_highlight = true;
    }
    while (untrusted_text.len > 0) {
        struct block *block = arena_alloc(&pager->arena, sizeof *block);
        block->untrusted_document = untrusted_document;
        block->untrusted_text = take_block(&untrusted_text);
        block->highlighted = highlighted;
        ARENA_PUSH(&pager->arena, pager->blocks, pager->count, block);
    }
}

void pager_add(struct pager *pager, struct slice untrusted_text)
{
    add_part(pager, untrusted_text, untrusted_text, false);
}

void pager_add_around(struct pager *pager, struct slice untrusted_text, struct slice passage)
{
    struct slice before = { untrusted_text.ptr, (size_t)(passage.ptr - untrusted_text.ptr) };
    struct slice after = slice_skip(untrusted_text, before.len + passage.len);
    while (slice_starts(after, " ") || slice_starts(after, "\r"))
        after = slice_skip(after, 1);
    if (slice_starts(after, "\n"))
        after = slice_skip(after, 1);
    add_part(pager, untrusted_text, before, false);
    add_part(pager, untrusted_text, passage, true);
    add_part(pager, untrusted_text, after, false);
}

static struct rows rows_of(struct pager *pager, size_t index)
{
    struct block *block = pager->blocks[index];
    if (block->width == pager->area.width)
        return block->rows;
    block->width = pager->area.width;
    block->rows = (struct rows){ 0 };
    struct arena scratch = { 0 };
    struct rows bare = document_rows(block->untrusted_document, block->untrusted_text, pager->inert,
                                     block->width - GUTTER_COLUMNS, &scratch);
    for (size_t i = 0; i < bare.count; i++) {
        if (block->highlighted)
            rows_add(&block->rows, &pager->arena, WARNING "› ┃ " MARKED "%s", bare.items[i]);
        else
            rows_add(&block->rows, &pager->arena, "  " GUTTER "%s", bare.items[i]);
    }
    arena_free(&scratch);
    return block->rows;
}

static int height_of(struct pager *pager, size_t index)
{
    return (int)rows_of(pager, index).count;
}

/* Brings a top row that lies outside its block into the right one. */
static void find_top(struct pager *pager)
{
    while (pager->top_row < 0 && pager->top_block > 0) {
        pager->top_block--;
        pager->top_row += height_of(pager, pager->top_block);
    }
    pager->top_row = larger(pager->top_row, 0);
    while (pager->top_block + 1 < pager->count &&
           pager->top_row >= height_of(pager, pager->top_block)) {
        pager->top_row -= height_of(pager, pager->top_block);
        pager->top_block++;
    }
}

/* Keeps the screen full when the text's end is in sight. */
static void settle(struct pager *pager)
{
    find_top(pager);
    int below = -pager->top_row;
    for (size_t i = pager->top_block; i < pager->count && below <= pager->area.height; i++)
        below += height_of(pager, i);
    pager->at_end = below <= pager->area.height;
    if (pager->at_end) {
        pager->top_row -= pager->area.height - below;
        find_top(pager);
    }
}

void pager_draw(struct pager *pager, struct area area)
{
    pager->area = area;
    if (pager->follows_highlight) {
        pager->top_block = pager->highlight;
        pager->top_row = -smaller(ROWS_ABOVE_HIGHLIGHT, area.height / 4);
    }
    settle(pager);
    int top = pager->top_row;
    for (size_t i = pager->top_block; i < pager->count && area.height > 0; i++) {
        struct rows rows = rows_of(pager, i);
        draw_rows(area, rows, top);
        area.y += (int)rows.count - top;
        area.height -= (int)rows.count - top;
        top = 0;
    }
}

bool pager_key(struct pager *pager, int code)
{
    int page = larger(1, pager->area.height - 2);
    if (code == K_UP) {
        pager->top_row--;
    } else if (code == K_DOWN) {
        pager->top_row++;
    } else if (code == K_PAGE_UP) {
        pager->top_row -= page;
    } else if (code == K_PAGE_DOWN || code == ' ') {
        pager->top_row += page;
    } else if (code == K_HOME) {
        pager->top_block = 0;
        pager->top_row = 0;
    } else if (code == K_END && pager->count > 0) {
        pager->top_block = pager->count - 1;
        pager->top_row = height_of(pager, pager->top_block);
    } else {
        return false;
    }
    pager->follows_highlight = false;
    return true;
}

void pager_free(struct pager *pager)
{
    arena_free(&pager->arena);
    *pager = (struct pager){ 0 };
}
