/* Prices words and prose. The tables here are the public model that meter.h speaks of: a weight
 * says how often we expect an option, and a rare option costs more bits. */
#include "airlock/meter.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "airlock/languages.h"
#include "base/utf8.h"

/* Every weight below is out of WHOLE, and those of one choice add up to WHOLE at most. */
enum { WHOLE = 1000 };
enum { MORE = 980, END = 20 };
enum { USUAL_CASE = 970, OTHER_CASE = 30 };
enum { SAME_RANGE = 830, NEW_RANGE = 30, WORD_END = 140 };

/* A word is taken from one of the languages, or else it is spelled. */
static const uint16_t language_weights[LANGUAGE_COUNT] = {
    [LANGUAGE_ENGLISH] = 785, [LANGUAGE_GERMAN] = 45, [LANGUAGE_SPANISH] = 28,
    [LANGUAGE_FRENCH] = 27,   [LANGUAGE_OTHER] = 10,
};
enum { SPELLED = 105 };
enum { CHEAP_ENOUGH = 18 * METER_BIT };

/* A spelled character is a range, and a place in it. The last range holds every character. */
static const struct range {
    int32_t first, last;
    uint16_t weight;
} ranges[] = {
    { 'a', 'z', 340 },      { '0', '9', 250 },       { 'A', 'Z', 60 },
    { ' ', '~', 90 },       { 0x0100, 0x017F, 20 }, /* more Latin */
    { 0x03AC, 0x03CE, 10 },                         /* Greek */
    { 0x0430, 0x044F, 30 },                         /* Russian */
    { 0x0450, 0x045F, 5 },                          /* more Cyrillic */
    { 0x05D0, 0x05EA, 10 },                         /* Hebrew */
    { 0x0621, 0x064A, 20 },                         /* Arabic */
    { 0x0670, 0x06D3, 5 },                          /* Persian and Urdu */
    { 0x0900, 0x094D, 20 },                         /* Devanagari */
    { 0x0980, 0x09CD, 5 },                          /* Bengali */
    { 0x0B80, 0x0BCD, 5 },                          /* Tamil */
    { 0x0E01, 0x0E4D, 5 },                          /* Thai */
    { 0x1EA0, 0x1EF9, 5 },                          /* Vietnamese */
    { 0x3000, 0x30FF, 30 },                         /* kana */
    { 0x4E00, 0x9FFF, 40 },                         /* Han */
    { 0xAC00, 0xD7A3, 15 },                         /* Hangul */
    { 0x0000, 0x2FFF, 30 }, { 0x0000, 0x10FFFF, 5 },
};

/* The first range is not even: these are the weights of a to z, and it also holds ß to ÿ. */
static const uint16_t letter_weights['z' - 'a' + 1] = {
    84, 17, 36, 34, 108, 14, 24, 26, 74, 5, 14, 48, 29,
    68, 62, 25, 3,  64,  58, 60, 38, 12, 9, 4,  10, 8,
};
enum { ACCENTED_FIRST = 0xDF, ACCENTED_LAST = 0xFF, ACCENTED_WEIGHT = 2 };

/* What comes before each word, and before the end. A # is the number of a list's next item. */
static const struct joint {
    const char *text;
    uint16_t weight;
    bool opens; /* a capital is usual after it */
} joints[] = {
    { "", 30, false },    { " ", 690, false },   { ", ", 70, false },    { ". ", 45, true },
    { "\n- ", 30, true }, { "\n#. ", 20, true }, { "\n\n", 15, true },   { "-", 15, false },
    { "\n", 15, true },   { ": ", 8, false },    { "'s ", 5, false },    { " (", 6, false },
    { ") ", 3, false },   { ")", 3, false },     { ".", 8, false },      { "/", 4, false },
    { " $", 6, false },   { "% ", 2, false },    { "? ", 3, true },      { " - ", 3, false },
    { "'", 2, false },    { "\n1. ", 3, true },  { "\n\n1. ", 3, true }, { "\n\n- ", 4, true },
    { ".\n\n", 4, true }, { "; ", 2, false },
};

/* Each of these has its capital at CAPITAL_SHIFT below it. */
static const int32_t small_letters[][2] = {
    { 'a', 'z' },     { 0xE0, 0xF6 },   { 0xF8, 0xFE },
    { 0x3B1, 0x3C1 }, { 0x3C3, 0x3C9 }, { 0x430, 0x44F },
};
enum { CAPITAL_SHIFT = 32 };

bool meter_open(struct meter *meter, const char *tables, struct error *err)
{
    if (!word_table_open(&meter->costs, tables, "word-costs", err))
        return false;
    meter->word_list =
        (struct slice){ meter->costs.text.ptr, strcspn(meter->costs.text.ptr, "\n") };
    return true;
}

void meter_close(struct meter *meter)
{
    word_table_close(&meter->costs);
}

uint64_t meter_choice(uint64_t weight, uint64_t total)
{
    /* The margin is far more than log2() can be off by. */
    return (uint64_t)ceil(METER_BIT * log2((double)total / (double)weight) + 1e-6);
}

static uint64_t weighed(unsigned weight)
{
    return meter_choice(weight, WHOLE);
}

uint32_t meter_bits(uint64_t cost)
{
    uint64_t bits = (cost + METER_BIT - 1) / METER_BIT;
    if (bits > UINT32_MAX)
        return UINT32_MAX;
    return (uint32_t)bits;
}

