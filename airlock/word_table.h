/* A table of words, made at build time. Its file has a line of heading, then lines of a word, a
 * space and a value. Beside it, NAME.index is a hash table of where those lines start. */
#ifndef AIRLOCK_WORD_TABLE_H
#define AIRLOCK_WORD_TABLE_H

#include "base/buf.h"
#include "base/error.h"

struct word_table {
    struct slice text, index;
};

/* Maps the table `name` from the folder of our tables. */
MUST_CHECK bool word_table_open(struct word_table *table, const char *tables, const char *name,
                                struct error *err);
void word_table_close(struct word_table *table);

/* The word's value, which ends at a line end, or NULL. A damaged index can only miss words. */
const char *word_table_find(const struct word_table *table, struct slice word);

/* Makes the index of a table's text. */
void word_table_index(struct slice text, struct buf *index);
uint32_t word_hash(struct slice word);

#endif
