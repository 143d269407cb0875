/* Prices a word as a listed word and an ending. A German word may have more listed words before
 * those, each with a link: "kündigung", "s", "frist", "en".
 *
 * A word can often be read in several ways, and costs what the cheapest does. Each way is a series
 * of choices that writes this word and no other, so Kraft's inequality holds whichever is taken. */
#include "airlock/languages.h"

#include <stdlib.h>
#include <string.h>

#include "airlock/meter.h"

/* The weights of a language's endings and links together add up to ENDINGS_WHOLE at most. */
enum { ENDINGS_WHOLE = 1000 };
/* A longer word is left to be spelled out, which keeps the time linear. */
enum { FORM_BYTES = 48, PART_BYTES_MIN = 3 };

struct ending {
    const char *written;
    const char *listed; /* what it replaces at the end of the listed word */
    uint16_t weight;
};

// clang-format off
static const struct ending no_endings[] = { { "", "", ENDINGS_WHOLE } };

static const struct ending german_endings[] = {
    { "", "", 480 },      { "e", "", 40 },      { "en", "", 45 },     { "n", "", 25 },
    { "s", "", 15 },      { "er", "", 20 },     { "es", "", 12 },     { "em", "", 5 },
    { "t", "", 6 },       { "st", "", 2 },      { "et", "", 2 },      { "nen", "", 2 },
    { "ere", "", 3 },     { "erem", "", 1 },    { "eren", "", 2 },    { "erer", "", 1 },
    { "eres", "", 1 },    { "ste", "", 3 },     { "stem", "", 1 },    { "sten", "", 2 },
    { "ster", "", 1 },    { "stes", "", 1 },    { "te", "en", 4 },    { "ten", "en", 3 },
    { "test", "en", 1 },  { "tet", "en", 1 },   { "est", "en", 1 },   { "end", "en", 2 },
    { "ende", "en", 2 },  { "endem", "en", 1 }, { "enden", "en", 2 }, { "ender", "en", 1 },
    { "endes", "en", 1 },
};

/* After one of these, another word of the compound follows. */
static const struct ending german_links[] = {
    { "", "", 190 },  { "s", "", 60 },  { "n", "", 20 },  { "en", "", 12 }, { "es", "", 4 },
    { "e", "", 6 },   { "er", "", 4 },  { "", "e", 6 },   { "", "en", 8 },
};

/* The Spanish list has no plurals, and of a verb only the infinitive. */
static const struct ending spanish_endings[] = {
    { "", "", 640 },      { "s", "", 130 },     { "es", "", 35 },     { "a", "o", 30 },
    { "as", "o", 12 },    { "ces", "z", 3 },    { "ones", "ón", 14 }, { "eses", "és", 2 },
    { "o", "ar", 10 },    { "a", "ar", 20 },    { "as", "ar", 3 },    { "an", "ar", 8 },
    { "amos", "ar", 5 },  { "e", "ar", 5 },     { "en", "ar", 3 },    { "é", "ar", 2 },
    { "ó", "ar", 4 },     { "aron", "ar", 2 },  { "aba", "ar", 2 },   { "ando", "ar", 4 },
    { "ado", "ar", 8 },   { "ada", "ar", 5 },   { "ados", "ar", 4 },  { "adas", "ar", 3 },
    { "o", "er", 2 },     { "e", "er", 5 },     { "en", "er", 3 },    { "emos", "er", 2 },
    { "ido", "er", 2 },   { "ió", "er", 1 },    { "iendo", "er", 1 }, { "o", "ir", 2 },
    { "e", "ir", 4 },     { "en", "ir", 2 },    { "imos", "ir", 2 },  { "ido", "ir", 2 },
    { "ió", "ir", 1 },    { "iendo", "ir", 1 }, { "á", "", 2 },       { "ía", "", 2 },
    { "se", "", 4 },      { "me", "", 2 },      { "lo", "", 2 },      { "mente", "", 3 },
};

