/* Excel's number formats, such as `#,##0.00 "kg";[Red](0.00)`: ECMA-376, part 1, 18.8.31.
 * The only C library for them is part of a desktop toolkit. */
#ifndef AGENTS_READER_NUMBER_FORMAT_H
#define AGENTS_READER_NUMBER_FORMAT_H

#include "base/arena.h"

enum format_part_kind {
    PART_LITERAL,
    PART_DIGIT, /* 0, # or ? */
    PART_POINT,
    PART_COMMA,
    PART_PERCENT,
    PART_EXPONENT,
    PART_SLASH,
    PART_GENERAL,
    PART_TEXT,    /* @ */
    PART_DATE,    /* a run of y, m, d, h or s */
    PART_ELAPSED, /* [h], [mm] or [ss] */
    PART_AM_PM,
};

struct format_part {
    enum format_part_kind kind;
    struct slice text;
};

struct format_section {
    struct format_part *parts;
    size_t count;
    struct slice comparison; /* "<=" in [<=100]; empty if it has no condition */
    double bound;
    bool white;
};

enum { SECTIONS_MAX = 4 };
struct number_format {
    struct format_section sections[SECTIONS_MAX];
    size_t count;
};

struct format_options {
    bool from_1904; /* the day that dates are counted from */
    bool for_draft; /* what the format hides is left out */
};

/* number_format_parse.c. A code that is too long for Excel counts as "General". */
NEVER_NULL const struct number_format *number_format_parse(const char *code, struct arena *arena);
/* The code that a file means by a number alone. */
NEVER_NULL const char *number_format_built_in(long id);
/* The place of the first part of this kind, or `count`. */
size_t format_find(const struct format_section *section, enum format_part_kind kind);
bool format_has(const struct format_section *section, enum format_part_kind kind);

/* number_format.c. Both append the cell as cells.h describes. */
void number_format_number(struct buf *out, const struct number_format *format, double value,
                          struct format_options options);
void number_format_text(struct buf *out, const struct number_format *format, struct slice text,
                        struct format_options options);

/* number_format_date.c. `days` counts from the workbook's first day. */
void number_format_date(struct buf *out, const struct format_section *section, double days,
                        struct format_options options);

#endif
