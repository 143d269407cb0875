/* Most text is ASCII, and a run of it needs no decoding. */
#ifndef AIRLOCK_ASCII_H
#define AIRLOCK_ASCII_H

#include "base/buf.h"

enum { ASCII_END = 0x80 }; /* the first code point, and the first byte, that is not ASCII */

bool is_ascii(struct slice text);
size_t count_digits(struct slice text);
/* Takes the letters from a to z, in either case, that `rest` starts with. */
struct slice take_ascii_letters(struct slice *rest);
/* Appends `text`, with A to Z in lower case. */
void put_small(struct buf *out, struct slice text);

#endif
