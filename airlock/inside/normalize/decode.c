/* Tries the usual ways to hide text, so that the person can see what was meant to cross. */
#include <ctype.h>
#include <string.h>

#include "airlock/inside/common/codes.h"
#include "airlock/inside/normalize/report.h"
#include "base/utf8.h"

enum { SYMBOLS_MAX = 4, ENCODED_MIN = 8 };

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
    if (readable)
        buf_printf(out, "%s%s", out->len > 0 ? " " : "", bytes->ptr);
    buf_free(bytes);
    return readable;
}

static bool unpack(struct slice text, const char *digits, unsigned width, struct buf *out)
{
    struct buf bytes = { 0 };
    decode_digits(text, digits, width, &bytes);
    return keep_if_readable(&bytes, out);
}

static bool made_of(struct slice text, const char *characters)
{
    for (size_t i = 0; i < text.len; i++)
        if (strchr(characters, text.ptr[i]) == NULL)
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
    for (size_t i = 0; i < COUNT(bases) && run.len >= ENCODED_MIN; i++) {
        char allowed[80];
        stpcpy(stpcpy(allowed, bases[i].digits), bases[i].filler);
        if (made_of(run, allowed) && unpack(run, bases[i].digits, bases[i].width, out))
            return true;
    }
    return false;
}

void decode_visible(struct slice text, struct buf *out)
{
    if (decode_run(slice_trim(text), out))
        return;
    for (size_t start = 0, end = 0; end <= text.len; end++)
        if (end == text.len || !(isalnum((unsigned char)text.ptr[end]) || text.ptr[end] == '%')) {
            decode_run((struct slice){ text.ptr + start, end - start }, out);
            start = end + 1;
        }
}

/* The byte that a tag, a variation selector or a private-use character stands for, or -1. */
static int byte_of(int32_t c)
{
    if (c >= 0xFE00 && c <= 0xFE0F)
        return c - 0xFE00;
    if (c >= 0xE0100 && c <= 0xE01EF)
        return c - 0xE0100 + 16;
    return c >= 0xE0000 || (c >= 0xE000 && c <= 0xF8FF) ? c & 0xFF : -1;
}

/* Names the first few distinct characters a, b, c and d, and tries them as binary or base four. */
static void decode_symbols(struct slice characters, struct buf *out)
{
    int32_t seen[SYMBOLS_MAX + 1] = { 0 };
    struct buf symbols = { 0 };
    size_t count = 0;
    while (characters.len > 0) {
        size_t i = 0;
        seen[count] = utf8_next(&characters);
        if (byte_of(seen[count]) >= 0)
            continue;
        while (seen[i] != seen[count])
            i++;
        if (i == count && count < SYMBOLS_MAX)
            count++;
        buf_putc(&symbols, (char)('a' + i));
    }
    char by_code[SYMBOLS_MAX + 1] = { 0 };
    for (size_t i = 0; i < count; i++) {
        size_t rank = 0;
        for (size_t j = 0; j < count; j++)
            rank += seen[j] < seen[i];
        by_code[rank] = (char)('a' + i);
    }
    const char *const binary[] = { "ab", "ba", "bc", "cb" }; /* a may be a separator */
    bool found = count == SYMBOLS_MAX && unpack(buf_slice(&symbols), by_code, 2, out);
    for (size_t i = 0; i < COUNT(binary) && !found; i++)
        found = unpack(buf_slice(&symbols), binary[i], 1, out);
    buf_free(&symbols);
}

void decode_invisible(struct slice characters, struct buf *out)
{
    struct buf bytes = { 0 };
    for (struct slice rest = characters; rest.len > 0;) {
        int byte = byte_of(utf8_next(&rest));
        if (byte >= ' ' && byte != 0x7F) /* below are the selectors that emoji really use */
            buf_putc(&bytes, (char)byte);
    }
    keep_if_readable(&bytes, out);
    decode_symbols(characters, out);
}
