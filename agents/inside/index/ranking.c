/* Words and meaning each name candidates, and every candidate then gets both scores, which are
 * added. The weights were chosen on two invented households: see `./run bench household`.
 *
 * No score shows that the files do not hold the answer, so the nearest passages are given all the
 * same. */
#include "agents/inside/index/ranking.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "agents/inside/index/document_row.h"
#include "agents/inside/index/nearby.h"
#include "agents/inside/index/order.h"
#include "agents/inside/index/postings.h"
#include "agents/inside/index/split.h"
#include "agents/inside/index/terms.h"

enum {
    POSTINGS_ENOUGH = 2000, /* of a word that is this common, only the newest places count */
    BY_WORDS = 200,         /* candidates that the words may name */
    BY_NAME = 20,           /* a word that is in more files' names points to none of them */
    BY_MEANING = 1000,      /* candidates that the meaning may name */
    FINALISTS = 150,        /* whose text is read */
    TYPICAL_SAMPLE = 100,   /* passages from which the household's average meaning is taken */
    HALF_TRUSTED = 50,      /* with this many passages in all, half of that average counts */
    PAIRS_MAX = 4,          /* of words that stand side by side in the question */
};

#define WORDS_WEIGHT 0.5
#define PAIR_WEIGHT 0.5
/* What a word counts if it is not in the passage itself. */
#define IN_HEADING 0.6
#define IN_DOCUMENT 0.3
/* The share of its score that an advertisement loses, and that a mail's header lines keep. */
#define ADVERT_PENALTY 0.6
#define ENVELOPE_SHARE 0.35
/* Of the cosines that are spread from 0 to 1. Any less would blow up differences of chance. */
#define LEAST_SPAN 0.1

struct term {
    struct postings text, names;
    double weight;
    bool is_pair;
};

struct candidate {
    int64_t id;
    double words;     /* how much of the question's words it has, from 0 to 1 */
    double closeness; /* in meaning */
    double score;     /* what the step in hand sorts by */
    bool has_meaning;
};

struct work {
    const struct question *question;
    struct ranking *ranking;
    struct arena *arena;
    struct database *index;
    struct term terms[TERMS_MAX];
    size_t term_count;
    double all_weight;
    struct candidate *candidates;
    size_t count;
    float query[DIMENSIONS_MAX];
    float typical[DIMENSIONS_MAX];
    size_t dimensions;
    struct nearby_scan scan;
};

static void add_candidate(struct work *work, int64_t id, double score)
{
    work->candidates =
        arena_grow(work->arena, work->candidates, work->count, sizeof *work->candidates);
    work->candidates[work->count++] = (struct candidate){ .id = id, .score = score };
}

static int by_id(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    return lower_first(a->id, b->id);
}

/* Of two that are as good, the one that was indexed later comes first. */
static int by_score(const void *left, const void *right)
{
    const struct candidate *a = left, *b = right;
    if (a->score != b->score)
        return better_first(a->score, b->score);
    return higher_first(a->id, b->id);
}

static void sort(struct work *work, int (*order)(const void *, const void *), size_t keep)
{
    if (work->count > 0)
        qsort(work->candidates, work->count, sizeof *work->candidates, order);
    if (work->count > keep)
        work->count = keep;
}

/* Leaves each passage once, with the sum of its scores. */
static void merge_repeats(struct work *work)
{
    sort(work, by_id, SIZE_MAX);
    size_t kept = 0;
    for (size_t i = 0; i < work->count; i++) {
        if (kept > 0 && work->candidates[kept - 1].id == work->candidates[i].id)
            work->candidates[kept - 1].score += work->candidates[i].score;
        else
            work->candidates[kept++] = work->candidates[i];
    }
    work->count = kept;
}

/* Whether some passage has both this term and the next. Asking for a pair costs as much as a word.
 */
static bool may_stand_together(const struct term *first)
{
    const struct term *second = first + 1;
    for (size_t i = 0; i < first->text.count; i++)
        if (postings_times(second->text, first->text.items[i].id) > 0)
            return true;
    return false;
}

