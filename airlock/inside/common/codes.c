#include "airlock/inside/common/codes.h"

#include <ctype.h>
#include <string.h>

void decode_digits(struct slice code, const char *digits, unsigned width, struct buf *out)
{
    unsigned bits = 0, held = 0;
    for (size_t i = 0; i < code.len; i++) {
        const char *digit = code.ptr[i] != '\0' ? strchr(digits, code.ptr[i]) : NULL;
        if (digit == NULL)
            continue;
        bits = bits << width | (unsigned)(digit - digits) % (1U << width);
        held += width;
        if (held >= 8) {
            held -= 8;
            buf_putc(out, (char)(bits >> held));
        }
    }
}

bool passes_luhn(struct slice number)
{
    unsigned sum = 0, place = 0;
    for (size_t i = number.len; i-- > 0;)
        if (isdigit((unsigned char)number.ptr[i])) {
            unsigned digit = (unsigned)(number.ptr[i] - '0') << (place++ % 2);
            sum += digit > 9 ? digit - 9 : digit;
        }
    return sum % 10 == 0;
}

/* The first four characters go to the end, and a letter counts as 10 to 35. */
bool passes_iban_check(struct slice number)
{
    int rest = 0;
    for (size_t i = 0; i < number.len; i++) {
        int c = tolower((unsigned char)number.ptr[(i + 4) % number.len]);
        if (isalnum(c))
            rest = (isdigit(c) ? rest * 10 + c - '0' : rest * 100 + c - 'a' + 10) % 97;
    }
    return rest == 1;
}
