/* The words of a page as lines, and a line as phrases with wide gaps between them. */
#ifndef AGENTS_READER_PAGE_LINES_H
#define AGENTS_READER_PAGE_LINES_H

#include "agents/inside/reader/page.h"

struct phrase {
    struct word *words; /* from left to right */
    size_t count;
    struct box box;
};

struct line {
    struct phrase *phrases; /* at least one, from left to right */
    size_t count;
    struct box box;
    double base, height; /* of its letters */
};

struct lines {
    struct line *items; /* from the top down */
    size_t count;
};

/* One part of a page that is being written, turned upright. */
struct sheet {
    struct page_writer *writer;
    struct buf *out;
    struct arena *arena;
    double width;
    struct box *across, *down; /* its rules */
    size_t across_count, down_count;
};

/* Sorts the words, and borrows them. */
struct lines lines_of(const struct sheet *sheet, struct word *words, size_t count);
struct lines lines_part(struct lines lines, size_t from, size_t until);
/* The lines that the phrases make which start from `left` on, and before `right`. */
struct lines lines_between(const struct sheet *sheet, struct lines lines, double left,
                           double right);
/* The step down to line `at` from the one above, in heights of a letter. Close print has 1.2. */
double lines_pitch(struct lines lines, size_t at);
/* Whether line `at` is only half a line below the one above, as when cells are centred on their
 * row's height. */
bool lines_interleave(struct lines lines, size_t at);
/* Whether it also lies beside that line, so that the two are cells of one row. */
bool lines_zigzag(struct lines lines, size_t at);
/* Writes prose and tables in the order of reading. */
void lines_write(const struct sheet *sheet, struct lines lines);

struct phrase phrase_of(struct word *words, size_t count);
/* Appends the words in the order of reading, with a space before them unless they start a line. */
void phrase_write(const struct phrase *phrase, struct buf *out);
/* Whether it is long enough to be a line of prose. */
bool phrase_is_wordy(const struct phrase *phrase);
bool letter_runs_leftward(uint32_t point);
double letter_width(const struct word *word);

/* An amount, a date or another number, with a few letters at most. */
bool text_is_figure(const char *text);
bool text_starts_small(const char *text);
bool text_is_bullet(const char *text);
/* Whether a phrase of it starts with a figure. */
bool line_has_figure(const struct line *line);

/* Whether a rule runs down between the two places, at the height of the line. */
bool rule_parts(const struct sheet *sheet, const struct line *line, double left, double right);
/* How much of the width of `span` has a rule that runs across between the two lines, from 0 to 1.
 */
double rule_between(const struct sheet *sheet, const struct line *upper, const struct line *lower,
                    struct box span);

#endif
