/* Takes a page apart: first by the way that its words run, then into columns of prose, and then
 * into tables and plain lines. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/page_gutters.h"
#include "agents/inside/reader/page_table.h"

enum { DEPTH_MAX = 12, TURNS = 4, WATERMARK = TURNS };

static void write_lines(const struct sheet *sheet, struct lines lines, int depth);

/* A paragraph ends at a step that is larger than the steps around it. */
static bool starts_paragraph(struct lines lines, size_t at)
{
    double pitch = lines_pitch(lines, at);
    double usual = pitch;
    for (size_t i = at > 3 ? at - 3 : 1; i < lines.count && i <= at + 3; i++)
        usual = fmin(usual, fmax(lines_pitch(lines, i), 1.1));
    return pitch > 2.7 || pitch > 1.3 * usual;
}

static void write_plain(const struct sheet *sheet, struct lines lines)
{
    for (size_t i = 0; i < lines.count; i++) {
        const struct line *line = &lines.items[i];
        /* The normalizer joins lines, so in a draft one with a gap stands as a paragraph. */
        bool apart = sheet->writer->for_draft && line->count > 1;
        if (apart || (i > 0 && starts_paragraph(lines, i)))
            lines_break(sheet->out, 2);
        for (size_t j = 0; j < line->count; j++) {
            if (j > 0)
                buf_putc(sheet->out, ' ');
            phrase_write(&line->phrases[j], sheet->out);
        }
        lines_break(sheet->out, apart ? 2 : 1);
    }
}

static void write_sides(const struct sheet *sheet, struct lines lines, double x, int depth)
{
    lines_break(sheet->out, 2);
    write_lines(sheet, lines_between(sheet, lines, -INFINITY, x), depth + 1);
    lines_break(sheet->out, 2);
    write_lines(sheet, lines_between(sheet, lines, x, INFINITY), depth + 1);
    lines_break(sheet->out, 2);
}

/* One line with a gap is no table, unless it is the rest of one. Nor are gaps in prose that happen
 * to lie near each other. */
static bool is_a_table(const struct table *table)
{
    size_t rows = 0;
    for (size_t line = 0; line < table->lines.count; line++) {
        size_t filled = 0;
        for (size_t column = 0; column < table->columns.count; column++)
            filled += table_piece(table, line, column)->words > 0;
        rows += filled > 1;
    }
    return rows > 1 || table->known;
}

static void free_pieces(const struct table *table)
{
    for (size_t i = 0; i < table->lines.count * table->columns.count; i++)
        buf_free(&table->pieces[i].text);
}

static bool is_short(const struct sheet *sheet, const struct line *line)
{
    return line->count == 1 && box_width(line->box) < 0.4 * sheet->width;
}

/* An address may start above what stands beside it, and may end below. */
static struct lines with_short_lines(const struct sheet *sheet, struct lines lines, size_t floor,
                                     struct lines part)
{
    size_t from = (size_t)(part.items - lines.items);
    size_t until = from + part.count;
    while (from > floor && is_short(sheet, &lines.items[from - 1]) && lines_pitch(lines, from) < 2)
        from--;
    while (until < lines.count && is_short(sheet, &lines.items[until]) &&
           lines_pitch(lines, until) < 2)
        until++;
    return lines_part(lines, from, until);
}

static void write_tables_and_prose(const struct sheet *sheet, struct lines lines, int depth)
{
    size_t written = 0;
    size_t judged = 0;
    for (size_t at = 0; at < lines.count; at++) {
        if (at < judged || lines.items[at].count == 1)
            continue;
        struct table table = { .sheet = sheet, .lines = table_extent(sheet, lines, at, judged) };
        struct lines block = with_short_lines(sheet, lines, judged, table.lines);
        struct gutter gutter;
        bool beside = depth < DEPTH_MAX && gutter_beside_address(sheet, block, &gutter);
        if (beside)
            table.lines = block;
        size_t first = (size_t)(table.lines.items - lines.items);
        judged = first + table.lines.count;
        table_find_columns(&table);
        if (beside || is_a_table(&table)) {
            write_plain(sheet, lines_part(lines, written, first));
            written = judged;
            lines_break(sheet->out, 2);
            if (beside) {
                write_sides(sheet, table.lines, gutter.x, depth);
            } else {
                table_write_rows(&table);
                table_remember(&table);
            }
            lines_break(sheet->out, 2);
        }
        free_pieces(&table);
    }
    write_plain(sheet, lines_part(lines, written, lines.count));
}

