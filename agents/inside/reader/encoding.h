/* From any usual encoding to UTF-8. */
#ifndef AGENTS_READER_ENCODING_H
#define AGENTS_READER_ENCODING_H

#include "base/buf.h"

/* Appends the text without its BOM, with U+FFFD for bad bytes and NULs. `declared` is the name of
 * a character set, or NULL; a BOM, or bytes that are clearly UTF-8, overrule it. */
void encoding_decode(struct buf *out, struct slice bytes, const char *declared);
/* Whether the bytes could be text at all, in some encoding. */
bool encoding_is_text(struct slice bytes);

#endif
