#include "tui/talk/inert_rows.h"

#include <string.h>

#include "tui/kit/inert.h"

enum { NARROWEST_FIELD = 32 };

static void add_visible(struct buf *out, struct slice text)
{
    while (text.len > 0) {
        struct slice bytes = text;
        struct glyph glyph = glyph_next(&text);
        bytes.len -= text.len;
        if (glyph.width > 0 || bytes.ptr[0] == '\n')
            buf_append(out, bytes);
    }
}

const char *text_visible(struct slice text, struct arena *arena)
{
    struct buf seen = { 0 };
    add_visible(&seen, text);
    return arena_take(arena, &seen);
}

/* Gives `line` itself if it has no link. */
static const char *without_links(const char *line, const struct buf *known, struct arena *arena)
{
    if (strpbrk(line, ".:@") == NULL)
        return line;
    struct buf seen = { 0 };
    struct buf inert = { 0 };
    add_visible(&seen, slice_of(line));
    inert_links(&inert, buf_slice(&seen), known);
    if (inert.len != seen.len)
        line = arena_text(arena, buf_slice(&inert));
    buf_free(&seen);
    buf_free(&inert);
    return line;
}

const char *layout_disarm(const struct layout *layout, const char *line)
{
    if (!layout->inert)
        return line;
    return without_links(line, layout->known_links, layout->arena);
}

/* Cutting "a.com_b" after its "m" makes a link. Once that is inert it is longer, and may need to be
 * cut again. This ends, since a dot that has its brackets is never part of a link again. */
static void add_cut_rows(struct rows *rows, const char *line, int width, struct arena *arena)
{
    struct rows cut = { 0 };
    rows_wrap(&cut, arena, NO_MARGIN, line, width);
    for (size_t i = 0; i < cut.count; i++) {
        const char *row = cut.items[i];
        if (cut.count > 1)
            row = without_links(row, NULL, arena);
        if (row == cut.items[i])
            ARENA_PUSH(arena, rows->items, rows->count, row);
        else
            add_cut_rows(rows, row, width, arena);
    }
}

void layout_wrap(const struct layout *layout, struct rows *rows, struct margin margin,
                 const char *line, int width)
{
    if (!layout->inert) {
        rows_wrap(rows, layout->arena, margin, line, width);
        return;
    }
    struct rows bare = { 0 };
    int room = width - text_width(slice_of(margin.first));
    add_cut_rows(&bare, layout_disarm(layout, line), room, layout->arena);
    for (size_t i = 0; i < bare.count; i++)
        rows_add(rows, layout->arena, "%s%s", i == 0 ? margin.first : margin.rest, bare.items[i]);
}

struct rows rows_without_pictures(struct rows rows, struct margin margin, int width,
                                  struct arena *arena)
{
    struct arena scratch = { 0 };
    const char **seen = arena_alloc(&scratch, (rows.count + 1) * sizeof *seen);
    bool *in_picture = arena_alloc(&scratch, rows.count + 1);
    for (size_t i = 0; i < rows.count; i++)
        seen[i] = text_visible(slice_of(rows.items[i]), &scratch);
    picture_find(seen, rows.count, in_picture);

    struct rows shown = { 0 };
    for (size_t i = 0; i < rows.count; i++) {
        if (!in_picture[i])
            ARENA_PUSH(arena, shown.items, shown.count, rows.items[i]);
        else if (i == 0 || !in_picture[i - 1])
            rows_wrap(&shown, arena, margin, picture_remark, width);
    }
    arena_free(&scratch);
    return shown;
}

struct rows verbatim_rows(struct slice untrusted_text, bool inert, int width, struct arena *arena)
{
    struct layout layout = { arena, inert, NULL };
    const char *text = text_visible(untrusted_text, arena);
    if (inert)
        text = inert_passage(text, arena);
    struct rows rows = { 0 };
    struct slice rest = slice_of(text);
    struct slice line;
    while (slice_split(&rest, '\n', &line))
        layout_wrap(&layout, &rows, NO_MARGIN, arena_text(arena, line), width);
    if (inert)
        rows = rows_without_pictures(rows, NO_MARGIN, width, arena);
    for (size_t i = 0; i < rows.count; i++)
        rows.items[i] += strspn(rows.items[i], PLAIN); /* which wrapping puts before each */
    return rows;
}

const char *inert_for_field(const char *untrusted_text, struct arena *arena)
{
    struct slice rest = slice_of(text_inert_line(untrusted_text, arena));
    struct slice word;
    struct buf line = { 0 };
    while (slice_split(&rest, ' ', &word)) {
        struct rows pieces = verbatim_rows(word, true, NARROWEST_FIELD, arena);
        for (size_t i = 0; i < pieces.count; i++) {
            if (line.len > 0)
                buf_putc(&line, ' ');
            buf_puts(&line, pieces.items[i]);
        }
    }
    return arena_take(arena, &line);
}
