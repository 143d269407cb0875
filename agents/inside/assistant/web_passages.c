#include "agents/inside/assistant/web_passages.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/split.h"
#include "agents/inside/index/words.h"
#include "agents/inside/tools/web_client.h"
#include "schemas/codec.h"

enum { TERMS_MAX = 48, USUAL_WORDS = 80, PICKS_MAX = 8 };
enum { TIMES_WORSE_MAX = 8 }; /* than the best passage */

/* BM25's usual constants: how soon more uses of a word stop counting, and how much length does. */
#define SATURATION 1.2
#define LENGTH_SHARE 0.75
/* A very short passage is a heading or a caption, and is not favoured for being short. */
#define LEAST_LENGTH 0.7
/* Of a passage's score, the part that depends on how likely its page is. */
#define STANDING_SHARE 0.3

struct candidate {
    Pb__Source source;
    double standing;
    size_t place; /* among its page's passages */
    size_t order; /* among all */
    size_t word_count;
    unsigned uses[TERMS_MAX];
    double score;
};

struct page_terms {
    struct {
        struct slice stem;
        double weight;
        size_t passages; /* that use it */
    } items[TERMS_MAX];
    size_t count;
};

void candidates_add(struct candidates *candidates, const Pb__Source *page, double standing,
                    struct arena *arena)
{
    struct slice rest = slice_of(page_prose(page, arena));
    struct slice passage;
    size_t place = 0;
    while (split_next(&rest, PB__READING__SHAPE__PROSE, &passage)) {
        passage = slice_trim(passage);
        if (passage.len == 0)
            continue;
        struct candidate *candidate = arena_alloc(arena, sizeof *candidate);
        candidate->source = *page;
        candidate->source.text = arena_text(arena, passage);
        candidate->source.n_holds = 0;
        candidate->standing = standing;
        candidate->place = place++;
        candidate->order = candidates->count;
        ARENA_PUSH(arena, candidates->items, candidates->count, candidate);
    }
}

static struct page_terms terms_for(const struct web_query *query, struct arena *arena)
{
    const double topic_weight = 0.3; /* the pages were found by the topic, so it tells little */
    struct page_terms terms = { 0 };
    struct word word = { 0 };
    for (size_t i = 0; i < query->count; i++) {
        struct slice rest = slice_of(query->words[i].text);
        while (terms.count < TERMS_MAX && words_next(&rest, &word)) {
            terms.items[terms.count].stem =
                slice_of(arena_text(arena, words_stem(buf_slice(&word.folded))));
            terms.items[terms.count].weight = query->words[i].of_topic ? topic_weight : 1;
            terms.count++;
        }
    }
    buf_free(&word.folded);
    return terms;
}

static void count_uses(struct candidate *candidate, struct page_terms *terms)
{
    struct slice rest = slice_of(candidate->source.text);
    struct word word = { 0 };
    while (words_next(&rest, &word)) {
        struct slice stem = words_stem(buf_slice(&word.folded));
        candidate->word_count++;
        for (size_t i = 0; i < terms->count; i++) {
            if (!slice_equal(stem, terms->items[i].stem))
                continue;
            if (candidate->uses[i] == 0)
                terms->items[i].passages++;
            candidate->uses[i]++;
        }
    }
    buf_free(&word.folded);
}

/* BM25, and something for standing early on a likely page, where the gist usually is. */
static double score_of(const struct candidate *candidate, const struct page_terms *terms,
                       size_t passage_count)
{
    double length = fmax((double)candidate->word_count / USUAL_WORDS, LEAST_LENGTH);
    double damping = SATURATION * (1 - LENGTH_SHARE + LENGTH_SHARE * length);
    double score = 0;
    for (size_t i = 0; i < terms->count; i++) {
        double with = (double)terms->items[i].passages;
        double rarity = log(1 + ((double)passage_count - with + 0.5) / (with + 0.5));
        double uses = candidate->uses[i];
        double fit = uses * (SATURATION + 1) / (uses + damping);
        score += terms->items[i].weight * rarity * fit;
    }
    double early = 1.0 / (double)(candidate->place + 1);
    double trust = 1 - STANDING_SHARE + STANDING_SHARE * candidate->standing;
    return score * trust + early * candidate->standing;
}

static int by_score(const void *a, const void *b)
{
    const struct candidate *one = *(const struct candidate *const *)a;
    const struct candidate *other = *(const struct candidate *const *)b;
    if (one->score > other->score)
        return -1;
    if (one->score < other->score)
        return 1;
    return one->order < other->order ? -1 : 1;
}

static bool is_picked(const struct sources *picked, const char *text)
{
    for (size_t i = 0; i < picked->count; i++)
        if (strstr(picked->items[i]->text, text) != NULL)
            return true;
    return false;
}

struct sources candidates_pick(const struct candidates *candidates, const struct web_query *query,
                               size_t bytes, struct arena *arena)
{
    struct sources picked = { .note = "" };
    if (candidates->count == 0)
        return picked;
    struct page_terms terms = terms_for(query, arena);
    for (size_t i = 0; i < candidates->count; i++)
        count_uses(candidates->items[i], &terms);
    for (size_t i = 0; i < candidates->count; i++)
        candidates->items[i]->score = score_of(candidates->items[i], &terms, candidates->count);
    qsort((void *)candidates->items, candidates->count, sizeof(struct candidate *), by_score);

    /* What fits far worse than the best only distracts a small model, and takes time to read. */
    double floor = 0;
    if (query->count > 0)
        floor = candidates->items[0]->score / TIMES_WORSE_MAX;
    for (size_t i = 0; i < candidates->count && picked.count < PICKS_MAX; i++) {
        Pb__Source *source = &candidates->items[i]->source;
        size_t size = strlen(source->text) + strlen(source->title);
        if (candidates->items[i]->score < floor || size > bytes)
            break;
        if (is_picked(&picked, source->text))
            continue;
        bytes -= size;
        ARENA_PUSH(arena, picked.items, picked.count, source);
    }
    return picked;
}
