/* Writes the blocks out: steps counted from 1, bullets sorted and each said once. */
#include <stdlib.h>
#include <string.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/normalize/pass.h"

struct item {
    struct block block;
    struct slice text;
};

struct outline {
    struct report *report;
    struct arena arena;
    const struct item *next, *end;
};

static void write_list(struct outline *outline, unsigned depth, struct buf *out);

static bool at_item(const struct outline *outline, unsigned depth)
{
    if (outline->next == outline->end)
        return false;
    struct block block = outline->next->block;
    return block.kind != PARAGRAPH && block.depth >= depth;
}

/* The next item's text, and the lists under it. */
static void write_item(struct outline *outline, unsigned depth, struct buf *out)
{
    buf_append(out, outline->next->text);
    outline->next++;
    buf_putc(out, '\n');
    write_list(outline, depth + 1, out);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void write_bullets(struct outline *outline, unsigned depth, struct buf *out)
{
    char **items = NULL;
    size_t count = 0;
    bool sorted = true;
    while (at_item(outline, depth) && outline->next->block.kind == BULLET) {
        struct buf item = { 0 };
        write_item(outline, depth, &item);
        if (count > 0 && strcmp(items[count - 1], item.ptr) > 0)
            sorted = false;
        ARENA_PUSH(&outline->arena, items, count, arena_text(&outline->arena, buf_slice(&item)));
        buf_free(&item);
    }
    if (!sorted) {
        report_add(outline->report, REMOVED(LIST_ORDER), slice_of(items[0]));
        qsort((void *)items, count, sizeof *items, by_bytes);
    }
    for (size_t i = 0; i < count; i++)
        if (i > 0 && strcmp(items[i - 1], items[i]) == 0)
            report_add(outline->report, REMOVED(REPEATED_ITEM), slice_of(items[i]));
        else
            buf_printf(out, "%*s- %s", (int)depth * ALPHABET_INDENT, "", items[i]);
}

static void write_list(struct outline *outline, unsigned depth, struct buf *out)
{
    for (unsigned step = 1; at_item(outline, depth);) {
        if (outline->next->block.kind == BULLET) {
            write_bullets(outline, depth, out);
        } else {
            buf_printf(out, "%*s%u. ", (int)depth * ALPHABET_INDENT, "", step);
            step++;
            write_item(outline, depth, out);
        }
    }
}

/* One that leads into a list ends in a colon, unless it asks a question. */
static void write_paragraph(struct outline *outline, struct buf *out)
{
    struct slice text = outline->next->text;
    outline->next++;
    if (out->len > 0)
        buf_putc(out, '\n');
    buf_append(out, text);
    bool is_question = slice_ends(text, "?") || slice_ends(text, "؟");
    if (at_item(outline, 0) && !is_question)
        buf_putc(out, ':');
    buf_putc(out, '\n');
}

void write_outline(struct pass *pass)
{
    const struct block *blocks = (const struct block *)pass->blocks.ptr;
    size_t total = pass->blocks.len / sizeof *blocks;
    size_t count = 0;
    struct item *items = xcalloc(total + 1, sizeof *items);
    struct slice rest = buf_slice(&pass->text), line;
    for (size_t i = 0; i < total && slice_split(&rest, '\n', &line); i++)
        if (line.len > 0)
            items[count++] = (struct item){ blocks[i], line };
    if (rest.len > 0)
        pass->broken = true; /* a stage has added a line, which belongs to no block */

    struct outline outline = { .report = &pass->report, .next = items, .end = items + count };
    struct buf out = { 0 };
    while (outline.next < outline.end)
        if (at_item(&outline, 0))
            write_list(&outline, 0, &out);
        else
            write_paragraph(&outline, &out);
    if (out.len > 0)
        buf_truncate(&out, out.len - 1); /* the last line end */
    pass_replace(pass, &out);
    arena_free(&outline.arena);
    free(items);
}
