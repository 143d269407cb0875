/* The value of a number, in digits or in words, however its country writes it. */
#ifndef AGENTS_CHECK_NUMBERS_H
#define AGENTS_CHECK_NUMBERS_H

#include "agents/inside/check/figures.h"

struct number {
    size_t end; /* the token after it */
    double value;
    int32_t doubt;      /* the mark of 1.240 or 1,240, which `value` takes for thousands; else 0 */
    bool spaced;        /* as in 1 240, with an ordinary space */
    bool spelled;       /* in words */
    bool ordinary_word; /* such as "to", which is two in Danish */
    uint32_t languages; /* that spell it so */
};

/* `spaces` says whether an ordinary space may part its thousands. */
bool number_in_digits(const struct tokens *tokens, size_t at, bool spaces, struct number *number);
bool number_in_words(const struct tokens *tokens, size_t at, struct number *number);

#endif
