/* A page as words with boxes, from a PDF or from OCR, and how it is written as text: prose in the
 * order of reading, and tables as rows. Lengths are in the pixels of the page's picture.
 *
 * The steps, each in a file whose name starts with page_:
 *   layers       sets apart the words that run another way, and watermarks
 *   lines        makes words into lines, and lines into phrases
 *   gutters      finds columns of prose; sides finds an address or a list beside other text
 *   extent       finds the lines of a table
 *   columns      finds its columns, with close_cells; earlier takes them from a page before
 *   pieces       puts each phrase in a column
 *   rows         joins lines into rows, from a study of the table, or as centred cells
 *   write        leads through those steps, and cells writes the rows */
#ifndef AGENTS_READER_PAGE_H
#define AGENTS_READER_PAGE_H

#include "base/arena.h"

#define TICKED "[x]"
#define NOT_TICKED "[ ]"

enum { TURNS = 4, PAGE_COLUMNS_MAX = 64, TABLES_REMEMBERED = 4 };

struct box {
    double left, top, right, bottom;
};

struct word {
    const char *text;
    struct box box; /* as tall as its line, whatever its letters are */
    int turns;      /* clockwise quarter turns, from 0 to 3: with 1 it runs down the page */
    bool struck;
    bool scanned;     /* the box is only as wide as its ink, so the gaps beside it are uneven */
    bool typewritten; /* in Courier, whose box is lower than that of other fonts */
};

/* Starts with its size, and nothing else. */
struct page {
    double width, height;
    struct arena arena;
    struct word *words;
    size_t word_count;
    struct box *rules; /* lines that are drawn across or down */
    size_t rule_count;
};

struct columns {
    struct box items[PAGE_COLUMNS_MAX]; /* only `left` and `right` count */
    size_t count;
};

/* Lasts for a document. Starts as { 0 }, with `for_draft` if that is wanted. */
struct page_writer {
    bool for_draft;
    bool any_figures; /* a table had three columns or more, and figures in one */
    /* The latest first, as parts of the page's width. A table that goes on over pages keeps its
     * columns, even where one of them has no heading and nothing in it. */
    struct columns recent[TABLES_REMEMBERED];
    bool table_on_page;  /* the page at hand has had such a table */
    bool table_overleaf; /* the page before had one, and this page has had none yet */
};

void page_add(struct page *page, struct word word);
/* The nearest word on the same line, or NULL. */
const struct word *page_word_beside(const struct page *page, struct box place);
/* The `turns` that most of its words have. */
int page_turns(const struct page *page);
/* Puts TICKED or NOT_TICKED in the place of whatever is written in the box. */
void page_add_tick(struct page *page, struct box box, bool ticked);
/* Drops the words whose `text` has been set to NULL. */
void page_sweep(struct page *page);
void page_write(struct page_writer *writer, struct page *page, struct buf *out);

double box_width(struct box box);
double box_height(struct box box);
struct box box_union(struct box one, struct box other);
/* How far the two lie above one another. Below zero, it is the gap between them. */
double box_overlap_across(struct box one, struct box other);
bool box_holds_middle(struct box outer, struct box inner);
/* Where the box lies once the page is turned back by `turns`, so that such words are upright. */
struct box box_upright(struct box box, int turns, const struct page *page);

/* From 0 to 1, and 0 if there is nothing. */
static inline double share(size_t part, size_t whole)
{
    return whole == 0 ? 0 : (double)part / (double)whole;
}

#endif
