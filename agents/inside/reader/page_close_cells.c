/* A column that is set to the right may almost touch one that is set to the left, as a payslip's
 * earnings touch its deductions. One line does not tell that gap from a space, but a table does:
 * the gap is wider than the table's spaces, and a heading and several cells start right after it.
 */
#include <math.h>
#include <stdlib.h>

#include "agents/inside/reader/page_table.h"

enum {
    CELLS_MIN = 2,          /* that start at one place, below a heading */
    CELLS_PER_CROSSING = 3, /* for each phrase that runs across that place */
};

/* In heights of a letter. */
static const double SLIP_MAX = 0.18;   /* a narrower gap is within a word */
static const double EDGE_SLACK = 0.03; /* between words that start at one place */
/* A gap between cells is this many times the table's space. */
static const double GAP_SPACES = 1.5;

/* In heights of a letter. */
static double gap_before(const struct word *word)
{
    return (word->box.left - word[-1].box.right) / box_height(word->box);
}

/* The narrowest, but for the slips between the parts of one word. */
static double table_space(struct lines lines)
{
    double narrowest = INFINITY;
    for (size_t i = 0; i < lines.count; i++) {
        for (size_t j = 0; j < lines.items[i].count; j++) {
            const struct phrase *phrase = &lines.items[i].phrases[j];
            for (size_t k = 1; k < phrase->count; k++)
                if (gap_before(&phrase->words[k]) > SLIP_MAX)
                    narrowest = fmin(narrowest, gap_before(&phrase->words[k]));
        }
    }
    return narrowest;
}

/* How the lines of a table stand to one place across it. */
struct edge {
    size_t headings, cells; /* that start there */
    size_t crossings;
};

static void edge_add(struct edge *edge, const struct line *line, double x, double wide)
{
    bool starts = false;
    bool has_figures = false;
    for (size_t i = 0; i < line->count; i++) {
        const struct phrase *phrase = &line->phrases[i];
        bool starts_here = false;
        for (size_t j = 0; j < phrase->count; j++) {
            const struct word *word = &phrase->words[j];
            if (text_is_figure(word->text))
                has_figures = true;
            if (fabs(word->box.left - x) < EDGE_SLACK * line->height)
                starts_here = j == 0 || gap_before(word) > wide;
        }
        if (starts_here)
            starts = true;
        else if (phrase->box.left < x && phrase->box.right > x)
            edge->crossings++;
    }
    if (starts && has_figures)
        edge->cells++;
    else if (starts)
        edge->headings++;
}

static bool starts_a_column(struct lines lines, const struct word *word, double wide)
{
    if (word->scanned || gap_before(word) <= wide)
        return false;
    struct edge edge = { 0 };
    for (size_t i = 0; i < lines.count; i++)
        if (lines.items[i].count > 1)
            edge_add(&edge, &lines.items[i], word->box.left, wide);
    if (edge.headings == 0 || edge.cells < CELLS_MIN)
        return false;
    return edge.crossings * CELLS_PER_CROSSING <= edge.cells;
}

static struct line parted(const struct table *table, const struct line *line, double wide)
{
    struct arena *arena = table->sheet->arena;
    struct line made = *line;
    made.phrases = NULL;
    made.count = 0;
    for (size_t i = 0; i < line->count; i++) {
        struct word *words = line->phrases[i].words;
        size_t count = line->phrases[i].count;
        size_t start = 0;
        for (size_t end = 1; end <= count; end++) {
            if (end < count && !starts_a_column(table->lines, &words[end], wide))
                continue;
            ARENA_PUSH(arena, made.phrases, made.count, phrase_of(words + start, end - start));
            start = end;
        }
    }
    return made;
}

void table_part_close_cells(struct table *table)
{
    double wide = GAP_SPACES * table_space(table->lines);
    struct lines lines = { 0 };
    for (size_t i = 0; i < table->lines.count; i++) {
        struct line line = table->lines.items[i];
        if (line.count > 1)
            line = parted(table, &line, wide);
        ARENA_PUSH(table->sheet->arena, lines.items, lines.count, line);
    }
    table->lines = lines;
}
