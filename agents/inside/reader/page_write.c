/* Takes lines apart: first into columns of prose, and then into tables and plain lines. */
#include <math.h>

#include "agents/inside/reader/lines.h"
#include "agents/inside/reader/page_gutters.h"
#include "agents/inside/reader/page_table.h"

enum {
    DEPTH_MAX = 12,   /* of columns within columns */
    LINES_AROUND = 3, /* on each side of a line, which show the usual pitch there */
    HEADER_LINES = 3, /* of a page, above a table that goes on from the page before */
};

/* Pitches, in heights of a letter. */
static const double USUAL_PITCH_MIN = 1.1; /* a smaller one is not of lines of prose */
static const double PARAGRAPH_PITCH = 2.7; /* a larger one always starts a paragraph */
static const double BLOCK_PITCH = 2;       /* the lines of an address are closer than this */
/* A paragraph starts at this many times the usual pitch. */
static const double PARAGRAPH_STEP = 1.3;
/* A line of an address or a list takes less of the page's width than this. */
static const double SHORT_LINE_SHARE = 0.4;

static void write_lines(const struct sheet *sheet, struct lines lines, int depth);

/* A paragraph ends at a step that is larger than the steps around it. */
static bool starts_paragraph(struct lines lines, size_t at)
{
    double pitch = lines_pitch(lines, at);
    double usual = pitch;
    size_t from = at > LINES_AROUND ? at - LINES_AROUND : 1;
    for (size_t i = from; i < lines.count && i <= at + LINES_AROUND; i++)
        usual = fmin(usual, fmax(lines_pitch(lines, i), USUAL_PITCH_MIN));
    return pitch > PARAGRAPH_PITCH || pitch > PARAGRAPH_STEP * usual;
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
            if (table_piece(table, line, column)->words > 0)
                filled++;
        if (filled > 1)
            rows++;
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
    return line->count == 1 && box_width(line->box) < SHORT_LINE_SHARE * sheet->width;
}

/* An address may start above what stands beside it, and may end below. */
static struct lines with_short_lines(const struct sheet *sheet, struct lines lines, size_t floor,
                                     struct lines part)
{
    size_t from = (size_t)(part.items - lines.items);
    size_t until = from + part.count;
    while (from > floor && is_short(sheet, &lines.items[from - 1]) &&
           lines_pitch(lines, from) < BLOCK_PITCH)
        from--;
    while (until < lines.count && is_short(sheet, &lines.items[until]) &&
           lines_pitch(lines, until) < BLOCK_PITCH)
        until++;
    return lines_part(lines, from, until);
}

static bool may_be_a_row(const struct sheet *sheet, struct lines lines, size_t at)
{
    if (lines.items[at].count > 1)
        return true;
    return sheet->writer->table_overleaf && lines_zigzag(lines, at);
}

/* Whether the lines from `from` to before `until` may be stray cells of the table above them. */
static bool only_cells_between(const struct sheet *sheet, struct lines lines, size_t from,
                               size_t until)
{
    for (size_t i = from; i < until; i++)
        if (!is_short(sheet, &lines.items[i]))
            return false;
    for (size_t i = from; i <= until; i++)
        if (lines_pitch(lines, i) > PARAGRAPH_PITCH)
            return false;
    return true;
}

/* A page may end with a table's headings, and leave its rows to the next. */
static bool are_last_headings(const struct table *table, struct lines lines, size_t at)
{
    if (table->sheet->writer->table_on_page || line_has_figure(&lines.items[at]))
        return false;
    for (size_t i = at + 1; i < lines.count; i++)
        if (!is_short(table->sheet, &lines.items[i]))
            return false;
    return true;
}

static void write_table(const struct table *table, bool at_top)
{
    const struct sheet *sheet = table->sheet;
    lines_break(sheet->out, 2);
    if (at_top && table_is_adrift(table))
        lines_note(
            sheet->out, "Note",
            slice_of("these columns do not line up with those of the table on the page before"));
    if (table->unsure)
        lines_note(
            sheet->out, "Note",
            slice_of(
                "some cells of this table lie between two headings, and may belong to either"));
    table_write_rows(table);
    table_remember(table);
    lines_break(sheet->out, 2);
}

static void write_tables_and_prose(const struct sheet *sheet, struct lines lines, int depth)
{
    size_t written = 0; /* the lines before this one are written */
    size_t judged = 0;  /* and those before this one can be in no other table */
    bool after_wide_table = false;
    for (size_t at = 0; at < lines.count; at++) {
        if (at < judged || !may_be_a_row(sheet, lines, at))
            continue;
        struct table table = { .sheet = sheet, .lines = table_extent(sheet, lines, at, judged) };
        struct lines block = with_short_lines(sheet, lines, judged, table.lines);
        struct gutter gutter;
        if (depth < DEPTH_MAX && gutter_between_blocks(sheet, block, &gutter)) {
            size_t first = (size_t)(block.items - lines.items);
            write_plain(sheet, lines_part(lines, written, first));
            write_sides(sheet, block, gutter.x, depth);
            after_wide_table = false;
            judged = first + block.count;
            written = judged;
            continue;
        }
        size_t first = (size_t)(table.lines.items - lines.items);
        judged = first + table.lines.count;
        table.expected = sheet->writer->table_overleaf;
        if (after_wide_table && only_cells_between(sheet, lines, written, first))
            table.expected = true;
        table_find_columns(&table);
        table_find_pieces(&table);
        if (is_a_table(&table)) {
            write_plain(sheet, lines_part(lines, written, first));
            write_table(&table, depth == 0 && first <= HEADER_LINES);
            after_wide_table = table.columns.count >= WIDE_COLUMNS;
            written = judged;
        } else if (are_last_headings(&table, lines, at)) {
            table_remember(&table);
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

void lines_write(const struct sheet *sheet, struct lines lines)
{
    write_lines(sheet, lines, 0);
}
