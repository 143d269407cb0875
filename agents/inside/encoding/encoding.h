/* From any usual encoding to UTF-8, for the programs in cells. uchardet guesses, and ICU converts.
 */
#ifndef AGENTS_ENCODING_H
#define AGENTS_ENCODING_H

#include "base/buf.h"

#define ENCODING_WESTERN "windows-1252"

struct encoding {
    const char *name; /* one that ICU knows */
    size_t mark_len;  /* of the byte order mark that the text starts with, or 0 */
    bool guessed;
};

/* `declared` is the character set that a header or a page names, or NULL. A byte order mark
 * overrules it, and so does UTF-8 beyond ASCII, which no other encoding makes by chance. */
struct encoding encoding_of(struct slice bytes, const char *declared);
/* Whether it is UTF-16 or UTF-32, in which even ASCII takes more than a byte. */
bool encoding_is_wide(struct encoding encoding);
/* Appends the text without its mark, with U+FFFD for bad bytes and NULs. Gives what it took it for.
 */
struct encoding encoding_decode(struct buf *out, struct slice bytes, const char *declared);

#endif
