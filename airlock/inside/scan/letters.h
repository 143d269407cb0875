/* The letters and digits of all views, with nothing between them, to compare with known secrets. */
#ifndef AIRLOCK_LETTERS_H
#define AIRLOCK_LETTERS_H

#include "airlock/inside/scan/views.h"
#include "schemas/never_send_list.h"

struct letter {
    int32_t folded; /* 0 ends a view */
    struct span origin;
    uint8_t view;
    bool starts; /* a word or a number starts here */
};

struct letters {
    struct view *views;
    struct letter *at; /* the caller frees them */
    size_t count;
};

/* Fills `letters` from its views, if that has not been done. */
void letters_need(struct letters *letters);
/* Whether it belongs to a script that puts no spaces between words. */
bool letter_is_unspaced(int32_t letter);
struct span letters_origin(const struct letter *first, size_t count);

/* Reorders the hashes of `list`. */
void flag_never_send(struct scan *scan, struct letters *letters, struct never_send_list *list);
/* Identifiers and runs of words from the person's files and local conversations. */
void flag_copies(struct scan *scan, struct letters *letters);

#endif
