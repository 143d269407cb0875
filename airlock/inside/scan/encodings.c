#include "airlock/inside/scan/encodings.h"

#include <ctype.h>
#include <stdlib.h>

#include "airlock/inside/common/codes.h"
#include "airlock/inside/common/pattern.h"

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

/* Normalizing loses base64's case. Each group takes the case that reads most like an identifier. */
static void decode_caseless_base64(struct slice code, struct buf *out)
{
    struct buf tried = { 0 };
    for (; code.len > 1; code = slice_skip(code, 4)) {
        size_t start = out->len, len = code.len < 4 ? code.len : 4;
        for (int cases = 0, best = -1; cases < 16; cases++) {
            char group[4];
            int score = 0;
            for (size_t i = 0; i < len; i++)
                group[i] = (char)(cases >> i & 1 ? tolower(code.ptr[i]) : toupper(code.ptr[i]));
            buf_truncate(&tried, 0);
            decode_base64((struct slice){ group, len }, &tried);
            for (const unsigned char *c = (const void *)buf_text(&tried); *c != '\0'; c++)
                score +=
                    8 * !!isprint(*c) + 2 * (isalnum(*c) || *c == '-' || *c == ' ') + !!isdigit(*c);
            if (score > best) {
                best = score;
                buf_truncate(out, start);
                buf_append(out, buf_slice(&tried));
            }
        }
    }
    buf_free(&tried);
}

static void decode_decimal(struct slice code, struct buf *out)
{
    for (struct match number = { 0 }; pattern_next("[0-9]+", code, &number);)
        buf_putc(out, (char)strtol(number.group[0].ptr, NULL, 10));
}

const struct encoding encodings[ENCODINGS] = {
    { "\\b(?:0[01]{7} ?){4,200}\\b", 32, decode_binary },
    { "(?:\\b|(?<=\\b0x|\\\\x))[2-7][0-9a-f](?:(?:[ :%-]|\\\\x)?[2-7][0-9a-f]){3,400}\\b", 4,
      decode_hex },
    { "\\b(?:1[0-2][0-9]|[3-9][0-9])(?:(?:,? |[,-])(?:1[0-2][0-9]|[3-9][0-9])){3,200}\\b", 8,
      decode_decimal },
    { "\\b(?-i)[A-Za-z2-7]{8,800}\\b=*", 0, decode_base32 },
    { "\\b(?-i)[A-Za-z0-9+/]{7,800}=*", 0, decode_base64 },
    { "\\b(?-i)(?=[A-Za-z]{0,40}[0-9=]|[A-Z]{7})[A-Za-z0-9+/]{7,200}=*", 0,
      decode_caseless_base64 },
};
