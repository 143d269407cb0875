#include "agents/inside/assistant/local_choice.h"

#include <math.h>
#include <string.h>

#include "agents/inside/check/vocabulary.h"
#include "agents/inside/index/words.h"
#include "agents/inside/reader/lines.h"
#include "base/utf8.h"

enum { BAG_SIZE = 256, HEADING_BYTES = 70, CHOICES_MIN = 3, CHOICES_MAX = 30 };
enum { SECONDS_PER_DAY = 86400, VERSIONS_APART_DAYS = 3, NAMES_BYTES = 400 };
enum { DAYS_PER_YEAR = 365, YEAR_DIGITS = 4 };
enum { TELLING_WORD_BYTES = 4, NAME_BYTES_MIN = 3 };

/* How alike two passages must be, as a cosine. */
#define ALIKE 0.5                 /* to crowd each other */
#define VERSIONS 0.72             /* to be an old and a new version */
#define VERSIONS_OF_A_SENDER 0.45 /* the same, if one sender wrote both */
/* Two of one sender that each have this share of the question's words need not be alike. */
#define ON_THE_SUBJECT 0.5

/* The rest are in the ranking's units, where a very good passage scores 1. */

/* What a passage loses when another is chosen: see thin_out(). */
#define CROWDING 0.5
#define SAME_DOCUMENT 0.12
#define SAME_TABLE 0.3
/* How far a new version may be behind the old one, and how far ahead it is then put. */
#define NEWER_MAY_TRAIL 0.45
#define JUST_AHEAD 0.001
/* How far a passage may be behind the best: see trail_behind(). */
#define TRAIL_IF_UNSURE 1.3
#define TRAIL_IF_SURE 0.45
#define TRAIL_SLOPE 1.2
#define NEAR_TIE 0.15
/* The most that a passage loses by its age: see favour_recent(). */
#define RECENCY 0.06
#define RECENCY_IF_ASKED 0.4

struct contender {
    const struct passage *passage;
    float bag[BAG_SIZE]; /* its words, for where there are no meanings to compare */
    double score;        /* less what it repeats of those that were chosen */
    const char *head;    /* the start of its document, once that is needed */
    bool taken, superseded;
};

struct work {
    struct arena *arena;
    struct contender *entries;
    size_t count;
    size_t dimensions;
    bool asks_for_past, asks_for_latest;
};

static bool is_year(struct slice word)
{
    if (word.len != YEAR_DIGITS)
        return false;
    return slice_starts(word, "19") || slice_starts(word, "20");
}

static void read_question(struct work *work, const char *question)
{
    static const char past[] =
        "was were did used old older earlier previous previously original "
        "originally first before ago then history changed compare war waren "
        "hatte fruher vorher damals etait avant ancien ancienne era fue antes";
    static const char latest[] = "latest current currently now nowadays recent newest new aktuell "
                                 "aktuelle aktuellen jetzt neueste derzeit actuel actuelle "
                                 "maintenant dernier derniere actual ahora ultimo ultima";
    struct word word = { 0 };
    struct slice rest = slice_of(question);
    while (words_next(&rest, &word)) {
        struct slice text = buf_slice(&word.folded);
        if (is_year(text) || word_in(text, past))
            work->asks_for_past = true;
        if (word_in(text, latest))
            work->asks_for_latest = true;
    }
    buf_free(&word.folded);
    if (work->asks_for_latest)
        work->asks_for_past = false;
}

/* A hash gives each word a place in the bag, and a sign. So two words that share a place by chance
 * make passages no more alike, on average. */
static void put_in_bag(float bag[static BAG_SIZE], struct slice word)
{
    enum { MULTIPLIER = 131 };
    uint32_t hash = 0;
    for (size_t i = 0; i < word.len; i++)
        hash = hash * MULTIPLIER + (uint8_t)word.ptr[i];
    size_t place = hash / 3 % BAG_SIZE;
    bag[place] = hash % 2 == 0 ? 1 : -1;
}

