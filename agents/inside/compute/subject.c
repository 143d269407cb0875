#include "agents/inside/compute/subject.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/compute/names.h"

enum fit { NO_FIT, LOOSE_FIT, EXACT_FIT };
/* Lengths of a term: to fit the start of a word, to fit within one, and for such a fit to be
 * believed. "Car" is in CARREFOUR by chance; "Lanterna" is not in LALANTERNA by chance. */
enum { PREFIX_MIN = 3, PART_MIN = 5, TELLING_MIN = 7 };

/* Banks write MUELLER for Müller, which is folded to "muller". */
static bool is_spelled_umlaut(struct slice word, size_t at)
{
    return at > 0 && at < word.len && word.ptr[at] == 'e' && strchr("aou", word.ptr[at - 1]);
}

static bool is_plural_ending(struct slice rest)
{
    return rest.len == 0 || slice_equal(rest, slice_of("s"));
}

static enum fit word_fit(struct slice term, struct slice word)
{
    size_t in_term = 0;
    size_t in_word = 0;
    while (in_term < term.len && in_word < word.len) {
        if (term.ptr[in_term] == word.ptr[in_word])
            in_term++;
        else if (term.len < PART_MIN || !is_spelled_umlaut(word, in_word))
            break;
        in_word++;
    }
    struct slice term_rest = slice_skip(term, in_term);
    struct slice word_rest = slice_skip(word, in_word);
    if (term_rest.len == 0 && word_rest.len == 0)
        return EXACT_FIT;
    if (in_term >= PREFIX_MIN && is_plural_ending(term_rest) && is_plural_ending(word_rest))
        return EXACT_FIT;
    if (term_rest.len == 0 && term.len >= PREFIX_MIN)
        return LOOSE_FIT;
    if (in_term >= PART_MIN && (word_rest.len == 0 || term_rest.len <= 3))
        return LOOSE_FIT; /* the bank cut the name short, or the ending differs */
    if (term.len >= PART_MIN && memmem(word.ptr, word.len, term.ptr, term.len) != NULL)
        return LOOSE_FIT;
    return NO_FIT;
}

static enum fit literal_fit(const struct term *term, const char *folded)
{
    if (strchr(term->word, ' ') != NULL)
        return folded_has(folded, term->word) ? EXACT_FIT : NO_FIT;
    struct slice wanted = slice_of(term->word);
    struct slice rest = slice_of(folded);
    struct slice word;
    enum fit best = NO_FIT;
    while (best != EXACT_FIT && slice_split(&rest, ' ', &word)) {
        enum fit fit = word_fit(wanted, word);
        if (fit > best)
            best = fit;
    }
    return best;
}

bool term_within(const struct term *term, const char *folded)
{
    return literal_fit(term, folded) == EXACT_FIT;
}

bool term_names(const struct term *term, const char *folded)
{
    if (term_within(term, folded))
        return true;
    return term->kind != NULL && folded_has(folded, term->kind->rows);
}

bool term_near(const struct term *term, const char *folded)
{
    return term_names(term, folded) || literal_fit(term, folded) != NO_FIT;
}

static bool in_category(const struct term *term, const struct item *item)
{
    struct arena arena = { 0 };
    bool within = item->category.len > 0 && term_within(term, folded_text(item->category, &arena));
    arena_free(&arena);
    return within;
}

/* Writes each item's fit to `fits`, and gives the best. */
static enum fit fit_items(const struct term *term, bool alone, struct items items, enum fit *fits)
{
    bool names_a_category = false;
    for (size_t i = 0; i < items.count; i++) {
        fits[i] = literal_fit(term, items.items[i]->words);
        if (term->kind != NULL && fits[i] == EXACT_FIT && !names_a_category)
            names_a_category = in_category(term, items.items[i]);
    }
    enum fit best = NO_FIT;
    for (size_t i = 0; i < items.count; i++) {
        const struct item *item = items.items[i];
        /* The household's own categories are better than our list. */
        if (term->kind != NULL && names_a_category && item->category.len > 0) {
            fits[i] = in_category(term, item) ? EXACT_FIT : NO_FIT;
        } else if (term->kind != NULL) {
            bool of_kind = fits[i] == EXACT_FIT || folded_has(item->words, term->kind->rows);
            /* With other words, as in "dental insurance", it may be a part of the very name. */
            bool in_name = fits[i] == EXACT_FIT && !alone;
            bool of_another = of_kind && !in_name && term->kind->unless[0] != '\0' &&
                              folded_has(item->words, term->kind->unless);
            fits[i] = of_kind && !of_another ? EXACT_FIT : NO_FIT;
        }
        if (fits[i] > best)
            best = fits[i];
    }
    return best;
}

/* How the items fit one group of terms. */
struct group {
    size_t from, until; /* its terms */
    size_t found;       /* how many of them some item has */
    uint8_t *hits;      /* for each item, how many of those it has */
    uint8_t *near;      /* likewise, counting loose fits too */
    bool missing[TERMS_MAX], passed_over[TERMS_MAX];
    bool loose;
};

