/* Ranking texts that are in no index, by the words that they share with a question. */
#ifndef AGENTS_RECALL_MATCHING_H
#define AGENTS_RECALL_MATCHING_H

#include "base/arena.h"
#include "schemas/agent.pb-c.h"

enum { MATCHER_TERMS = 64 };

/* Starts as { 0 }. It is asked, then reads every text, and only then gives shares. */
struct matcher {
    struct {
        const char *stems;
        size_t texts; /* that have it */
    } terms[MATCHER_TERMS];
    size_t term_count, text_count;
};

/* Adds the words of a question, but for the commonest, and for the folded words in `ignored`. */
void matcher_ask(struct matcher *matcher, const char *question, const char *ignored,
                 struct arena *arena);
/* Gives a bit for each term that the text has. */
uint64_t matcher_terms(const struct matcher *matcher, struct slice text);
/* The same, and counts the text, so that rare terms weigh more. */
uint64_t matcher_read(struct matcher *matcher, struct slice text);
/* From 0 to 1: how much of the question those terms are. */
double matcher_share(const struct matcher *matcher, uint64_t terms);

struct scored {
    double score;
    size_t place; /* in the caller's own list */
};

/* Best first, and of two that are as good, the one with the lower place. */
void scored_sort(struct scored *items, size_t count);

/* The words of a text, folded as index/words.h folds, with a space before and after each. */
NEVER_NULL char *folded_words(struct slice text, struct arena *arena);
/* Whether the folded words match `pattern`, an extended regular expression of our own. */
bool words_match(const char *pattern, struct slice text);
/* Whether the text has every word of `part`, in a row. */
bool has_words_of(struct slice text, struct slice part);

#endif
