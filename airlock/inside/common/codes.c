#include "airlock/inside/common/codes.h"

#include <ctype.h>
#include <limits.h>
#include <string.h>

void decode_digits(struct slice code, const char *digits, unsigned width, struct buf *out)
{
    unsigned bits = 0;
    unsigned unwritten = 0; /* how many of the lowest bits */
    for (size_t i = 0; i < code.len; i++) {
        if (code.ptr[i] == '\0')
            continue; /* strchr() would find the end of `digits` */
        const char *digit = strchr(digits, code.ptr[i]);
        if (digit == NULL)
            continue;
        unsigned value = (unsigned)(digit - digits) % (1U << width);
        bits = (bits << width) | value;
        unwritten += width;
        if (unwritten >= CHAR_BIT) {
            unwritten -= CHAR_BIT;
            buf_putc(out, (char)(bits >> unwritten));
        }
    }
}

/* From the right, every second digit is doubled. The digits of all must add up to a round ten. */
bool passes_luhn(struct slice number)
{
    unsigned sum = 0;
    bool doubled = false;
    for (size_t end = number.len; end > 0; end--) {
        char c = number.ptr[end - 1];
        if (!isdigit((unsigned char)c))
            continue;
        unsigned value = (unsigned)(c - '0');
        if (doubled)
            value *= 2;
        sum += value / 10 + value % 10;
        doubled = !doubled;
    }
    return sum % 10 == 0;
}

/* The first four characters go to the end, and a letter counts as 10 to 35. Read as one long
 * number, that must leave 1 when it is divided by 97. */
bool passes_iban_check(struct slice number)
{
    enum { MOVED_TO_END = 4, VALUE_OF_A = 10, DIVISOR = 97 };
    int remainder = 0;
    for (size_t i = 0; i < number.len; i++) {
        int c = tolower((unsigned char)number.ptr[(i + MOVED_TO_END) % number.len]);
        if (isdigit(c))
            remainder = remainder * 10 + (c - '0');
        else if (isalpha(c))
            remainder = remainder * 100 + (c - 'a' + VALUE_OF_A);
        remainder %= DIVISOR;
    }
    return remainder == 1;
}