/* Short words are in every text, and figures are what versions differ in. */
static void fill_bag(struct contender *entry)
{
    struct word word = { 0 };
    struct slice rest = slice_of(entry->passage->text);
    while (words_next(&rest, &word)) {
        bool is_figure = word.folded.ptr[0] <= '9';
        bool is_short = word.folded.len < TELLING_WORD_BYTES && !word.unspaced;
        if (!is_figure && !is_short)
            put_in_bag(entry->bag, buf_slice(&word.folded));
    }
    buf_free(&word.folded);
    vector_normalize(entry->bag, BAG_SIZE);
}

static double likeness(const struct work *work, const struct contender *a,
                       const struct contender *b)
{
    if (a->passage->meaning != NULL && b->passage->meaning != NULL)
        return vector_product(a->passage->meaning, b->passage->meaning, work->dimensions);
    return vector_product(a->bag, b->bag, BAG_SIZE);
}

static const char *head_of(const struct work *work, struct contender *entry)
{
    if (entry->head == NULL)
        entry->head = lookup_head(entry->passage->document->id, work->arena);
    return entry->head;
}

/* Two cars' policies are the same form, but the top of each has a name that the other lacks. A
 * month is no such name. */
static bool keeps_the_names(const struct work *work, struct contender *newer,
                            struct contender *older)
{
    const char *new_head = head_of(work, newer);
    struct tokens old = tokens_of(utf8_prefix(slice_of(head_of(work, older)), NAMES_BYTES));
    bool kept = true;
    for (size_t i = 0; kept && i < old.count; i++) {
        const struct token *word = token_at(&old, i);
        struct slice text = { old.text.ptr + word->start, word->end - word->start };
        bool is_name = word->kind == TOKEN_WORD && word->capital && text.len >= NAME_BYTES_MIN;
        if (is_name && vocabulary_find(&old, i, TERM_MONTH).length == 0)
            kept = memmem(new_head, strlen(new_head), text.ptr, text.len) != NULL;
    }
    tokens_free(&old);
    return kept;
}

/* A later document says the same kind of thing, and has all of the question's words that the
 * earlier one has. So one child's report does not replace another's, if the question names the
 * child. */
static bool replaces(const struct work *work, struct contender *newer, struct contender *older)
{
    const struct document *new = newer->passage->document;
    const struct document *old = older->passage->document;
    if (new->date - old->date < VERSIONS_APART_DAYS * SECONDS_PER_DAY || new->advert)
        return false;
    if (old->shape == PB__READING__SHAPE__TABLE || old->shape == PB__READING__SHAPE__CALENDAR)
        return false;
    uint32_t words_lost = older->passage->words & ~newer->passage->words;
    if (words_lost != 0)
        return false;
    if (newer->passage->score < older->passage->score - NEWER_MAY_TRAIL)
        return false;
    bool same_sender = new->sender[0] != '\0' && strcmp(new->sender, old->sender) == 0;
    double least_coverage = fmin(older->passage->coverage, newer->passage->coverage);
    if (same_sender && least_coverage >= ON_THE_SUBJECT)
        return true;
    if (same_sender)
        return likeness(work, newer, older) >= VERSIONS_OF_A_SENDER;
    return likeness(work, newer, older) >= VERSIONS && keeps_the_names(work, newer, older);
}

/* The newer takes the older one's place in the order, unless the question is about the past. */
static void mark_versions(struct work *work)
{
    for (size_t i = 0; i < work->count; i++) {
        struct contender *older = &work->entries[i];
        struct contender *newest = NULL;
        for (size_t j = 0; j < work->count; j++) {
            struct contender *other = &work->entries[j];
            bool later =
                newest == NULL || other->passage->document->date > newest->passage->document->date;
            if (later && replaces(work, other, older))
                newest = other;
        }
        older->superseded = newest != NULL;
        if (newest != NULL && !work->asks_for_past)
            newest->score = fmax(newest->score, older->score + JUST_AHEAD);
    }
}

/* A passage that is a year older than the newest loses half of `weight`. */
static void favour_recent(struct work *work, double weight)
{
    int64_t newest = INT64_MIN;
    for (size_t i = 0; i < work->count; i++)
        if (work->entries[i].passage->document->date > newest)
            newest = work->entries[i].passage->document->date;
    for (size_t i = 0; i < work->count; i++) {
        int64_t seconds = newest - work->entries[i].passage->document->date;
        double years = (double)seconds / SECONDS_PER_DAY / DAYS_PER_YEAR;
        work->entries[i].score -= weight * years / (years + 1);
    }
}

