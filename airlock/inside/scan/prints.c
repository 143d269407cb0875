#include "airlock/inside/scan/prints.h"

#include <stdlib.h>
#include <sys/param.h>

#include "airlock/inside/scan/identifiers.h"
#include "airlock/inside/scan/labels.h"
#include "airlock/inside/scan/unstyled.h"
#include "airlock/inside/scan/window.h"

/* With a tile at every so many letters, each run holds a whole one. */
enum { STRIDE = RUN - TILE + 1, UNSPACED_STRIDE = UNSPACED_RUN - UNSPACED_TILE + 1 };

static void put(struct buf *out, uint64_t hash)
{
    uint32_t print = print_of(hash);
    buf_append(out, (struct slice){ (const char *)&print, sizeof print });
}

static void take_runs(struct slice text, struct buf *out)
{
    struct window spaced = window_of(TILE);
    struct window unspaced = window_of(UNSPACED_TILE);
    size_t count = 0;
    size_t unspaced_count = 0;
    while (text.len > 0) {
        int32_t letter = letter_next(&text);
        if (letter == 0)
            continue;
        window_add(&spaced, letter);
        count++;
        if (count % STRIDE == TILE)
            put(out, spaced.hash);
        if (!letter_is_unspaced(letter))
            continue;
        window_add(&unspaced, letter);
        unspaced_count++;
        if (unspaced_count % UNSPACED_STRIDE == UNSPACED_TILE)
            put(out, unspaced.hash);
    }
}

/* A copy in another style holds a place where the style was changed. The tiles that end there, lie
 * across it and start there are kept, and a run of UNSTYLED_RUN letters has room for one of them.
 */
static void take_restyled_runs(struct slice text, const struct word_table *lexicon, struct buf *out)
{
    struct unstyled unstyled = { 0 };
    unstyled_make(&unstyled, text, lexicon);
    const struct unstyled_letter *at = unstyled.at;
    struct window window = window_of(TILE);
    for (size_t end = 1; end <= unstyled.count; end++) {
        window_add(&window, at[end - 1].folded);
        if (end < TILE)
            continue;
        bool ends_at_change = end < unstyled.count && at[end].changed;
        bool lies_across_change = at[end - TILE / 2].changed;
        bool starts_at_change = at[end - TILE].changed;
        if (ends_at_change || lies_across_change || starts_at_change)
            put(out, window.hash);
    }
    free(unstyled.at);
}

struct taking {
    struct slice text;
    bool names_a_secret;
    struct buf *out;
};

/* Whether a copy of it could ever be flagged: see is_telling() in copied_identifiers.c. Dates and
 * amounts are in every file, and their prints would send the scan to them all. */
static bool may_be_telling(const struct taking *taking, const struct identifier *identifier,
                           size_t digits)
{
    if (taking->names_a_secret && is_labelled_secret(taking->text, identifier->word))
        return true;
    if (identifier->count < LABELLED_MIN || digits < LABELLED_DIGITS_MIN)
        return false;
    if (is_ordinary_number(identifier->word))
        return false;
    bool has_letters = digits < identifier->count;
    size_t digits_needed = has_letters ? MIXED_DIGITS_MIN : BARE_DIGITS_MIN;
    if (digits >= digits_needed)
        return true;
    return label_before(taking->text, identifier->word) == LABEL_PERSONAL;
}

/* A short one has one print. A long one has one for each part of it that holds a digit. */
static bool take_identifier(void *context, const struct identifier *identifier)
{
    const struct taking *taking = context;
    if (identifier->is_part && identifier->count >= IDENTIFIER_PART)
        return true; /* its word has these prints already */
    size_t digits = 0;
    for (size_t i = 0; i < identifier->count; i++)
        if (letter_is_digit(identifier->letters[i]))
            digits++;
    if (!may_be_telling(taking, identifier, digits))
        return true;
    size_t width = MIN(identifier->count, IDENTIFIER_PART);
    struct window window = window_of(width);
    size_t since_digit = width;
    for (size_t end = 1; end <= identifier->count; end++) {
        int32_t letter = identifier->letters[end - 1];
        window_add(&window, letter);
        since_digit++;
        if (letter_is_digit(letter))
            since_digit = 0;
        if (end >= width && since_digit < width)
            put(taking->out, window.hash);
    }
    return true;
}

void prints_take(struct slice text, const struct word_table *lexicon, struct buf *out)
{
    take_runs(text, out);
    take_restyled_runs(text, lexicon, out);
    struct taking taking = { text, names_a_secret(text), out };
    identifiers_each(text, take_identifier, &taking);
}
