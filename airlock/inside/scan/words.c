#include "airlock/inside/scan/words.h"

#include "base/utf8.h"

/* Only the words of SCOWL's largest size cost more. */
enum { USUAL_ENGLISH_BITS = 21 };
/* SCOWL's sizes up to 20; and elsewhere, the groups of common words. */
enum { EVERYDAY_COST = 16 * METER_BIT };
/* SCOWL's size 35, which has "baker", but also "maria" and "peter". */
enum { FAMILIAR_ENGLISH_COST = 37 * METER_BIT / 2 };
/* From a capital to its small letter, in the alphabets that meter_capital() knows. */
enum { TO_SMALL = 32 };

static uint64_t cost_in(const struct meter *meter, enum language language, struct slice word)
{
    struct buf small = { 0 };
    while (word.len > 0) {
        int32_t letter = utf8_next(&word);
        if (meter_capital(letter + TO_SMALL) == letter)
            letter += TO_SMALL;
        utf8_put(&small, letter);
    }
    uint64_t cost = language_cost(&meter->costs, language, buf_slice(&small));
    buf_free(&small);
    return cost;
}

bool is_word_of(const struct meter *meter, enum language language, struct slice word)
{
    uint64_t cost = cost_in(meter, language, word);
    if (language == LANGUAGE_ENGLISH)
        return cost < USUAL_ENGLISH_BITS * METER_BIT;
    return cost != NO_SUCH_WORD;
}

enum familiarity familiarity_of(const struct meter *meter, struct slice word)
{
    enum familiarity familiarity = WORD_UNKNOWN;
    for (enum language language = 0; language < LANGUAGE_OTHER; language++) {
        uint64_t cost = cost_in(meter, language, word);
        if (cost < EVERYDAY_COST)
            return WORD_EVERYDAY;
        if (language == LANGUAGE_ENGLISH && cost < FAMILIAR_ENGLISH_COST)
            familiarity = WORD_FAMILIAR;
        else if (cost != NO_SUCH_WORD && familiarity == WORD_UNKNOWN)
            familiarity = WORD_RARE;
    }
    return familiarity;
}
