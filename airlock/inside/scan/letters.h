/* The letters and digits of all views, with nothing between them, to compare with known secrets. */
#ifndef AIRLOCK_LETTERS_H
#define AIRLOCK_LETTERS_H

#include "airlock/inside/scan/views.h"
#include "airlock/inside/scan/window.h"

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
struct span letters_origin(const struct letter *first, size_t count);

/* Reorders the hashes of `list`. */
void flag_never_send(struct scan *scan, struct letters *letters, struct view *respelled,
                     struct never_send_list *list);
/* Identifiers and runs of words from the person's files and local conversations. */
void flag_copies(struct scan *scan, struct letters *letters);

#endif
