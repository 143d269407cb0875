/* Finding the figures of a text, and what each means.
 *
 * An answer's figure lists the meanings that would bear it out, and a source's figure lists those
 * that it bears out. So "27 September 2026" in a source also means "September 2026", but in an
 * answer it does not. A figure is found if the two lists meet. */
#ifndef AGENTS_CHECK_FIGURES_H
#define AGENTS_CHECK_FIGURES_H

#include "agents/inside/check/tokens.h"

enum sense {
    SENSE_NUMBER,        /* whatever its unit */
    SENSE_UNITLESS,      /* a number that names no unit, as in a table's cell */
    SENSE_MEASURE,       /* a number in a base unit */
    SENSE_PAIR,          /* 24/7, which need not be a date */
    SENSE_DATE,          /* 20260927 */
    SENSE_DAY_AND_MONTH, /* 927, in whatever year */
    SENSE_YEARLESS,      /* 927, with no year named */
    SENSE_MONTH,         /* 202609 */
    SENSE_DAY,           /* 27, as in "on the 27th" */
    SENSE_TIME,          /* minutes since midnight */
    SENSE_BLOOD_GROUP,
};

struct meaning {
    enum sense sense;
    unsigned base;   /* of a measure: see unit_base() */
    bool as_written; /* 1.240 or 1,240 as those digits, whether the mark is a decimal one or not */
    double value;
};

/* How a figure of an answer may also be found by its letters and digits. */
enum literal {
    LITERAL_NONE,
    LITERAL_NUMBER, /* a long number, which may be spaced otherwise */
    LITERAL_CODE,
    LITERAL_PHONE,
    LITERAL_ADDRESS, /* of a web page */
    LITERAL_WORDS,   /* a quotation */
};

enum { MEANINGS_MAX = 24 };

struct figure {
    size_t first, end; /* its tokens */
    struct meaning meanings[MEANINGS_MAX];
    size_t meaning_count;
    enum literal literal;
    uint64_t units;     /* that it names */
    int sign;           /* 1 or -1 if one is written */
    int year;           /* of a whole date */
    bool counts_things; /* as in "4 visits": it is in no unit, not even a heading's */
    bool in_prose; /* a small number beside a word, as in "14 Larch Rise": no amount of money */
};

enum { YEAR_FIRST = 1900, YEAR_LAST = 2199 };

/* How a text writes things, judged by the places where there is no doubt. */
struct habits {
    bool decimal_point, decimal_comma;
    bool day_first, month_first;
    uint64_t units; /* named anywhere, such as in a table's heading */
    bool years[YEAR_LAST - YEAR_FIRST + 1];
};

struct scan {
    const struct tokens *tokens;
    bool is_answer;
    struct habits habits;
    size_t at;
    struct figure last;
    /* In a source, the parts of "2 150.00" are read too. No longer figure starts before this. */
    size_t parts_until;
};

struct scan scan_of(const struct tokens *tokens, bool is_answer);
/* False at the end of the text. */
bool scan_next(struct scan *scan, struct figure *figure);

/* For the readers below. */
void figure_add(struct figure *figure, enum sense sense, double value);
/* Whether the token is a dash or a word such as "to". */
bool scan_is_range(const struct scan *scan, size_t at);

/* Each tries the token at `figure->first`, and on success sets `figure->end`. Success with no
 * meaning and no literal means that those tokens are no figure. */
bool read_address(struct scan *scan, struct figure *figure);
bool read_amount(struct scan *scan, struct figure *figure);
bool read_blood_group(struct scan *scan, struct figure *figure);
bool read_code(struct scan *scan, struct figure *figure);
bool read_date(struct scan *scan, struct figure *figure);
bool read_digit_groups(struct scan *scan, struct figure *figure);
bool read_size(struct scan *scan, struct figure *figure);
bool read_time(struct scan *scan, struct figure *figure);

/* Adds the meanings of a time that does not say which half of the day it is in. */
void figure_add_loose_time(struct figure *figure, int hour, int minute);

/* The next quotation of an answer, from token `*at` on, which it moves. One with an ellipsis comes
 * as its parts: `*until` starts as 0, and keeps the place of the closing mark between calls. */
bool quotation_next(const struct tokens *tokens, size_t *at, size_t *until, struct figure *figure);

#endif
