/* The payees or senders among some items, each once. */
#ifndef AGENTS_COMPUTE_NAMES_H
#define AGENTS_COMPUTE_NAMES_H

#include "agents/inside/compute/subject.h"

struct name {
    const char
        *text; /* without what banks add: "TESCO" for "CARD PAYMENT TO TESCO 2041 ON 03/04" */
    struct items items;
    double score; /* for whoever wants to put them in another order */
};

struct names {
    struct name **items;
    size_t count;
};

enum names_wanted { NAMES_ALL, NAMES_CHOSEN, NAMES_NOT_CHOSEN };

/* The commonest first. */
struct names names_of(struct items items, enum names_wanted wanted, struct arena *arena);
/* Likewise, of their categories. */
struct names categories_of(struct items items, struct arena *arena);
void names_sort_by_score(struct names names);
/* "A, B, C and 4 others" */
NEVER_NULL const char *names_text(struct names names, struct arena *arena);
NEVER_NULL const char *name_tidy(struct slice written, struct arena *arena);

#endif
