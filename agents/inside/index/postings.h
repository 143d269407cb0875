/* Where a term stands, across all the tables of words. */
#ifndef AGENTS_INDEX_POSTINGS_H
#define AGENTS_INDEX_POSTINGS_H

#include "agents/inside/index/database.h"

struct posting {
    int64_t id; /* a passage's, or in the names a file's */
    int times;
};

struct postings {
    struct posting *items; /* in order of id */
    size_t count;
    double share; /* of all passages that hold the term; an estimate, if the list was cut */
};

struct shard {
    const char *query;
    int64_t passages;
};

struct shards {
    struct shard **items; /* newest first */
    size_t count;
    int64_t passages;
};

struct shards postings_begin(struct database *index, struct arena *arena);
/* Once it has `enough`, it leaves the older shards out. */
struct postings postings_in_text(struct database *index, struct shards shards, const char *term,
                                 size_t enough, struct arena *arena);
struct postings postings_in_names(struct database *index, const char *term, struct arena *arena);
/* How often the term stands there. */
int postings_times(struct postings postings, int64_t id);
/* Whether the term stands anywhere in the document. */
bool postings_in_document(struct postings postings, int64_t document);

/* BM25's two factors: how much a term tells, and how much its repeats add. */
double postings_rarity(struct postings postings, struct shards shards);
double postings_weight(int times);

#endif
