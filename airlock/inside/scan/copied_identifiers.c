/* Account numbers, codes and the like that the scanned text shares with a source. */
#include "airlock/inside/scan/copies.h"
#include "airlock/inside/scan/identifiers.h"
#include "airlock/inside/scan/labels.h"

/* A shorter one would turn up backwards or in ROT13 by chance. */
enum { DISGUISED_MIN = 5 };
/* Of letters and digits together, with no label. */
enum { MIXED_MIN = 6 };

/* Letters of the scanned text that are all or part of an identifier in the source. */
struct copy {
    const struct letter *at;
    size_t count;
    size_t digits;
    bool whole;
};

/* A short one must be a word by itself: 48213 is no copy where it stands within 9482137. */
static bool is_distinct(const struct copy *copy)
{
    bool bounded = copy->at[0].starts && copy->at[copy->count].starts;
    if (copy->whole)
        return bounded || copy->count >= IDENTIFIER_PART;
    return bounded && copy->digits >= IDENTIFIER_PART;
}

/* With no label to go by. A person who types a mix of letters and digits mostly means a model. */
static bool has_telling_shape(const struct scan *scan, const struct copy *copy)
{
    if (copy->digits >= BARE_DIGITS_MIN)
        return true;
    bool has_letters = copy->digits < copy->count;
    if (scan->typed || !has_letters)
        return false;
    return copy->digits >= MIXED_DIGITS_MIN && copy->count >= MIXED_MIN;
}

/* Whether a copy of `identifier` is worth a flag. The index has prints only for what
 * may_be_telling() in prints.c lets through. */
static bool is_telling(const struct search *search, struct slice identifier,
                       const struct copy *copy)
{
    const struct scan *scan = search->scan;
    if (!is_distinct(copy))
        return false;
    if (copy->at->view >= VIEWS_READABLE && copy->count < DISGUISED_MIN)
        return false;
    struct span origin = letters_origin(copy->at, copy->count);
    if (!scan_is_new(scan, origin))
        return false;

    struct slice written = { scan->text.ptr + origin.start, origin.end - origin.start };
    enum label label = label_before(search->source.text, identifier);
    if (label == LABEL_SECRET)
        return true;
    if (label == LABEL_PRODUCT || is_ordinary_number(identifier))
        return false;
    if (scan->typed && label_before(scan->text, written) == LABEL_PRODUCT)
        return false;
    if (label == LABEL_PERSONAL && copy->whole)
        return copy->count >= LABELLED_MIN && copy->digits >= LABELLED_DIGITS_MIN;
    return !is_ordinary_number(written) && has_telling_shape(scan, copy);
}

/* As much of the identifier, past its first `skipped` letters, as stands at `at`. */
static struct copy copy_at(const struct letter *at, const struct identifier *identifier,
                           size_t skipped)
{
    struct copy copy = { .at = at };
    for (size_t i = skipped; i < identifier->count; i++) {
        int32_t letter = identifier->letters[i];
        if (at[copy.count].folded != letter)
            break;
        copy.count++;
        if (letter_is_digit(letter))
            copy.digits++;
    }
    copy.whole = copy.count == identifier->count;
    return copy;
}

/* `hash` is of the identifier's first few letters after those that are skipped. */
static void flag_copies_of(struct search *search, const struct identifier *identifier,
                           size_t skipped, uint64_t hash)
{
    uint32_t place = *places_list(&search->seeds, hash);
    for (; place != 0 && in_time(search); place = search->seeds.next[place]) {
        const struct letter *at = &search->letters->at[place - IDENTIFIER_MIN];
        struct copy copy = copy_at(at, identifier, skipped);
        if (copy.count < IDENTIFIER_MIN || !is_telling(search, identifier->word, &copy))
            continue;
        scan_flag(search->scan, search->source.kind, letters_origin(at, copy.count),
                  search->source.name, search->letters->views[at->view].disguise);
    }
}

/* It is found by its first few letters, or by those of any part that is long enough to count. */
static bool find_identifier(void *context, const struct identifier *identifier)
{
    struct search *search = context;
    size_t most_skipped = 0;
    if (identifier->count > IDENTIFIER_PART)
        most_skipped = identifier->count - IDENTIFIER_PART;
    struct window window = window_of(IDENTIFIER_MIN);
    for (size_t i = 0; i + 1 < IDENTIFIER_MIN; i++)
        window_add(&window, identifier->letters[i]);
    for (size_t skipped = 0; skipped <= most_skipped; skipped++) {
        uint64_t hash = window_add(&window, identifier->letters[skipped + IDENTIFIER_MIN - 1]);
        flag_copies_of(search, identifier, skipped, hash);
    }
    return in_time(search);
}

void flag_copied_identifiers(struct search *search)
{
    identifiers_each(search->source.text, find_identifier, search);
}
