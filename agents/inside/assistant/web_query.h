/* What to look up for the last message, decided by code for a model that cannot call tools. */
#ifndef AGENTS_WEB_QUERY_H
#define AGENTS_WEB_QUERY_H

#include "base/arena.h"
#include "schemas/agent.pb-c.h"

enum { KEY_WORDS_MAX = 24, GIVEN_ADDRESSES_MAX = 3 };

struct key_word {
    const char *text; /* as it was written */
    int rank;         /* the highest are kept when a search must be shortened */
    bool of_topic;    /* it comes from an earlier message */
};

struct web_query {
    struct key_word words[KEY_WORDS_MAX];
    size_t count;
    size_t own_count; /* those of the last message */
    const char *addresses[GIVEN_ADDRESSES_MAX];
    size_t address_count;
    bool courtesy;     /* such as "thanks" */
    bool follow_up;    /* it makes sense only with what came before */
    const char *topic; /* then, the earlier question that it follows */
};

/* Whether a folded word is too common to search for. */
bool is_filler(struct slice word);

struct web_query web_query_of(const Pb__Task *task, struct arena *arena);
/* The best `most` of the words, in their order. */
NEVER_NULL const char *web_query_text(const struct web_query *query, size_t most,
                                      struct arena *arena);

#endif