static void look_up_terms(struct work *work, struct shards shards)
{
    struct terms terms = terms_of(work->question->text, true, work->arena);
    size_t singles = terms.count;
    terms_add_pairs(&terms, work->arena);
    work->term_count = MIN(terms.count, singles + PAIRS_MAX);
    for (size_t i = 0; i < work->term_count; i++) {
        struct term *term = &work->terms[i];
        term->is_pair = i >= singles;
        if (term->is_pair && !may_stand_together(&work->terms[i - singles]))
            continue;
        term->text =
            postings_in_text(work->index, shards, terms.queries[i], POSTINGS_ENOUGH, work->arena);
        term->names = postings_in_names(work->index, terms.queries[i], work->arena);
        term->weight = postings_rarity(term->text, shards);
        if (term->is_pair)
            term->weight *= PAIR_WEIGHT;
        /* A word that no file has makes the rest count for less. Most pairs are in none. */
        if (!term->is_pair || term->text.count > 0)
            work->all_weight += term->weight;
    }
}

/* A match in a heading or a name stands for the start of the document, after any envelope. */
static void add_start(struct work *work, int64_t document, double score)
{
    add_candidate(work, document * PASSAGES_PER_DOCUMENT, score);
    add_candidate(work, document * PASSAGES_PER_DOCUMENT + 1, score);
}

static void add_by_text(struct work *work, const struct term *term)
{
    for (size_t i = 0; i < term->text.count; i++) {
        int64_t id = term->text.items[i].id;
        if (id % PASSAGES_PER_DOCUMENT == TITLE_PLACE)
            add_start(work, id / PASSAGES_PER_DOCUMENT, term->weight * IN_HEADING);
        else
            add_candidate(work, id, term->weight);
    }
}

static void add_by_name(struct work *work, const struct term *term)
{
    if (term->names.count > BY_NAME)
        return;
    for (size_t i = 0; i < term->names.count; i++) {
        int64_t file = term->names.items[i].id;
        int64_t document =
            database_number(work->index, "SELECT id FROM documents WHERE file = ?", "i", file);
        add_start(work, document, term->weight);
    }
}

static void add_by_words(struct work *work)
{
    for (size_t t = 0; t < work->term_count; t++) {
        add_by_text(work, &work->terms[t]);
        add_by_name(work, &work->terms[t]);
    }
    merge_repeats(work);
    sort(work, by_score, BY_WORDS);
}

/* What all of this household's passages have in common says nothing about one of them. In a small
 * household the average is shrunk, or it would swallow what little there is. */
static void find_typical(struct work *work)
{
    int64_t first = database_number(work->index, "SELECT min(passage) FROM vectors", "");
    int64_t last = database_number(work->index, "SELECT max(passage) FROM vectors", "");
    int64_t passages = work->ranking->all_passages;
    double trust = (double)passages / (double)(passages + HALF_TRUSTED);
    for (int i = 0; i < TYPICAL_SAMPLE; i++) {
        float values[DIMENSIONS_MAX];
        int64_t from = first + (last - first) / TYPICAL_SAMPLE * i;
        int64_t passage = database_number(
            work->index, "SELECT passage FROM vectors WHERE passage >= ? LIMIT 1", "i", from);
        if (!vectors_read(work->index, passage, values, work->dimensions))
            continue;
        for (size_t j = 0; j < work->dimensions; j++)
            work->typical[j] += (float)(values[j] * trust / TYPICAL_SAMPLE);
    }
}

static void take_off_typical(const struct work *work, float *values)
{
    for (size_t i = 0; i < work->dimensions; i++)
        values[i] -= work->typical[i];
    vector_normalize(values, work->dimensions);
}

static bool read_meaning(struct work *work, int64_t passage, float *values)
{
    if (work->dimensions == 0 || !vectors_read(work->index, passage, values, work->dimensions))
        return false;
    take_off_typical(work, values);
    return true;
}

/* Leaves `dimensions` at 0 if the search must do without meaning. */
static void begin_by_meaning(struct work *work)
{
    const struct question *question = work->question;
    size_t dimensions = question->meaning.dimensions;
    work->ranking->passages_without_meaning = work->ranking->all_passages;
    if (dimensions == 0 || dimensions > DIMENSIONS_MAX)
        return;
    bool same_embedder =
        database_number(work->index, "SELECT embedder = ? FROM about", "t", question->embedder);
    if (!same_embedder) /* the vectors of two cannot be compared */
        return;
    memcpy(work->query, question->meaning.values, dimensions * sizeof *work->query);
    if (!vector_centre(work->index, work->query, dimensions))
        return;
    work->dimensions = dimensions;
    work->ranking->passages_without_meaning = vectors_missing(work->index);
    struct vector query = { work->query, dimensions };
    nearby_begin(&work->scan, query, BY_MEANING, work->ranking->all_passages);
}

