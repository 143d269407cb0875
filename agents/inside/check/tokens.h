/* A text as a row of words, runs of digits and marks, for finding its figures. */
#ifndef AGENTS_CHECK_TOKENS_H
#define AGENTS_CHECK_TOKENS_H

#include "base/buf.h"

enum token_kind {
    TOKEN_NONE, /* before the first and after the last */
    TOKEN_WORD,
    TOKEN_DIGITS,
    TOKEN_SYMBOL, /* stands for a unit, as £ and % do */
    TOKEN_MARK,
};

/* What stands before a token. */
enum gap {
    GAP_NONE,
    GAP_NO_BREAK, /* one space of a kind that keeps a number together */
    GAP_SPACE,
    GAP_WIDE,
    GAP_LINE,
};

struct token {
    uint32_t start, end;            /* in the text */
    uint32_t folded_at, folded_len; /* a mark has no folded form */
    int32_t mark;                   /* its code point; every dash is '-' */
    uint8_t kind, gap;
    bool capital;  /* its first letter is one */
    bool lower;    /* some letter is lower case */
    bool unspaced; /* a character of a script that has no spaces between words */
};

struct tokens {
    struct slice text;
    struct token *items;
    size_t count;
    struct buf folded; /* all tokens end to end, without case or accents, and with ASCII digits */
};

/* `text` is below 4 GiB, and outlives the tokens. */
struct tokens tokens_of(struct slice text);
void tokens_free(struct tokens *tokens);

/* These take any index, so that a caller may look past either end. */
const struct token *token_at(const struct tokens *tokens, size_t at);
struct slice token_text(const struct tokens *tokens, size_t at);
/* Whether it is one of the `words`, which are folded and parted by spaces. */
bool token_is(const struct tokens *tokens, size_t at, const char *words);
/* Whether it is one of the ASCII `marks`. */
bool token_is_mark(const struct tokens *tokens, size_t at, const char *marks);
/* Whether it follows the token before with no space. */
bool token_touches(const struct tokens *tokens, size_t at);
/* Whether it is one of the `marks`, and touches the tokens on both sides. */
bool token_joins(const struct tokens *tokens, size_t at, const char *marks);
/* 0 if it is not digits. */
size_t token_digits(const struct tokens *tokens, size_t at);
/* The value of at most `digits_max` digits, or else -1. */
int token_value(const struct tokens *tokens, size_t at, size_t digits_max);
/* Digits such as 07, but not 0. */
bool token_zero_led(const struct tokens *tokens, size_t at);
/* The folded form of the tokens from `first` up to `end`, of which there is at least one. */
struct slice tokens_folded(const struct tokens *tokens, size_t first, size_t end);

#endif
