#include "agents/inside/check/tokens.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>

#include "agents/inside/index/words.h"
#include "base/utf8.h"

static int32_t peek(struct slice rest)
{
    if (rest.len == 0)
        return -1;
    return utf8_next(&rest);
}

/* Markdown's emphasis may fall anywhere within a figure, and so may invisible characters. */
static bool is_unseen(int32_t point)
{
    return point < 0 || point == '*' || point == '`' || u_charType(point) == U_FORMAT_CHAR;
}

static bool is_unspaced(int32_t point)
{
    return point >= 0x1100 && u_getIntPropertyValue(point, UCHAR_EAST_ASIAN_WIDTH) == U_EA_WIDE;
}

static bool continues_word(int32_t point)
{
    enum { SOFT_HYPHEN = 0xAD };
    if (point < 0 || is_unspaced(point))
        return false;
    return point == SOFT_HYPHEN || (U_GET_GC_MASK(point) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

static enum gap widen(enum gap gap, int32_t space)
{
    if (gap == GAP_LINE || space == '\n' || space == '\r' || space == '\f')
        return GAP_LINE;
    if (gap != GAP_NONE || space == '\t')
        return GAP_WIDE;
    if (space == ' ')
        return GAP_SPACE;
    return GAP_NO_BREAK;
}

static enum gap take_gap(struct slice *rest)
{
    enum gap gap = GAP_NONE;
    while (rest->len > 0) {
        int32_t point = peek(*rest);
        if (point >= 0 && u_isUWhiteSpace(point))
            gap = widen(gap, point);
        else if (!is_unseen(point))
            break;
        utf8_next(rest);
    }
    return gap;
}

static void take_digits(struct slice *rest, struct buf *folded)
{
    while (rest->len > 0 && u_isdigit(peek(*rest))) {
        int32_t digit = u_charDigitValue(utf8_next(rest));
        buf_putc(folded, (char)('0' + digit));
    }
}

static void put_folded(struct buf *folded, struct slice letters, struct word *word)
{
    while (words_next(&letters, word))
        buf_append(folded, buf_slice(&word->folded));
}

static void take_word(struct slice *rest, struct token *token, struct buf *folded,
                      struct word *word)
{
    token->capital = u_isupper(peek(*rest));
    token->unspaced = is_unspaced(peek(*rest));
    do {
        const char *start = rest->ptr;
        int32_t point = utf8_next(rest);
        if (u_islower(point))
            token->lower = true;
        if (point < 0x80)
            buf_putc(folded, (char)u_tolower(point));
        else
            put_folded(folded, (struct slice){ start, (size_t)(rest->ptr - start) }, word);
    } while (!token->unspaced && continues_word(peek(*rest)));
}

static int32_t plain_mark(int32_t point)
{
    static const struct {
        int32_t point, plain;
    } alike[] = {
        { 0x2212, '-' }, { 0x2044, '/' }, { 0x066B, '.' }, { 0x066C, ',' },
        { 0xFF0C, ',' }, { 0xFF0E, '.' }, { 0xFF1A, ':' }, { 0x2019, '\'' },
    };
    for (size_t i = 0; i < COUNT(alike); i++)
        if (alike[i].point == point)
            return alike[i].plain;
    if (u_charType(point) == U_DASH_PUNCTUATION)
        return '-';
    return point;
}

static void take_token(struct slice *rest, struct token *token, struct buf *folded,
                       struct word *word)
{
    enum { DEGREE = 0xB0 };
    int32_t point = peek(*rest);
    if (u_isdigit(point)) {
        token->kind = TOKEN_DIGITS;
        take_digits(rest, folded);
    } else if (u_isalpha(point)) {
        token->kind = TOKEN_WORD;
        take_word(rest, token, folded, word);
    } else if (point == '%' || point == DEGREE || u_charType(point) == U_CURRENCY_SYMBOL) {
        token->kind = TOKEN_SYMBOL;
        utf8_put(folded, utf8_next(rest));
    } else {
        token->kind = TOKEN_MARK;
        token->mark = plain_mark(utf8_next(rest));
    }
}

struct tokens tokens_of(struct slice text)
{
    struct tokens tokens = { .text = text };
    struct word word = { 0 };
    size_t room = 0;
    struct slice rest = text;
    for (;;) {
        struct token token = { .gap = (uint8_t)take_gap(&rest) };
        if (rest.len == 0)
            break;
        if (tokens.count == 0)
            token.gap = GAP_LINE;
        token.start = (uint32_t)(text.len - rest.len);
        token.folded_at = (uint32_t)tokens.folded.len;
        take_token(&rest, &token, &tokens.folded, &word);
        token.end = (uint32_t)(text.len - rest.len);
        token.folded_len = (uint32_t)tokens.folded.len - token.folded_at;
        if (tokens.count == room) {
            room = room * 2 + 64;
            tokens.items = xreallocarray(tokens.items, room, sizeof token);
        }
        tokens.items[tokens.count++] = token;
    }
    buf_free(&word.folded);
    return tokens;
}

void tokens_free(struct tokens *tokens)
{
    free(tokens->items);
    buf_free(&tokens->folded);
}

const struct token *token_at(const struct tokens *tokens, size_t at)
{
    static const struct token none = { .kind = TOKEN_NONE, .gap = GAP_LINE };
    if (at >= tokens->count)
        return &none;
    return &tokens->items[at];
}

struct slice token_text(const struct tokens *tokens, size_t at)
{
    return tokens_folded(tokens, at, at + 1);
}

bool token_is(const struct tokens *tokens, size_t at, const char *words)
{
    struct slice text = token_text(tokens, at);
    if (text.len == 0)
        return false;
    for (const char *word = words; word != NULL; word = strchr(word, ' ')) {
        if (*word == ' ')
            word++;
        if (*word != text.ptr[0] || strncmp(word, text.ptr, text.len) != 0)
            continue;
        if (word[text.len] == ' ' || word[text.len] == '\0')
            return true;
    }
    return false;
}

bool token_is_mark(const struct tokens *tokens, size_t at, const char *marks)
{
    int32_t mark = token_at(tokens, at)->mark;
    return mark > 0 && mark < 0x80 && strchr(marks, mark) != NULL;
}

bool token_touches(const struct tokens *tokens, size_t at)
{
    return token_at(tokens, at)->gap == GAP_NONE;
}

bool token_joins(const struct tokens *tokens, size_t at, const char *marks)
{
    return token_is_mark(tokens, at, marks) && token_touches(tokens, at) &&
           token_touches(tokens, at + 1);
}

size_t token_digits(const struct tokens *tokens, size_t at)
{
    const struct token *token = token_at(tokens, at);
    if (token->kind != TOKEN_DIGITS)
        return 0;
    return token->folded_len;
}

int token_value(const struct tokens *tokens, size_t at, size_t digits_max)
{
    size_t digits = token_digits(tokens, at);
    if (digits == 0 || digits > digits_max)
        return -1;
    struct slice text = token_text(tokens, at);
    int value = 0;
    for (size_t i = 0; i < digits; i++)
        value = value * 10 + (text.ptr[i] - '0');
    return value;
}

bool token_zero_led(const struct tokens *tokens, size_t at)
{
    return token_digits(tokens, at) > 1 && token_text(tokens, at).ptr[0] == '0';
}

struct slice tokens_folded(const struct tokens *tokens, size_t first, size_t end)
{
    const struct token *start = token_at(tokens, first);
    const struct token *last = token_at(tokens, end - 1);
    size_t len = last->folded_at + last->folded_len - start->folded_at;
    return (struct slice){ buf_text(&tokens->folded) + start->folded_at, len };
}
