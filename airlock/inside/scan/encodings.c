#include "airlock/inside/scan/encodings.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/param.h>

#include "airlock/inside/common/codes.h"
#include "airlock/inside/common/pattern.h"

enum { BASE64_GROUP = 4 }; /* digits, which give three bytes */

static void decode_binary(struct slice code, struct buf *out)
{
    decode_digits(code, "01", 1, out);
}

static void decode_hex(struct slice code, struct buf *out)
{
    decode_digits(code, HEX_DIGITS, 4, out);
}

static void decode_base32(struct slice code, struct buf *out)
{
    decode_digits(code, BASE32_DIGITS SMALL_LETTERS "234567", 5, out);
}

static void decode_base64(struct slice code, struct buf *out)
{
    decode_digits(code, BASE64_DIGITS, 6, out);
}

/* How much `text` reads like an identifier. To be printable counts most. */
static int likeness(const char *text)
{
    enum { PRINTABLE = 8, FITS_A_WORD = 2, DIGIT = 1 };
    int score = 0;
    for (; *text != '\0'; text++) {
        unsigned char c = (unsigned char)*text;
        if (isprint(c))
            score += PRINTABLE;
        if (isalnum(c) || c == '-' || c == ' ')
            score += FITS_A_WORD;
        if (isdigit(c))
            score += DIGIT;
    }
    return score;
}

/* `small_ones` has a bit for each digit of the group that is to be read as a small letter. */
static void decode_in_case(struct slice group, unsigned small_ones, struct buf *out)
{
    char recased[BASE64_GROUP];
    for (size_t i = 0; i < group.len; i++) {
        if (small_ones & (1U << i))
            recased[i] = (char)tolower(group.ptr[i]);
        else
            recased[i] = (char)toupper(group.ptr[i]);
    }
    decode_base64((struct slice){ recased, group.len }, out);
}

/* Normalizing loses base64's case. Each group takes the case that reads most like an identifier. */
static void decode_caseless_base64(struct slice code, struct buf *out)
{
    struct buf tried = { 0 };
    for (; code.len > 1; code = slice_skip(code, BASE64_GROUP)) {
        struct slice group = { code.ptr, MIN(code.len, BASE64_GROUP) };
        unsigned best = 0;
        int best_score = -1;
        for (unsigned small_ones = 0; small_ones < (1U << BASE64_GROUP); small_ones++) {
            buf_truncate(&tried, 0);
            decode_in_case(group, small_ones, &tried);
            int score = likeness(buf_text(&tried));
            if (score > best_score) {
                best = small_ones;
                best_score = score;
            }
        }
        decode_in_case(group, best, out);
    }
    buf_free(&tried);
}

static void decode_decimal(struct slice code, struct buf *out)
{
    for (struct match number = { 0 }; pattern_next("[0-9]+", code, &number);)
        buf_putc(out, (char)strtol(number.group[0].ptr, NULL, 10));
}

/* One printable character of ASCII. */
#define IN_HEX "[2-7][0-9a-f]"
#define IN_DECIMAL "(?:1[0-2][0-9]|[3-9][0-9])"

const struct encoding encodings[ENCODINGS] = {
    /* 01000001 01101110 01101110 01100001 */
    { "\\b(?:0[01]{7} ?){4,200}\\b", 32, decode_binary },
    /* 416e6e61  41:6e:6e:61  \x41\x6e\x6e\x61 */
    { "(?:\\b|(?<=\\b0x|\\\\x))" IN_HEX "(?:(?:[ :%-]|\\\\x)?" IN_HEX "){3,400}\\b", 4,
      decode_hex },
    /* 65, 110, 110, 97 */
    { "\\b" IN_DECIMAL "(?:(?:,? |[,-])" IN_DECIMAL "){3,200}\\b", 8, decode_decimal },
    /* Any long word fits these two. It counts only if it decodes to printable text. */
    { "\\b(?-i)[A-Za-z2-7]{8,800}\\b=*", 0, decode_base32 },
    { "\\b(?-i)[A-Za-z0-9+/]{7,800}=*", 0, decode_base64 },
    /* This one tries many cases, so it asks for a sign: a digit, padding, or many capitals. */
    { "\\b(?-i)(?=[A-Za-z]{0,40}[0-9=]|[A-Z]{7})[A-Za-z0-9+/]{7,200}=*", 0,
      decode_caseless_base64 },
};
