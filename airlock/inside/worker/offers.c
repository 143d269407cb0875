#include "airlock/inside/worker/offers.h"

#include <string.h>

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/spelling.h"
#include "airlock/inside/worker/spelling_number.h"
#include "airlock/known.h"
#include "base/utf8.h"

enum { VALUE_WORDS = 5 }; /* as in "12 000 km a year" */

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

/* "9 years" says the same as "9 years old". */
static struct slice without_age(const char *quantity)
{
    struct slice text = slice_of(quantity);
    if (slice_ends(text, " old"))
        text.len -= strlen(" old");
    return text;
}

/* The purposes may differ, since the note's own words say what the money is for. */
static bool is_same_money(const char *one, const char *other)
{
    static const char pattern[] =
        " (\\S+ \\S+)(.*)"; /* the amount, and the period if there is one */
    struct match ours = { 0 };
    struct match theirs = { 0 };
    if (!pattern_next(pattern, slice_of(one), &ours))
        return false;
    if (!pattern_next(pattern, slice_of(other), &theirs))
        return false;
    bool both_have_periods = ours.group[2].len > 0 && theirs.group[2].len > 0;
    if (both_have_periods && !slice_equal(ours.group[2], theirs.group[2]))
        return false;
    return slice_equal(ours.group[1], theirs.group[1]);
}

static bool says_the_same(const struct picks *picks, Pb__Detail__Kind kind, struct slice text,
                          const char *spelled)
{
    struct arena arena = { 0 };
    const char *theirs = spelling_of(kind, arena_text(&arena, text), picks->tables, &arena);
    bool same = false;
    if (theirs != NULL && kind == PB__DETAIL__KIND__MONEY)
        same = is_same_money(theirs, spelled);
    else if (theirs != NULL)
        same = slice_equal(without_age(theirs), without_age(spelled));
    arena_free(&arena);
    return same;
}

/* A word, without the brackets or punctuation around it. */
static const char word_pattern[] = "[^\\s(](?:\\S*[^\\s.,;:!?)])?";

/* Tries the first word of `text`, then the first two, and so on. Of money it tries only the longest
 * run, or "$180 a week" would pass for $180 a night. */
static bool starts_with_value(const struct picks *picks, Pb__Detail__Kind kind, struct slice text,
                              const char *spelled)
{
    struct slice run = { text.ptr, 0 };
    struct match word = { 0 };
    for (int words = 0; words < VALUE_WORDS && pattern_next(word_pattern, text, &word); words++) {
        run.len = word.next;
        if (kind != PB__DETAIL__KIND__MONEY && says_the_same(picks, kind, run, spelled))
            return true;
    }
    return kind == PB__DETAIL__KIND__MONEY && says_the_same(picks, kind, run, spelled);
}

/* The value may be all that the note says, or stand anywhere in a list or a sentence. */
static bool holds_value(const struct picks *picks, const Pb__Offer *offer, Pb__Detail__Kind kind,
                        const char *spelled)
{
    struct slice text = slice_of(offer->text);
    if (says_the_same(picks, kind, text, spelled))
        return true;
    if (says_the_same(picks, kind, slice_of(note_value(offer->text)), spelled))
        return true;
    struct match word = { 0 };
    while (pattern_next(word_pattern, text, &word)) {
        if (!has_number(word.group[0]))
            continue;
        struct slice rest = slice_skip(text, (size_t)(word.group[0].ptr - text.ptr));
        if (starts_with_value(picks, kind, rest, spelled))
            return true;
    }
    return false;
}

/* A number means little without its label, so it takes the whole note along. If two notes have it,
 * we cannot tell which was meant, and take neither. */
static const char *note_with_value(const struct picks *picks, Pb__Detail__Kind kind,
                                   const char *spelled)
{
    const char *found = NULL;
    for (size_t i = 0; i < picks->offer_count; i++) {
        if (!holds_value(picks, picks->offers[i], kind, spelled))
            continue;
        if (found != NULL)
            return NULL;
        found = picks->offers[i]->text;
    }
    return found;
}

const char *offer_like(const struct picks *picks, Pb__Detail__Kind kind, const char *given,
                       const char *spelled)
{
    if (kind == PB__DETAIL__KIND__TASK)
        return NULL;
    bool is_phrase = kind == PB__DETAIL__KIND__KEYWORD || kind == PB__DETAIL__KIND__PLACE;
    if (!is_phrase && spelled != NULL)
        return note_with_value(picks, kind, spelled);
    const char *words = folded(given, picks->arena);
    for (size_t i = 0; i < picks->offer_count; i++) {
        const Pb__Offer *offer = picks->offers[i];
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
