/* Tries the usual ways to hide text, so that the person can see what was meant to cross. */
#include <ctype.h>
#include <string.h>

#include "airlock/inside/common/codes.h"
#include "airlock/inside/normalize/report.h"
#include "base/utf8.h"

enum { SYMBOLS_MAX = 4, ENCODED_MIN = 8 };

/* Invisible characters that come in rows long enough to stand for bytes. */
enum {
    PRIVATE_USE_FIRST = 0xE000,
    PRIVATE_USE_LAST = 0xF8FF,
    SELECTORS_FIRST = 0xFE00, /* the first 16 of 256 */
    SELECTORS_LAST = 0xFE0F,
    TAGS_FIRST = 0xE0000,
    MORE_SELECTORS_FIRST = 0xE0100,
    MORE_SELECTORS_LAST = 0xE01EF,
};
enum { FIRST_SELECTORS = SELECTORS_LAST - SELECTORS_FIRST + 1, ASCII_DELETE = 0x7F };

static bool is_readable(struct slice bytes)
{
    for (size_t i = 0; i < bytes.len; i++)
        if (iscntrl((unsigned char)bytes.ptr[i]) && !isspace((unsigned char)bytes.ptr[i]))
            return false;
    return bytes.len > 0 && utf8_valid(bytes);
}

/* Frees `bytes`. */
static bool keep_if_readable(struct buf *bytes, struct buf *out)
{
    bool readable = is_readable(buf_slice(bytes));
    if (readable) {
        if (out->len > 0)
            buf_putc(out, ' ');
        buf_append(out, buf_slice(bytes));
    }
    buf_free(bytes);
    return readable;
}

static bool unpack(struct slice text, const char *digits, unsigned width, struct buf *out)
{
    struct buf bytes = { 0 };
    decode_digits(text, digits, width, &bytes);
    return keep_if_readable(&bytes, out);
}

static bool made_of(struct slice text, const char *digits, const char *filler)
{
    for (size_t i = 0; i < text.len; i++)
        if (strchr(digits, text.ptr[i]) == NULL && strchr(filler, text.ptr[i]) == NULL)
            return false;
    return true;
}

static bool decode_run(struct slice run, struct buf *out)
{
    static const struct {
        const char *digits, *filler;
        unsigned width;
    } bases[] = {
        { "01", " ", 1 },
        { HEX_DIGITS, " :%\\x", 4 },
        { BASE32_DIGITS, "=", 5 },
        { BASE64_DIGITS, "=", 6 },
        { CAPITAL_LETTERS SMALL_LETTERS "0123456789-_", "=", 6 },
    };
    if (run.len < ENCODED_MIN)
        return false;
    for (size_t i = 0; i < COUNT(bases); i++) {
        if (!made_of(run, bases[i].digits, bases[i].filler))
            continue;
        if (unpack(run, bases[i].digits, bases[i].width, out))
            return true;
    }
    return false;
}

static bool may_be_in_code(char c)
{
    return isalnum((unsigned char)c) || c == '%';
}

/* Tries the text as a whole, and then each word of it. */
void decode_visible(struct slice text, struct buf *out)
{
    if (decode_run(slice_trim(text), out))
        return;
    for (size_t start = 0, end = 0; end <= text.len; end++) {
        if (end < text.len && may_be_in_code(text.ptr[end]))
            continue;
        decode_run((struct slice){ text.ptr + start, end - start }, out);
        start = end + 1;
    }
}

/* The byte that a tag, a variation selector or a private-use character stands for, or -1. */
static int byte_of(int32_t c)
{
    if (c >= SELECTORS_FIRST && c <= SELECTORS_LAST)
        return c - SELECTORS_FIRST;
    if (c >= MORE_SELECTORS_FIRST && c <= MORE_SELECTORS_LAST)
        return c - MORE_SELECTORS_FIRST + FIRST_SELECTORS;
    bool is_private = c >= PRIVATE_USE_FIRST && c <= PRIVATE_USE_LAST;
    if (is_private || c >= TAGS_FIRST)
        return c & UINT8_MAX;
    return -1;
}

/* The first few different characters of a text, which are named a, b, c and d. */
struct symbols {
    int32_t seen[SYMBOLS_MAX];
    size_t count;
};

/* Any further character is an "e", which stands for nothing. */
static char name_symbol(struct symbols *symbols, int32_t c)
{
    size_t place = 0;
    while (place < symbols->count && symbols->seen[place] != c)
        place++;
    if (place == symbols->count && place < SYMBOLS_MAX) {
        symbols->seen[place] = c;
        symbols->count++;
    }
    return (char)('a' + place);
}

/* The lowest code point is taken for 0, and the highest for 3. */
static bool unpack_base_four(const struct symbols *symbols, struct slice names, struct buf *out)
{
    if (symbols->count < SYMBOLS_MAX)
        return false;
    char digits[SYMBOLS_MAX + 1] = { 0 };
    for (size_t i = 0; i < SYMBOLS_MAX; i++) {
        size_t lower_ones = 0;
        for (size_t j = 0; j < SYMBOLS_MAX; j++)
            if (symbols->seen[j] < symbols->seen[i])
                lower_ones++;
        digits[lower_ones] = (char)('a' + i);
    }
    return unpack(names, digits, 2, out);
}

/* Tries characters that stand for no byte, such as zero-width spaces, as base four or binary. */
static void decode_symbols(struct slice characters, struct buf *out)
{
    static const char *const binary[] = { "ab", "ba", "bc", "cb" }; /* a may be a separator */
    struct symbols symbols = { 0 };
    struct buf names = { 0 };
    while (characters.len > 0) {
        int32_t c = utf8_next(&characters);
        if (byte_of(c) < 0)
            buf_putc(&names, name_symbol(&symbols, c));
    }
    bool found = unpack_base_four(&symbols, buf_slice(&names), out);
    for (size_t i = 0; i < COUNT(binary) && !found; i++)
        found = unpack(buf_slice(&names), binary[i], 1, out);
    buf_free(&names);
}

void decode_invisible(struct slice characters, struct buf *out)
{
    struct buf bytes = { 0 };
    for (struct slice rest = characters; rest.len > 0;) {
        int byte = byte_of(utf8_next(&rest));
        if (byte >= ' ' && byte != ASCII_DELETE) /* below are the selectors that emoji really use */
            buf_putc(&bytes, (char)byte);
    }
    keep_if_readable(&bytes, out);
    decode_symbols(characters, out);
}