static void write_lines(const struct sheet *sheet, struct lines lines, int depth)
{
    struct gutter gutter;
    if (depth >= DEPTH_MAX || !gutter_in_prose(sheet, lines, &gutter)) {
        write_tables_and_prose(sheet, lines, depth);
        return;
    }
    write_lines(sheet, lines_part(lines, 0, gutter.from), depth + 1);
    write_sides(sheet, lines_part(lines, gutter.from, gutter.until), gutter.x, depth);
    write_lines(sheet, lines_part(lines, gutter.until, lines.count), depth + 1);
}

/* The words of one page that run the same way, turned upright. */
struct layer {
    struct word *words;
    size_t count;
};

static void write_layer(struct page_writer *writer, const struct page *page, struct layer layer,
                        int turns, struct buf *out)
{
    struct arena arena = { 0 };
    struct sheet sheet = { .writer = writer, .out = out, .arena = &arena };
    sheet.width = turns % 2 == 0 ? page->width : page->height;
    for (size_t i = 0; i < page->rule_count; i++) {
        struct box rule = box_upright(page->rules[i], turns, page);
        if (box_width(rule) > box_height(rule))
            ARENA_PUSH(&arena, sheet.across, sheet.across_count, rule);
        else
            ARENA_PUSH(&arena, sheet.down, sheet.down_count, rule);
    }
    lines_break(out, 2);
    write_lines(&sheet, lines_of(&sheet, layer.words, layer.count), 0);
    arena_free(&arena);
}

/* Large letters that lie over small words, as "COPY" does, would get into their rows. */
static bool is_watermark(const struct page *page, const struct word *word, double usual_height)
{
    if (fmin(box_height(word->box), box_width(word->box)) < 2 * usual_height)
        return false;
    for (size_t i = 0; i < page->word_count; i++) {
        const struct word *other = &page->words[i];
        if (box_height(other->box) * 2.5 < box_height(word->box) &&
            box_holds_middle(word->box, other->box))
            return true;
    }
    return false;
}

/* The least height of a watermark's letters, not all of which need lie over a word. */
static double watermark_height(const struct page *page, double usual_height)
{
    double least = INFINITY;
    for (size_t i = 0; i < page->word_count; i++)
        if (is_watermark(page, &page->words[i], usual_height))
            least = fmin(least, box_height(page->words[i].box));
    return least;
}

void page_write(struct page_writer *writer, struct page *page, struct buf *out)
{
    struct layer layers[TURNS + 1] = { 0 };
    double usual_height = 0;
    page_sweep(page);
    for (size_t i = 0; i < page->word_count; i++) {
        struct box box = box_upright(page->words[i].box, page->words[i].turns, page);
        usual_height += box_height(box) / (double)page->word_count;
    }
    double huge = fmax(0.75 * watermark_height(page, usual_height), 3 * usual_height);
    int most = 0;
    for (size_t i = 0; i < page->word_count; i++) {
        struct word word = page->words[i];
        int at = word.turns;
        bool is_huge = fmin(box_height(word.box), 2 * box_width(word.box)) >= huge;
        if (is_huge || is_watermark(page, &word, usual_height))
            at = WATERMARK;
        word.box = box_upright(word.box, word.turns, page);
        word.box.bottom = fmax(word.box.bottom, word.box.top + 0.1);
        ARENA_PUSH(&page->arena, layers[at].words, layers[at].count, word);
        if (at != WATERMARK && layers[at].count > layers[most].count)
            most = at;
    }
    if (layers[most].count > 0)
        write_layer(writer, page, layers[most], most, out);
    for (int at = 0; at <= WATERMARK; at++)
        if (at != most && layers[at].count > 0)
            write_layer(writer, page, layers[at], at % TURNS, out);
}