static void add_by_meaning(struct work *work)
{
    if (work->dimensions == 0)
        return;
    struct neighbours near = nearby_finish(&work->scan, work->index, work->arena);
    for (size_t i = 0; i < near.count; i++)
        add_candidate(work, near.passages[i], 0);
    find_typical(work);
    take_off_typical(work, work->query);
}

static double share_of_all_terms(const struct work *work, double weight)
{
    if (work->all_weight > 0)
        return weight / work->all_weight;
    return 0;
}

/* How much of the question's words a passage has, from 0 to 1. `words` gets a bit for each that is
 * anywhere in its document. `file` is 0 while it is not known. */
static double coverage(const struct work *work, int64_t passage, int64_t file, uint32_t *words)
{
    int64_t document = passage / PASSAGES_PER_DOCUMENT;
    int64_t heading = document * PASSAGES_PER_DOCUMENT + TITLE_PLACE;
    double sum = 0;
    *words = 0;
    for (size_t t = 0; t < work->term_count; t++) {
        const struct term *term = &work->terms[t];
        bool in_name = file != 0 && postings_times(term->names, file) > 0;
        if (!in_name && !postings_in_document(term->text, document))
            continue;
        if (postings_times(term->text, passage) > 0)
            sum += term->weight;
        else if (in_name || postings_times(term->text, heading) > 0)
            sum += term->weight * IN_HEADING;
        else
            sum += term->weight * IN_DOCUMENT;
        if (!term->is_pair)
            *words |= UINT32_C(1) << t;
    }
    return share_of_all_terms(work, sum);
}

/* Embedders differ in how near is near, so the nearest passage gets 1, and the hundredth 0. One
 * that has no vector yet is taken to be as near as its words are. */
static void scale_closeness(struct work *work)
{
    enum { FAR_PLACE = 100 };
    sort(work, by_score, SIZE_MAX);
    size_t measured = 0;
    while (measured < work->count && work->candidates[measured].has_meaning)
        measured++;
    double nearest = 0;
    if (measured > 0)
        nearest = work->candidates[0].score;
    double far = 0;
    if (measured > FAR_PLACE)
        far = work->candidates[FAR_PLACE].score;
    double span = fmax(nearest - far, LEAST_SPAN);
    for (size_t i = 0; i < work->count; i++) {
        struct candidate *candidate = &work->candidates[i];
        if (candidate->has_meaning)
            candidate->closeness = (candidate->score - far) / span;
        else
            candidate->closeness = candidate->words;
    }
}

static void score_candidates(struct work *work)
{
    const double no_cosine = -2; /* sorts after every real one */
    merge_repeats(work);
    for (size_t i = 0; i < work->count; i++) {
        struct candidate *candidate = &work->candidates[i];
        float values[DIMENSIONS_MAX];
        uint32_t words;
        /* coverage() cannot see the file's name yet, but the score that found the passage has. */
        double found_by = fmin(share_of_all_terms(work, candidate->score), 1);
        double covered = coverage(work, candidate->id, 0, &words);
        candidate->words = fmax(covered, found_by * IN_HEADING);
        candidate->has_meaning = read_meaning(work, candidate->id, values);
        candidate->score = no_cosine;
        if (candidate->has_meaning)
            candidate->score = vector_product(values, work->query, work->dimensions);
    }
    scale_closeness(work);
    for (size_t i = 0; i < work->count; i++) {
        struct candidate *candidate = &work->candidates[i];
        candidate->score = candidate->closeness + WORDS_WEIGHT * candidate->words;
    }
    sort(work, by_score, SIZE_MAX);
}

static struct document *document_of(struct work *work, int64_t id)
{
    struct passages found = work->ranking->passages;
    for (size_t i = 0; i < found.count; i++)
        if (found.items[i]->document->id == id)
            return found.items[i]->document;
    sqlite3_stmt *row = database_query(work->index, SELECT_DOCUMENTS "WHERE id = ?", "i", id);
    if (!database_step(work->index, row))
        return NULL;
    return document_from_row(row, work->arena);
}