static struct contender *take_best(struct work *work)
{
    struct contender *best = NULL;
    for (size_t i = 0; i < work->count; i++) {
        struct contender *entry = &work->entries[i];
        if (entry->taken)
            continue;
        if (best == NULL || entry->score > best->score)
            best = entry;
    }
    if (best != NULL)
        best->taken = true;
    return best;
}

/* What another document says in much the same words has less to add, and so has more of the same
 * document. */
static void thin_out(struct work *work, const struct contender *chosen)
{
    for (size_t i = 0; i < work->count; i++) {
        struct contender *other = &work->entries[i];
        const struct document *document = other->passage->document;
        if (other->taken)
            continue;
        if (document->id == chosen->passage->document->id) {
            bool is_table = document->shape == PB__READING__SHAPE__TABLE;
            other->score -= is_table ? SAME_TABLE : SAME_DOCUMENT;
            continue;
        }
        double excess = (likeness(work, chosen, other) - ALIKE) / (1 - ALIKE);
        if (excess > 0)
            other->score -= CROWDING * excess;
    }
}

/* Every passage costs time. The more of the question's words the best one has, the surer it is, and
 * the fewer of the others are worth that. */
static double trail_behind(const struct contender *best)
{
    return fmax(TRAIL_IF_SURE, TRAIL_IF_UNSURE - TRAIL_SLOPE * best->passage->coverage);
}

/* A small model reads slowly, and with many passages it answers from a wrong one. So it gets the
 * best two, and each one after those must be closer to the best. Near ties stay, for a list. */
static bool is_worth_a_small_models_time(double behind_best, size_t chosen_so_far)
{
    static const double may_trail[] = { INFINITY, INFINITY, 0.7, 0.4 };
    if (chosen_so_far < COUNT(may_trail))
        return behind_best <= may_trail[chosen_so_far];
    return behind_best <= NEAR_TIE;
}

static struct work begin(const struct ranking *ranking, const char *question, struct arena *arena)
{
    struct work work = { .arena = arena,
                         .count = ranking->passages.count,
                         .dimensions = ranking->dimensions };
    work.entries = arena_alloc(arena, work.count * sizeof *work.entries);
    for (size_t i = 0; i < work.count; i++) {
        work.entries[i].passage = ranking->passages.items[i];
        work.entries[i].score = ranking->passages.items[i]->score;
        fill_bag(&work.entries[i]);
    }
    read_question(&work, question);
    return work;
}

struct choices choose_passages(const struct ranking *ranking, struct wishes wishes,
                               struct arena *arena)
{
    struct work work = begin(ranking, wishes.question, arena);
    if (!work.asks_for_past)
        favour_recent(&work, work.asks_for_latest ? RECENCY_IF_ASKED : RECENCY);
    mark_versions(&work);
    struct choices choices = { 0 };
    double highest = 0;
    double lowest = -INFINITY;
    size_t used = 0;
    while (choices.count < CHOICES_MAX) {
        struct contender *best = take_best(&work);
        if (best == NULL)
            break;
        if (choices.count >= CHOICES_MIN && best->score < lowest)
            break;
        if (best->superseded && wishes.asked_once && !work.asks_for_past)
            continue;
        if (choices.count == 0)
            highest = best->score;
        double behind_best = highest - best->score;
        if (wishes.small_model && !is_worth_a_small_models_time(behind_best, choices.count))
            break;
        used += strlen(best->passage->text) + HEADING_BYTES;
        if (used > wishes.bytes && choices.count > 0)
            break;
        if (choices.count == 0 && wishes.asked_once)
            lowest = best->score - trail_behind(best);
        struct choice choice = { best->passage, best->superseded };
        ARENA_PUSH(arena, choices.items, choices.count, arena_copy(arena, &choice, sizeof choice));
        thin_out(&work, best);
    }
    return choices;
}