static const struct ending french_endings[] = {
    { "", "", 730 },       { "s", "", 150 },      { "e", "", 20 },       { "es", "", 8 },
    { "ent", "er", 10 },   { "ez", "er", 8 },     { "ons", "er", 6 },    { "é", "er", 20 },
    { "ée", "er", 12 },    { "és", "er", 8 },     { "ées", "er", 6 },    { "ait", "er", 3 },
    { "ais", "er", 2 },    { "aient", "er", 1 },  { "ions", "er", 4 },   { "iez", "er", 1 },
    { "era", "er", 2 },    { "erai", "er", 1 },   { "erez", "er", 1 },   { "erons", "er", 1 },
    { "eront", "er", 1 },  { "erait", "er", 2 },  { "erais", "er", 1 },  { "eraient", "er", 1 },
};
// clang-format on

static const struct grammar {
    const char *letter; /* marks its costs in the table */
    const struct ending *endings;
    size_t ending_count;
} grammars[LANGUAGE_COUNT] = {
    [LANGUAGE_ENGLISH] = { "", no_endings, COUNT(no_endings) },
    [LANGUAGE_GERMAN] = { "d", german_endings, COUNT(german_endings) },
    [LANGUAGE_SPANISH] = { "s", spanish_endings, COUNT(spanish_endings) },
    [LANGUAGE_FRENCH] = { "f", french_endings, COUNT(french_endings) },
    [LANGUAGE_OTHER] = { "o", no_endings, COUNT(no_endings) },
};

static uint64_t listed_cost(const struct word_table *costs, const char *letter, struct slice word)
{
    const char *value = word_table_find(costs, word);
    if (value == NULL)
        return NO_SUCH_WORD;
    struct slice rest = { value, strcspn(value, "\n") };
    struct slice field;
    while (slice_split(&rest, ' ', &field)) {
        if (!slice_starts(field, letter))
            continue;
        uint64_t cost = strtoul(field.ptr + strlen(letter), NULL, 10);
        if (cost > 0)
            return cost;
    }
    return NO_SUCH_WORD;
}

/* The cheapest way to read `word` as a listed word with one of the endings. */
static uint64_t form_cost(const struct word_table *costs, const struct grammar *grammar,
                          struct slice word)
{
    uint64_t best = NO_SUCH_WORD;
    for (size_t i = 0; i < grammar->ending_count; i++) {
        const struct ending *ending = &grammar->endings[i];
        if (!slice_ends(word, ending->written))
            continue;
        size_t stem_len = word.len - strlen(ending->written);
        size_t listed_len = strlen(ending->listed);
        char base[FORM_BYTES];
        if (stem_len == 0 || stem_len + listed_len > sizeof base)
            continue;
        memcpy(base, word.ptr, stem_len); // NOLINT(bugprone-not-null-terminated-result): a slice
        memcpy(base + stem_len, ending->listed, listed_len);

        struct slice listed = { base, stem_len + listed_len };
        uint64_t cost = listed_cost(costs, grammar->letter, listed);
        if (cost == NO_SUCH_WORD)
            continue;
        cost += meter_choice(ending->weight, ENDINGS_WHOLE);
        if (cost < best)
            best = cost;
    }
    return best;
}

/* Works from the back: from[i] is the cheapest reading of the word from byte i on. */
static uint64_t compound_cost(const struct word_table *costs, struct slice word)
{
    static const struct grammar linked = { "d", german_links, COUNT(german_links) };
    uint64_t from[FORM_BYTES] = { NO_SUCH_WORD };
    for (size_t start = word.len; start-- > 0;) {
        from[start] = form_cost(costs, &grammars[LANGUAGE_GERMAN], slice_skip(word, start));
        for (size_t next = start + PART_BYTES_MIN; next + PART_BYTES_MIN <= word.len; next++) {
            if (from[next] == NO_SUCH_WORD)
                continue;
            struct slice part = { word.ptr + start, next - start };
            uint64_t cost = form_cost(costs, &linked, part) + from[next];
            if (cost < from[start])
                from[start] = cost;
        }
    }
    return from[0];
}

uint64_t language_cost(const struct word_table *costs, enum language language, struct slice word)
{
    if (word.len == 0 || word.len > FORM_BYTES)
        return NO_SUCH_WORD;
    if (language == LANGUAGE_GERMAN)
        return compound_cost(costs, word);
    return form_cost(costs, &grammars[language], word);
}
