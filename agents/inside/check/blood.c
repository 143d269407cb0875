/* Blood groups: O+, AB negative, Blutgruppe 0 Rh-. */
#include "agents/inside/check/figures.h"

enum rhesus { RHESUS_UNSAID, RHESUS_POSITIVE, RHESUS_NEGATIVE };

/* A meaning is one number, with the group in its tens and the rhesus factor in its units. */
enum { GROUP_STEP = 10 };

/* A word, digits or a unit's symbol, and not a mark or the end of the text. */
static bool is_writing(const struct tokens *tokens, size_t at)
{
    return token_at(tokens, at)->folded_len > 0;
}

/* `named` is whether "Rh" stands before it. */
static enum rhesus rhesus_at(const struct tokens *tokens, size_t at, bool named)
{
    if (token_is(tokens, at, "positive pos positiv positif positivo positief"))
        return RHESUS_POSITIVE;
    if (token_is(tokens, at, "negative neg negativ negatif negativo negatief"))
        return RHESUS_NEGATIVE;
    if (!named && !token_touches(tokens, at))
        return RHESUS_UNSAID; /* the dash of "A - the first" */
    if (token_touches(tokens, at + 1) && is_writing(tokens, at + 1))
        return RHESUS_UNSAID; /* that of "A-level" */
    if (token_is_mark(tokens, at, "+"))
        return RHESUS_POSITIVE;
    if (token_is_mark(tokens, at, "-"))
        return RHESUS_NEGATIVE;
    return RHESUS_UNSAID;
}

/* Moves `*at` past the rhesus factor, if there is one. */
static enum rhesus take_rhesus(const struct tokens *tokens, size_t *at)
{
    size_t name = *at;
    if (token_is_mark(tokens, name, ",("))
        name++;
    bool named = token_is(tokens, name, "rh rhd rhesus");
    size_t next = *at;
    if (named)
        next = name + 1;
    if (token_joins(tokens, next, "-") && token_at(tokens, next + 1)->kind == TOKEN_WORD)
        next++; /* the hyphen of "O-positive" */
    enum rhesus rhesus = rhesus_at(tokens, next, named);
    if (rhesus != RHESUS_UNSAID)
        *at = next + 1;
    return rhesus;
}

static bool follows_word_for_blood(const struct tokens *tokens, size_t at)
{
    static const char blood[] = "blood blutgruppe bloedgroep blodgrupp sanguin sanguineo sanguigno";
    enum { WORDS_BACK = 5 };
    for (size_t back = 1; back <= WORDS_BACK; back++)
        if (token_is(tokens, at - back, blood))
            return true;
    return false;
}

/* "0.5" is a number, "B12" is a code, and "A positive test" starts a sentence. */
static bool starts_something_else(const struct tokens *tokens, size_t first, size_t end)
{
    if (token_joins(tokens, end, ".,-"))
        return true;
    bool goes_on = is_writing(tokens, end) && token_at(tokens, end)->gap <= GAP_SPACE;
    if (!goes_on)
        return false;
    if (token_touches(tokens, end))
        return true;
    return token_at(tokens, first)->gap == GAP_LINE || token_is_mark(tokens, first - 1, ".");
}

bool read_blood_group(struct scan *scan, struct figure *figure)
{
    static const char *const groups[] = { "o 0", "a", "b", "ab" };
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    if (token_at(tokens, at)->lower || !token_is(tokens, at, "o 0 a b ab"))
        return false;
    figure->end = at + 1;
    enum rhesus rhesus = take_rhesus(tokens, &figure->end);
    if (starts_something_else(tokens, at, figure->end))
        return false;
    /* A bare letter, or a zero with a sign, could be anything. */
    bool speaks_for_itself = rhesus != RHESUS_UNSAID && token_digits(tokens, at) == 0;
    if (!speaks_for_itself && !follows_word_for_blood(tokens, at))
        return false;
    for (size_t group = 0; group < COUNT(groups); group++) {
        if (!token_is(tokens, at, groups[group]))
            continue;
        double group_alone = (double)group * GROUP_STEP;
        figure_add(figure, SENSE_BLOOD_GROUP, group_alone + rhesus);
        if (!scan->is_answer) /* a source's "A+" bears out "group A" too */
            figure_add(figure, SENSE_BLOOD_GROUP, group_alone);
    }
    return true;
}
