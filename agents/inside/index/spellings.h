/* The other ways to write a word, which the index keeps in the same place as the word itself:
 *
 *   Wi-Fi, O'Brien         wifi, obrien
 *   Müller                 mueller
 *   1,204 and 1.204        1204
 *   (617) 555-0142         6175550142, and 5550142
 *   Hausratversicherung    each of its tails, so that a search for their starts finds any part
 *
 * Tails are kept in capitals. So they meet no whole word, and the stemmer leaves them alone. */
#ifndef AGENTS_INDEX_SPELLINGS_H
#define AGENTS_INDEX_SPELLINGS_H

#include "agents/inside/index/words.h"

/* Before a word in a query, this asks for tails. Folding takes it out of what a person types. */
#define SPELLINGS_PART_MARK "<"

enum {
    PART_LETTERS_MIN = 4,
    NUMBER_BYTES_MAX = 34, /* the longest IBAN */
    NUMBER_STARTS = 3,     /* a number may be typed without its country and its area */
};

/* Starts as { 0 }, and is given each word of a text in turn. */
struct spellings {
    struct buf found; /* for the last word, each followed by a space */
    const char *end_of_last;
    struct buf joined;    /* the words since the last space */
    struct buf thousands; /* the digits of an amount */
    size_t after_space;   /* where those after its last space start */
    struct buf number;    /* the groups of a phone number or an account */
    size_t starts[NUMBER_STARTS], groups;
};

void spellings_next(struct spellings *spellings, const struct word *word);
void spellings_free(struct spellings *spellings);

/* Whether the word could be one group of a longer number. */
bool spellings_is_group(const struct word *word);
/* Whether groups that were joined are enough to be a phone number, an account or a postcode. */
bool spellings_is_number(struct slice joined);
/* Appends the folded words of `text`, with "ue" for "ü" and so on. False, with nothing appended, if
 * it has no such letter. */
bool spellings_without_umlauts(struct buf *out, struct slice text);
/* Appends a folded word as a tail is kept. */
void spellings_put_tail(struct buf *out, struct slice folded);

#endif
