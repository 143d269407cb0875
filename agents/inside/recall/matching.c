#include "agents/inside/recall/matching.h"

#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/terms.h"
#include "agents/inside/index/words.h"
#include "agents/inside/reader/lines.h"

/* With a space before and after each. */
static void put_stems(struct buf *out, struct slice text)
{
    struct word word = { 0 };
    buf_putc(out, ' ');
    while (words_next(&text, &word)) {
        buf_append(out, words_stem(buf_slice(&word.folded)));
        buf_putc(out, ' ');
    }
    buf_free(&word.folded);
}

static bool has_term(const struct matcher *matcher, const char *stems)
{
    for (size_t i = 0; i < matcher->term_count; i++)
        if (strcmp(matcher->terms[i].stems, stems) == 0)
            return true;
    return false;
}

void matcher_ask(struct matcher *matcher, const char *question, const char *ignored,
                 struct arena *arena)
{
    struct terms terms = terms_of(question, true, arena);
    for (size_t i = 0; i < terms.count && matcher->term_count < MATCHER_TERMS; i++) {
        struct slice words = slice_of(folded_words(slice_of(terms.items[i]), arena));
        if (word_in(slice_trim(words), ignored))
            continue;
        struct buf stems = { 0 };
        put_stems(&stems, words);
        const char *term = arena_take(arena, &stems);
        if (!has_term(matcher, term))
            matcher->terms[matcher->term_count++].stems = term;
    }
}

uint64_t matcher_terms(const struct matcher *matcher, struct slice text)
{
    if (matcher->term_count == 0)
        return 0;
    struct buf stems = { 0 };
    put_stems(&stems, text);
    uint64_t found = 0;
    for (size_t i = 0; i < matcher->term_count; i++)
        if (strstr(buf_text(&stems), matcher->terms[i].stems) != NULL)
            found |= UINT64_C(1) << i;
    buf_free(&stems);
    return found;
}

static bool has_bit(uint64_t bits, size_t place)
{
    return (bits & (UINT64_C(1) << place)) != 0;
}

uint64_t matcher_read(struct matcher *matcher, struct slice text)
{
    uint64_t found = matcher_terms(matcher, text);
    matcher->text_count++;
    for (size_t i = 0; i < matcher->term_count; i++)
        if (has_bit(found, i))
            matcher->terms[i].texts++;
    return found;
}

double matcher_share(const struct matcher *matcher, uint64_t terms)
{
    if (terms == 0)
        return 0;
    double all = 0;
    double found = 0;
    for (size_t i = 0; i < matcher->term_count; i++) {
        double texts_with_it = fmax((double)matcher->terms[i].texts, 1);
        double rarity = log(1 + (double)(matcher->text_count + 1) / texts_with_it);
        all += rarity;
        if (has_bit(terms, i))
            found += rarity;
    }
    return found / all;
}

static int by_score(const void *left, const void *right)
{
    const struct scored *a = left;
    const struct scored *b = right;
    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return (a->place > b->place) - (a->place < b->place);
}

void scored_sort(struct scored *items, size_t count)
{
    if (count > 0)
        qsort(items, count, sizeof *items, by_score);
}

char *folded_words(struct slice text, struct arena *arena)
{
    struct buf words = { 0 };
    words_fold(&words, text);
    buf_putc(&words, ' ');
    return arena_take(arena, &words);
}

bool words_match(const char *pattern, struct slice text)
{
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        abort();
    struct arena arena = { 0 };
    bool matches = regexec(&compiled, folded_words(text, &arena), 0, NULL, 0) == 0;
    arena_free(&arena);
    regfree(&compiled);
    return matches;
}

bool has_words_of(struct slice text, struct slice part)
{
    struct arena arena = { 0 };
    bool has = strstr(folded_words(text, &arena), folded_words(part, &arena)) != NULL;
    arena_free(&arena);
    return has;
}
