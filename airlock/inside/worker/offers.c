#include "airlock/inside/worker/offers.h"

#include <string.h>

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/spelling.h"
#include "airlock/known.h"
#include "base/utf8.h"

/* Its words in lower case, with one space between. */
static const char *folded(const char *text, struct arena *arena)
{
    struct buf out = { 0 };
    struct match word = { 0 };
    while (pattern_next("[\\pL\\pM\\p{Nd}]+", slice_of(text), &word)) {
        if (out.len > 0)
            buf_putc(&out, ' ');
        struct slice rest = word.group[0];
        while (rest.len > 0)
            utf8_put(&out, meter_small(utf8_next(&rest)));
    }
    return arena_take(arena, &out);
}

/* The whole note, or its value, if that has the same words. */
static const char *part_with_words(const Pb__Offer *offer, const char *words, struct arena *arena)
{
    if (strcmp(folded(offer->text, arena), words) == 0)
        return offer->text;
    const char *value = note_value(offer->text);
    if (strcmp(folded(value, arena), words) == 0)
        return value;
    return NULL;
}

/* Of an amount, only the number and the currency: the note's own label says what it is for. */
static struct slice gist(Pb__Detail__Kind kind, const char *spelled)
{
    struct match amount = { 0 };
    if (kind == PB__DETAIL__KIND__MONEY && pattern_next(" \\S+ \\S+", slice_of(spelled), &amount))
        return amount.group[0];
    return slice_of(spelled);
}

static bool says_the_same(const struct picks *picks, Pb__Detail__Kind kind, const char *text,
                          const char *spelled)
{
    const char *theirs = spelling_of(kind, text, picks->tables, picks->arena);
    return theirs != NULL && slice_equal(gist(kind, theirs), gist(kind, spelled));
}

/* A value may be a list, such as "2 adults, 2 children". */
static bool holds_value(const struct picks *picks, const Pb__Offer *offer, Pb__Detail__Kind kind,
                        const char *spelled)
{
    const char *value = note_value(offer->text);
    if (says_the_same(picks, kind, offer->text, spelled) || says_the_same(picks, kind, value, spelled))
        return true;
    struct match item = { 0 };
    while (pattern_next("\\S.*?(?=[,;] | and |$)", slice_of(value), &item))
        if (says_the_same(picks, kind, arena_text(picks->arena, item.group[0]), spelled))
            return true;
    return false;
}

const char *offer_like(const struct picks *picks, Pb__Detail__Kind kind, const char *given,
                       const char *spelled)
{
    if (kind == PB__DETAIL__KIND__TASK)
        return NULL;
    bool is_phrase = kind == PB__DETAIL__KIND__KEYWORD || kind == PB__DETAIL__KIND__PLACE;
    const char *words = folded(given, picks->arena);
    for (size_t i = 0; i < picks->offer_count; i++) {
        const Pb__Offer *offer = picks->offers[i];
        /* A number means little without its label, so it takes the whole note along. */
        if (!is_phrase && spelled != NULL && holds_value(picks, offer, kind, spelled))
            return offer->text;
        const char *part = part_with_words(offer, words, picks->arena);
        if (part == NULL)
            continue;
        bool is_cheap_already = offer->known && spelled != NULL && strcmp(spelled, words) == 0;
        if (is_phrase && is_cheap_already)
            return NULL;
        return part;
    }
    return NULL;
}
