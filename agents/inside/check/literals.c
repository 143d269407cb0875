#include "agents/inside/check/literals.h"

#include <string.h>

/* The token that holds this byte of the folded text. */
static size_t token_holding(const struct tokens *tokens, size_t offset)
{
    size_t low = 0;
    size_t high = tokens->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (tokens->items[middle].folded_at + tokens->items[middle].folded_len <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_spaced_alphanumeric(const struct token *token)
{
    return token->kind == TOKEN_DIGITS || (token->kind == TOKEN_WORD && !token->unspaced);
}

/* Whether the code goes on at `next`, so that what was matched is only a part of it. */
static bool code_goes_on(const struct tokens *source, size_t next)
{
    if (token_touches(source, next) && is_spaced_alphanumeric(token_at(source, next)))
        return true;
    const struct token *after = token_at(source, next + 1);
    return token_joins(source, next, "-") && is_spaced_alphanumeric(after) && !after->lower;
}

static bool is_whole(const struct tokens *source, size_t first, size_t last, enum literal literal)
{
    if (literal == LITERAL_WORDS || literal == LITERAL_ADDRESS)
        return true;
    if (token_touches(source, first) && is_spaced_alphanumeric(token_at(source, first - 1)))
        return false;
    if (code_goes_on(source, last + 1))
        return false;
    /* 12400.00 is not 1240000, and two cells of a row are not one code. */
    const char *within = literal == LITERAL_NUMBER ? "-/()" : "-/()._";
    for (size_t at = first; at <= last; at++)
        if (token_at(source, at)->kind == TOKEN_MARK && !token_is_mark(source, at, within))
            return false;
    return true;
}

static bool find(struct slice wanted, enum literal literal, const struct tokens *source,
                 size_t *work, size_t *at)
{
    enum { COST_OF_A_MISS = 50 };
    const char *folded = buf_text(&source->folded);
    size_t offset = 0;
    while (wanted.len > 0 && *work > 0) {
        const char *found =
            memmem(folded + offset, source->folded.len - offset, wanted.ptr, wanted.len);
        if (found == NULL)
            return false;
        offset = (size_t)(found - folded);
        size_t first = token_holding(source, offset);
        size_t last = token_holding(source, offset + wanted.len - 1);
        bool whole_tokens = tokens_folded(source, first, last + 1).len == wanted.len;
        if (whole_tokens && is_whole(source, first, last, literal)) {
            *at = first;
            return true;
        }
        size_t cost = COST_OF_A_MISS + wanted.len + (last - first);
        *work = cost < *work ? *work - cost : 0;
        offset = source->items[first].folded_at + source->items[first].folded_len;
    }
    return false;
}

/* 01632 960777 and +44 1632 960777 are one number. */
static bool find_phone_abroad_or_at_home(const struct tokens *answer, const struct figure *figure,
                                         const struct tokens *source, size_t *work, size_t *at)
{
    struct slice digits = tokens_folded(answer, figure->first, figure->end);
    if (slice_starts(digits, "0"))
        return find(slice_skip(digits, 1), LITERAL_PHONE, source, work, at);
    if (!token_is_mark(answer, figure->first, "+"))
        return false;
    struct slice national = slice_skip(digits, token_digits(answer, figure->first + 1));
    if (national.len < 7)
        return false;
    struct buf at_home = { 0 };
    buf_putc(&at_home, '0');
    buf_append(&at_home, national);
    bool found = find(buf_slice(&at_home), LITERAL_PHONE, source, work, at) ||
                 find(national, LITERAL_PHONE, source, work, at);
    buf_free(&at_home);
    return found;
}

bool literal_find(const struct tokens *answer, const struct figure *figure,
                  const struct tokens *source, size_t *work, size_t *at)
{
    size_t first = figure->first;
    if (figure->literal == LITERAL_ADDRESS)
        first++; /* a source may leave out the "https" */
    if (find(tokens_folded(answer, first, figure->end), figure->literal, source, work, at))
        return true;
    return figure->literal == LITERAL_PHONE &&
           find_phone_abroad_or_at_home(answer, figure, source, work, at);
}
