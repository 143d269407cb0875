/* Bytes that are written as digits, and numbers with check digits. */
#ifndef AIRLOCK_CODES_H
#define AIRLOCK_CODES_H

#include "base/buf.h"

#define CAPITAL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define HEX_DIGITS "0123456789abcdef0123456789ABCDEF"
#define BASE32_DIGITS CAPITAL_LETTERS "234567"
#define BASE64_DIGITS CAPITAL_LETTERS SMALL_LETTERS "0123456789+/"

/* Each of `digits` stands for `width` bits; a list that is longer starts again from zero. Other
 * characters are passed over. Appends to `out`. */
void decode_digits(struct slice code, const char *digits, unsigned width, struct buf *out);

/* Both pass over what is between the letters and digits. The first is for cards. */
bool passes_luhn(struct slice number);
bool passes_iban_check(struct slice number);

#endif
