/* What an answer puts between quotation marks. */
#include "agents/inside/check/figures.h"

enum { QUOTATION_TOKENS_MAX = 600, LETTERS_MIN = 3, ELLIPSIS = 0x2026 };

/* A closing ’ has become ' by now, since it is the apostrophe too. */
static const struct {
    int32_t opens, closes, or_closes;
} pairs[] = {
    { '"', '"', L'”' },   { L'“', L'”', '"' },     { L'„', L'“', L'”' }, { L'«', L'»', L'»' },
    { L'»', L'«', L'»' }, { L'「', L'」', L'」' }, { L'‘', '\'', '\'' }, { '\'', '\'', '\'' },
};

static bool is_spaced_word(const struct tokens *tokens, size_t at)
{
    const struct token *token = token_at(tokens, at);
    return token->folded_len > 0 && !token->unspaced;
}

/* The mark that closes the quotation that opens at `at`, or 0. */
static size_t find_close(const struct tokens *tokens, size_t at)
{
    /* 5" and Tom's open nothing. */
    if (token_touches(tokens, at) && is_spaced_word(tokens, at - 1))
        return 0;
    for (size_t i = 0; i < COUNT(pairs); i++) {
        if (token_at(tokens, at)->mark != pairs[i].opens)
            continue;
        if (pairs[i].opens < 0x80 && !token_touches(tokens, at + 1))
            return 0;
        for (size_t next = at + 1; next < at + QUOTATION_TOKENS_MAX; next++) {
            int32_t mark = token_at(tokens, next)->mark;
            bool within_word = token_touches(tokens, next + 1) && is_spaced_word(tokens, next + 1);
            if ((mark == pairs[i].closes || mark == pairs[i].or_closes) && !within_word)
                return next;
        }
    }
    return 0;
}

/* Words were left out or put in here. */
static bool is_break(const struct tokens *tokens, size_t at)
{
    if (token_at(tokens, at)->mark == ELLIPSIS || token_is_mark(tokens, at, "["))
        return true;
    return token_is_mark(tokens, at, ".") && token_is_mark(tokens, at + 1, ".");
}

/* Takes the words up to the next break. */
static void take_part(const struct tokens *tokens, size_t *at, size_t until, struct figure *figure)
{
    bool inserted = false;
    while (*at < until && (inserted || token_at(tokens, *at)->kind == TOKEN_MARK)) {
        if (token_is_mark(tokens, *at, "[]"))
            inserted = token_is_mark(tokens, *at, "[");
        (*at)++;
    }
    *figure = (struct figure){ .first = *at, .end = *at, .literal = LITERAL_WORDS };
    for (; *at < until && !is_break(tokens, *at); (*at)++)
        if (token_at(tokens, *at)->kind != TOKEN_MARK)
            figure->end = *at + 1;
}

bool quotation_next(const struct tokens *tokens, size_t *at, size_t *until, struct figure *figure)
{
    while (*at < tokens->count) {
        if (*at >= *until) {
            bool just_closed = *at == *until && *at > 0;
            if (!just_closed)
                *until = find_close(tokens, *at);
            (*at)++;
            continue;
        }
        take_part(tokens, at, *until, figure);
        if (figure->end > figure->first &&
            tokens_folded(tokens, figure->first, figure->end).len >= LETTERS_MIN)
            return true;
    }
    return false;
}