static struct group group_at(const struct query *query, size_t from, struct items items,
                             bool with_weak)
{
    struct group group = { .from = from, .until = from };
    enum fit *fits = xcalloc(items.count + 1, sizeof *fits);
    group.hits = xcalloc(items.count + 1, 1);
    group.near = xcalloc(items.count + 1, 1);
    for (size_t at = from; at < query->term_count; at++) {
        if (query->terms[at].group != query->terms[from].group)
            break;
        group.until++;
        group.passed_over[at] = query->terms[at].weak && !with_weak;
        if (group.passed_over[at])
            continue;
        bool joins_next = at + 1 < query->term_count && query->terms[at + 1].joined;
        bool alone = !query->terms[at].joined && !joins_next;
        enum fit best = fit_items(&query->terms[at], alone, items, fits);
        group.missing[at] = best == NO_FIT;
        if (best == NO_FIT)
            continue;
        group.found++;
        if (best == LOOSE_FIT && strlen(query->terms[at].word) < TELLING_MIN)
            group.loose = true;
        for (size_t i = 0; i < items.count; i++) {
            group.hits[i] = (uint8_t)(group.hits[i] + (fits[i] == best));
            bool near = fits[i] == best ||
                        (fits[i] == LOOSE_FIT && strlen(query->terms[at].word) >= PART_MIN);
            group.near[i] = (uint8_t)(group.near[i] + near);
        }
    }
    free(fits);
    return group;
}

static void group_free(struct group *group)
{
    free(group->hits);
    free(group->near);
}

static void note_missing(const struct query *query, const struct group *group, struct buf *caveats)
{
    for (size_t at = group->from; at < group->until; at++) {
        struct slice word = query->terms[at].source;
        if (group->missing[at] || group->passed_over[at])
            buf_printf(caveats,
                       "Nothing that was counted has the word \"%.*s\", so it was passed over.\n",
                       (int)word.len, word.ptr);
    }
}

/* In "car insurance", a missing "car" matters: the rows may be another insurance. */
static bool lacks_a_qualifier(const struct query *query, const struct group *group)
{
    for (size_t at = group->from + 1; at < group->until; at++)
        if (query->terms[at].joined && group->missing[at] != group->missing[at - 1] &&
            !group->passed_over[at] && !group->passed_over[at - 1])
            return true;
    return false;
}

/* The most of the group's words that one item has. */
static size_t most_hits(const struct group *group, struct items items)
{
    size_t most = 0;
    for (size_t i = 0; i < items.count; i++)
        if (group->hits[i] > most)
            most = group->hits[i];
    return most;
}

static struct group best_group_at(const struct query *query, size_t from, struct items items)
{
    struct group group = group_at(query, from, items, true);
    size_t strong = 0;
    for (size_t at = from; at < group.until; at++)
        strong += !query->terms[at].weak;
    if (strong == 0 || most_hits(&group, items) == group.until - from ||
        strong == group.until - from)
        return group;
    group_free(&group);
    return group_at(query, from, items, false);
}

static enum certainty choose_group(const struct query *query, const struct group *group,
                                   struct items items, struct items *similar, struct arena *arena)
{
    if (group->found == 0)
        return NOT_FOUND;
    size_t most = most_hits(group, items);
    for (size_t i = 0; i < items.count; i++) {
        if (group->hits[i] == most)
            items.items[i]->chosen = true;
        else if (group->near[i] == group->found)
            ARENA_PUSH(arena, similar->items, similar->count, items.items[i]);
    }
    if (most < group->found || lacks_a_qualifier(query, group))
        return PERHAPS;
    return group->loose && group->found == 1 ? PERHAPS : FOUND;
}

void subject_exclude(const struct query *query, struct items items, struct buf *caveats)
{
    for (size_t at = 0; at < query->term_count;) {
        if (!query->terms[at].excluded) {
            at++;
            continue;
        }
        struct group group = best_group_at(query, at, items);
        note_missing(query, &group, caveats);
        for (size_t i = 0; i < items.count && group.found > 0; i++)
            if (group.hits[i] == group.found)
                items.items[i]->chosen = false;
        at = group.until;
        group_free(&group);
    }
}

enum certainty subject_choose(const struct query *query, struct items items, struct buf *caveats,
                              struct arena *arena)
{
    enum certainty certainty = NO_SUBJECT;
    struct items similar = { 0 };
    for (size_t i = 0; i < items.count; i++)
        items.items[i]->chosen = false;
    for (size_t at = 0; at < query->term_count;) {
        if (query->terms[at].excluded) {
            at++;
            continue;
        }
        struct group group = best_group_at(query, at, items);
        enum certainty one = choose_group(query, &group, items, &similar, arena);
        if (certainty == NO_SUBJECT || certainty == NOT_FOUND || one == PERHAPS)
            certainty = one;
        note_missing(query, &group, caveats);
        at = group.until;
        group_free(&group);
    }
    for (size_t i = 0; i < items.count && certainty == NO_SUBJECT; i++)
        items.items[i]->chosen = true;
    struct names others = names_of(similar, NAMES_NOT_CHOSEN, arena);
    if (others.count > 0)
        buf_printf(caveats, "Not counted, though the name is similar: %s.\n",
                   names_text(others, arena));
    subject_exclude(query, items, caveats);
    return certainty;
}

const char *subject_text(const struct query *query, bool excluded, struct arena *arena)
{
    struct buf text = { 0 };
    int group = 0;
    for (size_t i = 0; i < query->term_count; i++) {
        const struct term *term = &query->terms[i];
        if (term->excluded != excluded)
            continue;
        if (text.len > 0)
            buf_puts(&text, term->group == group ? " " : " and ");
        buf_append(&text, term->source);
        group = term->group;
    }
    return arena_take(arena, &text);
}

void subject_drop(struct query *query, size_t term)
{
    query->term_count--;
    memmove(&query->terms[term], &query->terms[term + 1],
            (query->term_count - term) * sizeof query->terms[0]);
    if (term < query->term_count)
        query->terms[term].joined = false;
}
