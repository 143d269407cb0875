/* Which rows, events or messages a query's terms mean. */
#ifndef AGENTS_COMPUTE_SUBJECT_H
#define AGENTS_COMPUTE_SUBJECT_H

#include "agents/inside/compute/query.h"

/* A row, an event or a message, as far as words go. */
struct item {
    const char *words;           /* all of them, folded */
    struct slice name, category; /* the payee or the sender; either may be empty */
    bool chosen;
};

struct items {
    struct item **items;
    size_t count;
};

enum certainty {
    NO_SUBJECT, /* there are no terms, so all are chosen */
    FOUND,
    PERHAPS, /* those chosen have only some of the words, or words like them */
    NOT_FOUND,
};

/* Sets `chosen` in each item. Appends a line to `caveats` for words that it had to pass over. */
enum certainty subject_choose(const struct query *query, struct items items, struct buf *caveats,
                              struct arena *arena);
/* Unchooses what stands after "except". subject_choose() does this too. */
void subject_exclude(const struct query *query, struct items items, struct buf *caveats);
/* Whether a folded text has the term's own word, or its plural. */
bool term_within(const struct term *term, const char *folded);
/* Whether it has that, or a word of the term's kind. */
bool term_names(const struct term *term, const char *folded);
/* Whether it has any of those, or a word like the term's. */
bool term_near(const struct term *term, const char *folded);
/* The terms as the person wrote them, such as "fuel and Aldi"; or those after "except". */
NEVER_NULL const char *subject_text(const struct query *query, bool excluded, struct arena *arena);
void subject_drop(struct query *query, size_t term);

#endif
