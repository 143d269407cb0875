/* Blood groups: O+, AB negative, Blutgruppe 0 Rh-. */
#include "agents/inside/check/figures.h"

/* The rhesus factor at `*at`, which it moves past: 1 for positive, 2 for negative, else 0. */
static int take_rhesus(const struct tokens *tokens, size_t *at)
{
    size_t next = *at;
    if (token_is_mark(tokens, next, ",("))
        next++;
    bool named = token_is(tokens, next, "rh rhd rhesus");
    next = named ? next + 1 : *at;
    if (token_joins(tokens, next, "-") && token_at(tokens, next + 1)->kind == TOKEN_WORD)
        next++;
    bool sign = (named || token_touches(tokens, next)) &&
                !(token_touches(tokens, next + 1) && token_at(tokens, next + 1)->folded_len > 0);
    int rhesus = 0;
    if (token_is(tokens, next, "positive pos positiv positif positivo positief") ||
        (sign && token_is_mark(tokens, next, "+")))
        rhesus = 1;
    if (token_is(tokens, next, "negative neg negativ negatif negativo negatief") ||
        (sign && token_is_mark(tokens, next, "-")))
        rhesus = 2;
    if (rhesus > 0)
        *at = next + 1;
    return rhesus;
}

bool read_blood_group(struct scan *scan, struct figure *figure)
{
    static const char *const groups[] = { "o 0", "a", "b", "ab" };
    static const char blood[] = "blood blutgruppe bloedgroep blodgrupp sanguin sanguineo sanguigno";
    enum { WORDS_BACK = 5 };
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    if (token_at(tokens, at)->lower || !token_is(tokens, at, "o 0 a b ab"))
        return false;
    bool of_blood = false;
    for (size_t back = 1; back <= WORDS_BACK; back++)
        of_blood |= token_is(tokens, at - back, blood);
    figure->end = at + 1;
    int rhesus = take_rhesus(tokens, &figure->end);
    /* "A positive test" starts a sentence, and "0.5" is a number. */
    bool goes_on = token_at(tokens, figure->end)->folded_len > 0 &&
                   token_at(tokens, figure->end)->gap <= GAP_SPACE;
    bool starts_sentence =
        token_at(tokens, at)->gap == GAP_LINE || token_is_mark(tokens, at - 1, ".");
    if (token_joins(tokens, figure->end, ".,-") || (token_touches(tokens, figure->end) && goes_on))
        return false;
    if ((starts_sentence && goes_on) ||
        (!of_blood && (rhesus == 0 || token_digits(tokens, at) > 0)))
        return false;
    for (size_t group = 0; group < COUNT(groups); group++) {
        if (!token_is(tokens, at, groups[group]))
            continue;
        figure_add(figure, SENSE_BLOOD_GROUP, (double)group * 10 + rhesus);
        if (!scan->is_answer)
            figure_add(figure, SENSE_BLOOD_GROUP, (double)group * 10);
    }
    return true;
}
