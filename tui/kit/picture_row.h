/* How much one row of text looks like a row of a code. For picture.c, which judges runs of them. */
#ifndef TUI_KIT_PICTURE_ROW_H
#define TUI_KIT_PICTURE_ROW_H

#include "base/buf.h"

enum { PICTURE_COLUMNS = 512 };

/* A stretch that is made of just two symbols, which take turns in dabs: "##  #   ###" has five. */
struct two_tone {
    struct tone {
        int32_t symbol;
        size_t columns;    /* in all */
        size_t earlier[2]; /* the widths of its last two dabs */
        int surprises;     /* dabs that were as wide as neither of those */
    } now, other;
    size_t dab; /* the width so far of the one being read, which is of `now` */
};

/* A stretch of any ink, with gaps in it, whose widths are all multiples of one dot. */
struct gapped {
    size_t ink, gap; /* the widths so far of the pair being read */
    size_t dot;      /* the greatest common divisor of those before */
    size_t first_gap;
    int gaps;
    int stray_gaps; /* that are not part of a table's gutter */
    bool uneven;
};

/* Starts as { 0 }, and serves for one row after another. */
struct picture_row {
    struct row_so_far {
        size_t column;
        int32_t last_point;
        struct two_tone by_character, by_weight;
        struct gapped gapped;
        int gaps, mosaics, surprises;
        bool has_stretch;
        bool in_word; /* since the last space, there were characters that differ */
    } so_far;
    /* For each column, a bit for this row and each of those above: whether it has ink. */
    uint8_t inked[PICTURE_COLUMNS];
};

struct row_verdict {
    bool looks_drawn; /* it may belong to a picture, if only as its edge */
    int surprises;
};

void picture_row_add(struct picture_row *row, int32_t point);
/* Whether the row so far ends in a word, and has nothing that looks drawn. */
bool picture_row_is_prose(const struct picture_row *row);
struct row_verdict picture_row_end(struct picture_row *row);

#endif
