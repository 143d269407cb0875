/* UTF-8 for trusted programs, which do not link ICU. */
#ifndef BASE_UTF8_H
#define BASE_UTF8_H

#include "base/arena.h"

enum { UTF8_REPLACEMENT = 0xFFFD };

/* Takes one code point off `rest`, which is not empty. A bad byte is taken alone and gives -1. */
int32_t utf8_next(struct slice *rest);
void utf8_put(struct buf *out, int32_t code_point);
/* Well-formed, and without NUL: what a string in a message must be. */
bool utf8_valid(struct slice text);
/* Appends `untrusted_text`, with U+FFFD for whatever utf8_valid() would refuse. */
void utf8_repair(struct buf *out, struct slice untrusted_text);
NEVER_NULL char *utf8_repaired(struct arena *arena, struct slice untrusted_text);
/* The longest start of `text` that fits in `bytes` and cuts no character in two. */
struct slice utf8_prefix(struct slice text, size_t bytes);
size_t utf8_count(struct slice text);
/* Where `part` first stands in `text`, ignoring case, or NULL. Needs a UTF-8 LC_CTYPE. */
const char *utf8_find(struct slice text, struct slice part);

#endif