int32_t meter_capital(int32_t letter)
{
    for (size_t i = 0; i < COUNT(small_letters); i++)
        if (letter >= small_letters[i][0] && letter <= small_letters[i][1])
            return letter - CAPITAL_SHIFT;
    return letter;
}

int32_t meter_small(int32_t letter)
{
    if (meter_capital(letter + CAPITAL_SHIFT) == letter)
        return letter + CAPITAL_SHIFT;
    return letter;
}

static bool is_accented(int32_t character)
{
    return character >= ACCENTED_FIRST && character <= ACCENTED_LAST;
}

static const struct range *range_of(int32_t character)
{
    if (is_accented(character))
        return &ranges[0];
    for (size_t i = 0; i < COUNT(ranges); i++)
        if (character >= ranges[i].first && character <= ranges[i].last)
            return &ranges[i];
    return &ranges[COUNT(ranges) - 1];
}

/* `previous` is the range of the character before, or NULL at the start of a word. */
static uint64_t range_cost(const struct range *range, const struct range *previous)
{
    if (previous == NULL)
        return weighed(range->weight);
    if (range == previous)
        return weighed(SAME_RANGE);
    return weighed(NEW_RANGE) + weighed(range->weight);
}

static uint64_t place_cost(const struct range *range, int32_t character)
{
    if (range != &ranges[0])
        return meter_choice(1, (uint64_t)(range->last - range->first) + 1);
    if (is_accented(character))
        return weighed(ACCENTED_WEIGHT);
    return weighed(letter_weights[character - 'a']);
}

/* A word that is not listed is paid for one character at a time. */
static uint64_t spelled(struct slice word)
{
    uint64_t cost = weighed(WORD_END);
    const struct range *previous = NULL;
    while (word.len > 0) {
        int32_t character = utf8_next(&word);
        const struct range *range = range_of(character);
        cost += range_cost(range, previous);
        cost += place_cost(range, character);
        previous = range;
    }
    return cost;
}

/* The cheapest way to write the word. Each way writes this word alone, so any of them is a bound.
 */
uint64_t meter_word(const struct meter *meter, struct slice word)
{
    uint64_t best = weighed(SPELLED) + spelled(word);
    for (enum language language = 0; language < LANGUAGE_COUNT; language++) {
        uint64_t cost = weighed(language_weights[language]);
        cost += language_cost(&meter->costs, language, word);
        if (cost < best)
            best = cost;
        if (best < CHEAP_ENOUGH) /* trying every form in every language is slow */
            break;
    }
    return best;
}

/* Pays for the word with a small first letter. If that letter has a capital, it then pays for the
 * choice between the two. */
static uint64_t cased_word(const struct meter *meter, struct slice word, bool capital_expected)
{
    int32_t first = utf8_next(&word);
    bool is_capital = meter_capital(first + CAPITAL_SHIFT) == first;
    if (is_capital)
        first += CAPITAL_SHIFT;

    struct buf small = { 0 };
    utf8_put(&small, first);
    buf_append(&small, word);
    uint64_t cost = meter_word(meter, buf_slice(&small));
    buf_free(&small);

    if (meter_capital(first) == first)
        return cost;
    if (is_capital == capital_expected)
        return cost + weighed(USUAL_CASE);
    return cost + weighed(OTHER_CASE);
}

static bool continues_list(const struct joint *joint)
{
    return strchr(joint->text, '#') != NULL;
}

static bool starts_list(const struct joint *joint)
{
    return strchr(joint->text, '1') != NULL;
}

/* Takes the longest joint that fits. `item` is the number of the latest item of a list. */
static const struct joint *take_joint(struct slice *rest, unsigned *item)
{
    char next_item[16] = "";
    if (slice_starts(*rest, "\n"))
        snprintf(next_item, sizeof next_item, "\n%u. ", *item + 1);

    const struct joint *best = &joints[0]; /* the empty joint always fits */
    size_t longest = 0;
    for (size_t i = 0; i < COUNT(joints); i++) {
        const char *text = joints[i].text;
        if (rest->len == 0 || text[0] != rest->ptr[0])
            continue;
        if (continues_list(&joints[i]))
            text = next_item;
        if (slice_starts(*rest, text) && strlen(text) > longest) {
            best = &joints[i];
            longest = strlen(text);
        }
    }
    if (continues_list(best))
        (*item)++;
    else if (starts_list(best))
        *item = 1;
    *rest = slice_skip(*rest, longest);
    return best;
}

static bool is_word_byte(unsigned char byte)
{
    return !isascii(byte) || isalnum(byte);
}

/* Takes a run of letters and digits, or else one other character. */
static struct slice take_word(struct slice *rest)
{
    struct slice word = { rest->ptr, 0 };
    while (word.len < rest->len && is_word_byte((unsigned char)word.ptr[word.len]))
        word.len++;
    if (word.len == 0)
        word.len = 1;
    *rest = slice_skip(*rest, word.len);
    return word;
}

uint64_t meter_prose(const struct meter *meter, struct slice text)
{
    struct buf lines = { 0 };
    buf_putc(&lines, '\n'); /* so that the first line starts like any other */
    buf_append(&lines, text);

    struct slice rest = buf_slice(&lines);
    uint64_t cost = weighed(END);
    unsigned item = 0;
    for (;;) {
        const struct joint *joint = take_joint(&rest, &item);
        cost += weighed(joint->weight);
        if (rest.len == 0)
            break;
        struct slice word = take_word(&rest);
        cost += weighed(MORE);
        cost += cased_word(meter, word, joint->opens);
    }
    buf_free(&lines);
    return cost;
}
