#include "agents/inside/compute/terms.h"

#include <ctype.h>

#include "agents/inside/compute/cues.h"

static void keep(struct terms_found *found, size_t at, size_t count, struct term term,
                 struct arena *arena)
{
    struct slice first = found->wording->words[at].source;
    struct slice last = found->wording->words[at + count - 1].source;
    term.source = (struct slice){ first.ptr, (size_t)(last.ptr + last.len - first.ptr) };
    term.word = folded_text(term.source, arena);
    found->kept[at] = term;
    wording_use(found->wording, at, at + count);
}

/* Shops are called Next, Free and Total. After "at", a word with a capital is a name. */
static bool is_a_name(const struct wording *wording, size_t at)
{
    if (at == 0 || wording_word(wording, at)[0] == '\0')
        return false;
    struct token before = wording->words[at - 1];
    if (!isupper((unsigned char)wording->words[at].source.ptr[0]) ||
        isupper((unsigned char)before.source.ptr[0]))
        return false;
    return word_is(before.folded, cues[CUE_BEFORE_NAME]) &&
           wording_match(wording, at, cues[CUE_ARTICLE]) == 0;
}

static bool has_capital(const struct wording *wording, size_t at)
{
    return wording_word(wording, at)[0] != '\0' &&
           isupper((unsigned char)wording->words[at].source.ptr[0]);
}

/* "Spring Lane Garage" and "March Vets" name no period, so they are set aside before periods are
 * read. The last word of such a name is left to be read as any other. */
void terms_keep_long_names(struct terms_found *found, struct arena *arena)
{
    struct wording *wording = found->wording;
    for (size_t at = 1; at < wording->count; at++) {
        const struct token *before = &wording->words[at - 1];
        bool opens = !isupper((unsigned char)before->source.ptr[0]) &&
                     word_is(before->folded, "at|to|from|with|did|has|paid|pay|bei|chez");
        bool shop = word_is(before->folded, "at|bei|chez");
        for (; opens && has_capital(wording, at) && has_capital(wording, at + 1); at++) {
            struct slice word = wording->words[at].source;
            bool side_by_side = wording->words[at + 1].source.ptr == word.ptr + word.len + 1;
            if (!side_by_side || word.ptr[word.len] != ' ' ||
                month_named(wording_word(wording, at + 1)) != 0)
                break;
            if (wording_match(wording, at, cues[CUE_ARTICLE]) == 0)
                keep(found, at, 1, (struct term){ .names_shop = shop }, arena);
        }
    }
}

void terms_keep_names(struct terms_found *found, struct arena *arena)
{
    struct wording *wording = found->wording;
    for (size_t at = 0; at < wording->count; at++) {
        size_t longest = wording_match(wording, at, cues[CUE_ACCOUNT]);
        struct term term = { .names_account = longest > 0 };
        for (const struct kind *kind = kinds; kind->asked != NULL; kind++) {
            size_t count = wording_match(wording, at, kind->asked);
            if (count > longest) {
                longest = count;
                term = (struct term){ .kind = kind };
            }
        }
        if (longest == 0 && is_a_name(wording, at)) {
            longest = 1;
            term.names_shop = word_is(wording->words[at - 1].folded, "at|bei|chez");
        }
        if (longest > 0)
            keep(found, at, longest, term, arena);
    }
}

static bool is_weak(const struct wording *wording, size_t at, const struct term *term)
{
    if (word_is(term->word, cues[CUE_ANY_PLACE]))
        return true;
    /* In "How much did Tom spend on fuel?", rows about Tom are not what is meant. */
    return at + 1 < wording->count && word_is(wording->words[at + 1].folded, "spend|spent") &&
           at > 0 && word_is(wording->words[at - 1].folded, "did|has|does");
}

/* In "fuel at Hilltop", the shop's name says more than the kind. */
static void weaken_beside_shops(struct query *query)
{
    for (size_t i = 0; i < query->term_count; i++)
        for (size_t j = 0; j < query->term_count && query->terms[i].names_shop; j++)
            if (query->terms[j].group == query->terms[i].group && query->terms[j].kind != NULL)
                query->terms[j].weak = true;
}

bool terms_collect(struct terms_found *found, struct query *query)
{
    struct wording *wording = found->wording;
    int group = 0;
    bool excluded = false;
    const char *previous_end = NULL;
    for (size_t at = 0; at < wording->count; at++) {
        struct term term = found->kept[at];
        size_t except = wording_match(wording, at, cues[CUE_EXCEPT]);
        size_t filler = wording_match(wording, at, cues[CUE_FILLER]);
        if (except > 0 || (filler <= 1 && wording_match(wording, at, cues[CUE_AND]) > 0)) {
            excluded = excluded || except > 0;
            filler = except > 0 ? except : 1;
            group++;
        }
        wording_use(wording, at, at + filler);
        if (!wording->words[at].used)
            term = (struct term){ .word = wording->words[at].folded,
                                  .source = wording->words[at].source };
        if (term.word == NULL)
            continue;
        if (query->term_count == TERMS_MAX)
            return false;
        if (previous_end != NULL && previous_end[0] == ',')
            group++;
        term.group = group;
        term.weak = is_weak(wording, at, &term);
        term.excluded = excluded;
        term.joined = previous_end != NULL && term.source.ptr == previous_end + 1;
        previous_end = term.source.ptr + term.source.len;
        query->terms[query->term_count++] = term;
    }
    weaken_beside_shops(query);
    return true;
}

bool terms_from_words(struct wording *wording, struct query *query, struct arena *arena)
{
    struct terms_found found = { .wording = wording };
    terms_keep_names(&found, arena);
    return terms_collect(&found, query);
}
