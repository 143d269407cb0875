/* The words that say what a question is about: those that are left when the rest is understood. */
#ifndef AGENTS_COMPUTE_TERMS_H
#define AGENTS_COMPUTE_TERMS_H

#include "agents/inside/compute/query.h"

struct terms_found {
    struct wording *wording;
    struct term kept[WORDING_WORDS_MAX]; /* set aside, before a period or a cue can take them */
};

/* Sets aside names of several words. Call it before the periods are taken. */
void terms_keep_long_names(struct terms_found *found, struct arena *arena);
/* Sets aside kinds of spending, accounts and other names. Call it before the cues are taken. */
void terms_keep_names(struct terms_found *found, struct arena *arena);
/* Gives the query those, and the words that nothing took. False if there are too many. */
MUST_CHECK bool terms_collect(struct terms_found *found, struct query *query);
/* Likewise, for a text that is nothing but a subject. */
MUST_CHECK bool terms_from_words(struct wording *wording, struct query *query, struct arena *arena);

#endif
