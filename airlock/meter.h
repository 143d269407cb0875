/* The meter: the length of a text's code under one fixed, public model.
 *
 * A text is read as a series of choices, from which it could be written again byte for byte, and
 * the last choice says that it ends. The shares of each choice's options add up to 1 at most, and
 * an option costs -log2 of its share, rounded up. So 2^-cost, summed over all texts, is at most 1
 * (Kraft's inequality), and no more than 2^B texts cost B bits or less.
 *
 * In prose the choices are the punctuation, the next word and its case. pricing.c has a brief's.
 * The shares never adapt to a text, because an attacker could plant words to make them cheap. */
#ifndef AIRLOCK_METER_H
#define AIRLOCK_METER_H

#include "airlock/word_table.h"

/* Costs are whole 256ths of a bit. */
enum { METER_BIT = 256 };

struct meter {
    struct word_table costs;
    struct slice word_list; /* its hash, in hex */
};

/* Maps the word costs from the folder of our tables. */
MUST_CHECK bool meter_open(struct meter *meter, const char *tables, struct error *err);
void meter_close(struct meter *meter);

/* The cost of an option that has `weight` out of `total`. */
uint64_t meter_choice(uint64_t weight, uint64_t total);
uint32_t meter_bits(uint64_t cost);

/* Each of these is a complete code. The text is valid UTF-8, and a word is not empty. */
uint64_t meter_word(const struct meter *meter, struct slice word);
uint64_t meter_prose(const struct meter *meter, struct slice text);

/* The capital of a Latin, Greek or Cyrillic letter; any other character is given back. */
int32_t meter_capital(int32_t letter);
/* The reverse of that. */
int32_t meter_small(int32_t letter);

#endif
