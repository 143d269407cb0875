/* Word processors store no clause numbers: they count them. This counts the same way. */
#ifndef AGENTS_READER_CLAUSES_H
#define AGENTS_READER_CLAUSES_H

#include "agents/inside/reader/symbols.h"

enum { LEVELS = 10 };

struct level {
    const char *numerals; /* by Word's name: "decimal", "lowerRoman", "bullet". NULL is a bullet */
    const char *pattern;  /* "%1.%2", where %n is the count at level n; or a bullet's character */
    const struct symbol_font *font;
    long start;
    long
        kept_from; /* items at this level and below it do not restart the count; LEVELS if all do */
    bool legal;    /* the levels above are given in figures */
};

/* Starts as { 0 }. */
struct counts {
    bool begun[LEVELS];
    long at[LEVELS];
};

/* Numerals that are not known are given as figures. */
void clause_number(struct buf *out, const char *numerals, long number);
/* Counts one more item at `depth`, which starts at 0, and appends its label: "2.1", "(iv)", "-". */
void clause_next(struct buf *label, const struct level levels[static LEVELS], struct counts *counts,
                 long depth);
/* Writes a paragraph with its label, which may be empty. `heading` is a level or 0. */
void clause_write(struct buf *out, struct slice label, long heading, struct slice text,
                  bool for_draft);

#endif