/* NULL if its file is out of use. */
static struct passage *load_passage(struct work *work, const struct candidate *candidate)
{
    struct document *document = document_of(work, candidate->id / PASSAGES_PER_DOCUMENT);
    sqlite3_stmt *row = database_query(work->index, "SELECT text, line FROM passages WHERE id = ?",
                                       "i", candidate->id);
    if (document == NULL || !database_step(work->index, row))
        return NULL;
    struct passage *passage = arena_alloc(work->arena, sizeof *passage);
    passage->id = candidate->id;
    passage->document = document;
    passage->text = database_text(row, 0, work->arena);
    passage->line = (uint32_t)sqlite3_column_int(row, 1);
    passage->coverage = coverage(work, candidate->id, document->file, &passage->words);
    double closeness = passage->coverage;
    if (candidate->has_meaning) {
        float *meaning = arena_alloc(work->arena, work->dimensions * sizeof *meaning);
        read_meaning(work, candidate->id, meaning);
        passage->meaning = meaning;
        closeness = candidate->closeness;
    }
    passage->score = closeness + WORDS_WEIGHT * passage->coverage;
    if (split_is_envelope(slice_of(passage->text), document->shape))
        passage->score *= ENVELOPE_SHARE;
    if (document->advert)
        passage->score -= ADVERT_PENALTY * fmin(1, fabs(passage->score));
    return passage;
}

static void load_finalists(struct work *work)
{
    struct passages *found = &work->ranking->passages;
    for (size_t i = 0; i < work->count && found->count < FINALISTS; i++) {
        struct passage *passage = load_passage(work, &work->candidates[i]);
        if (passage != NULL)
            ARENA_PUSH(work->arena, found->items, found->count, passage);
    }
    passages_sort(*found);
}

static void note_if_unreadable(struct work *work, int64_t file)
{
    struct ranking *ranking = work->ranking;
    sqlite3_stmt *row = database_query(
        work->index, "SELECT path, problem FROM files WHERE id = ? AND problem != '' AND NOT away",
        "i", file);
    if (ranking->unreadable_count == COUNT(ranking->unreadable) || !database_step(work->index, row))
        return;
    struct unreadable found = { database_text(row, 0, work->arena),
                                database_text(row, 1, work->arena) };
    for (size_t i = 0; i < ranking->unreadable_count; i++)
        if (strcmp(ranking->unreadable[i].path, found.path) == 0)
            return;
    ranking->unreadable[ranking->unreadable_count++] = found;
}

static void find_unreadable(struct work *work)
{
    for (size_t t = 0; t < work->term_count; t++) {
        struct postings names = work->terms[t].names;
        if (names.count > BY_NAME)
            continue;
        for (size_t i = 0; i < names.count; i++)
            note_if_unreadable(work, names.items[i].id);
    }
}

/* database_read() may run this again, so it starts afresh. */
static void rank(struct database *index, void *context)
{
    struct work *work = context;
    *work = (struct work){
        .question = work->question, .ranking = work->ranking, .arena = work->arena, .index = index
    };
    *work->ranking = (struct ranking){ 0 };
    struct shards shards = postings_begin(index, work->arena);
    work->ranking->all_passages = shards.passages;
    begin_by_meaning(work);
    look_up_terms(work, shards);
    add_by_words(work);
    add_by_meaning(work);
    score_candidates(work);
    load_finalists(work);
    find_unreadable(work);
    work->ranking->dimensions = work->dimensions;
}

bool ranking_find(const struct question *question, struct ranking *ranking, struct arena *arena)
{
    struct work *work = arena_alloc(arena, sizeof *work);
    work->question = question;
    work->ranking = ranking;
    work->arena = arena;
    return database_read(rank, work);
}

static int by_passage_score(const void *left, const void *right)
{
    const struct passage *a = *(struct passage *const *)left;
    const struct passage *b = *(struct passage *const *)right;
    if (a->score != b->score)
        return better_first(a->score, b->score);
    if (a->document->date != b->document->date)
        return higher_first(a->document->date, b->document->date);
    return lower_first(a->id, b->id);
}

void passages_sort(struct passages passages)
{
    if (passages.count > 0)
        qsort((void *)passages.items, passages.count, sizeof(void *), by_passage_score);
}
