/* Puts each phrase of a table in a column. */
#include <math.h>

#include "agents/inside/reader/page_table.h"

/* A rule is a part of the grid if it runs down through this many of the lines. */
static const double GRID_RULE_LINES = 0.25;
/* A gap may be between two cells if it is this many letters wide... */
static const double GAP_LETTERS = 0.85;
/* ...and this many times its phrase's other spaces. In Courier, each space is a letter wide. */
static const double GAP_SPACES = 1.25;
/* How far a cell may start from its column's edge, in letters. */
static const double EDGE_SLACK = 0.3;

/* Whether the rule between this column and the one before it stops for this line. */
static bool is_merged_leftwards(const struct table *table, size_t line, size_t column)
{
    const struct line *lines = table->lines.items;
    double left = table->columns.items[column - 1].right;
    double right = table->columns.items[column].left;
    if (rule_parts(table->sheet, &lines[line], left, right))
        return false;
    if (!rule_parts(table->sheet, &lines[line], 0, left))
        return false; /* the line is outside the grid */
    size_t parted = 0;
    for (size_t i = 0; i < table->lines.count; i++)
        if (rule_parts(table->sheet, &lines[i], left, right))
            parted++;
    return share(parted, table->lines.count) >= GRID_RULE_LINES;
}

/* A band of headings may have several cells, and no rules between them. */
static bool is_in_open_band(const struct table *table, size_t at)
{
    const struct columns *columns = &table->columns;
    const struct line *line = &table->lines.items[at];
    double left = columns->items[0].right;
    double right = columns->items[columns->count - 1].left;
    if (rule_parts(table->sheet, line, left, right))
        return false;
    if (line->count > 1 || (at > 0 && lines_interleave(table->lines, at)))
        return true;
    return at + 1 < table->lines.count && lines_interleave(table->lines, at + 1);
}

/* Words that are centred in a merged cell belong to the first of its columns. */
static size_t start_of_cell(const struct table *table, size_t line, struct phrase phrase)
{
    size_t column = column_of(&table->columns, phrase.box);
    if (text_is_figure(phrase.words[0].text) || is_in_open_band(table, line))
        return column;
    while (column > 0 && table_piece(table, line, column - 1)->words == 0 &&
           is_merged_leftwards(table, line, column))
        column--;
    return column;
}

static void place(struct table *table, size_t line, struct phrase phrase)
{
    const struct columns *columns = &table->columns;
    size_t column = start_of_cell(table, line, phrase);
    bool spans = column + 1 < columns->count && phrase.box.right > columns->items[column + 1].left;
    if (spans && table_piece(table, line, column)->words > 0)
        column++;
    struct piece *piece = table_piece(table, line, column);
    if (piece->words == 0) {
        piece->box = phrase.box;
        piece->first_word = box_width(phrase.words[0].box);
    }
    piece->box = box_union(piece->box, phrase.box);
    piece->words += phrase.count;
    piece->spans = spans;
    phrase_write(&phrase, &piece->text);
}

/* The average of the phrase's spaces, but for the one before word `at`. 0 if it has no others. */
static double other_spaces(const struct phrase *phrase, size_t at)
{
    double sum = 0;
    size_t count = 0;
    for (size_t i = 1; i < phrase->count; i++) {
        if (i == at)
            continue;
        sum += phrase->words[i].box.left - phrase->words[i - 1].box.right;
        count++;
    }
    return count == 0 ? 0 : sum / (double)count;
}

/* A long cell may come so near to the next that the two were taken for one phrase. */
static bool starts_a_cell(const struct table *table, const struct phrase *phrase, size_t at)
{
    const struct word *word = &phrase->words[at];
    const struct word *before = &phrase->words[at - 1];
    size_t column = column_of(&table->columns, word->box);
    if (column == column_of(&table->columns, before->box))
        return false;
    double edge = table->columns.items[column].left;
    double letter = letter_width(word);
    if (before->box.right > edge + letter)
        return false;
    bool is_last = at + 1 == phrase->count;
    if (text_is_figure(word->text) && (is_last || text_is_figure(before->text)))
        return true;
    double gap = word->box.left - before->box.right;
    if (gap <= GAP_LETTERS * letter)
        return false;
    bool may_run_on = word->typewritten || text_starts_small(word->text);
    if (!may_run_on || fabs(word->box.left - edge) < EDGE_SLACK * letter)
        return true;
    return gap > GAP_SPACES * other_spaces(phrase, at);
}

static void place_in_parts(struct table *table, size_t line, const struct phrase *phrase)
{
    size_t start = 0;
    for (size_t at = 1; at < phrase->count; at++) {
        if (!starts_a_cell(table, phrase, at))
            continue;
        place(table, line, phrase_of(phrase->words + start, at - start));
        start = at;
    }
    place(table, line, phrase_of(phrase->words + start, phrase->count - start));
}

void table_find_pieces(struct table *table)
{
    size_t count = table->lines.count * table->columns.count;
    table->pieces = arena_alloc(table->sheet->arena, count * sizeof *table->pieces);
    for (size_t i = 0; i < table->lines.count; i++) {
        const struct line *line = &table->lines.items[i];
        if (line->count == 1) {
            place(table, i, line->phrases[0]); /* a title or a remark stays whole */
            continue;
        }
        for (size_t j = 0; j < line->count; j++)
            place_in_parts(table, i, &line->phrases[j]);
    }
}
