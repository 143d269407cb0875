#include "airlock/inside/scan/words.h"

#include "base/utf8.h"

/* Only the words of SCOWL's largest size cost more. */
enum { USUAL_ENGLISH_BITS = 21 };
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
