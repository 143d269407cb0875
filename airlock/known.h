/* The known words: a few lists from which a pick is cheap.
 *
 * A pick from them is two choices: a list, and one of its N entries, which costs log2 N whatever
 * the entry says. That is a code like any other of the meter's, provided that the lists were fixed
 * before the local agent chose. So the caller must add nothing that a local agent chose and that
 * has not been paid for. A site that plants words only makes its list longer, and each word dearer.
 */
#ifndef AIRLOCK_KNOWN_H
#define AIRLOCK_KNOWN_H

#include "base/arena.h"
#include "schemas/airlock.pb-c.h"

enum known_list {
    KNOWN_NOTES,         /* shareable notes, and their values */
    KNOWN_VALUES,        /* those values again, as keywords and places */
    KNOWN_NOTE_WORDS,    /* every run of up to three words in those notes */
    KNOWN_REQUEST_WORDS, /* likewise in the person's request */
    KNOWN_WEB_WORDS,     /* likewise in the web side's messages on the topic */
    KNOWN_WEB_NAMES,     /* those of the web's that start with capitals, which are far fewer */
    KNOWN_SENT,          /* details that have crossed on the topic */
    KNOWN_LISTS,
};

/* Starts as { 0 }. It is filled, then sealed, and only then asked. */
struct known {
    struct string_list lists[KNOWN_LISTS];
};

/* What follows the label of "Label: value". A note with no label is its own value. */
const char *note_value(const char *note);

void known_add_note(struct known *known, const char *note, struct arena *arena);
void known_add_words(struct known *known, enum known_list list, struct slice text,
                     struct arena *arena);
void known_add_sent(struct known *known, const Pb__Detail *detail, struct arena *arena);
void known_seal(struct known *known);

/* False if the detail is on no list. */
bool known_cost(const struct known *known, const Pb__Detail *detail, uint64_t *cost);
/* Appends every list, an entry to a line, for a digest. */
void known_write(const struct known *known, struct buf *out);

#endif
