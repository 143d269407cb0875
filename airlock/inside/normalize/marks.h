/* The second half of clean_characters(): what may stand on a letter, or between two. */
#ifndef AIRLOCK_NORMALIZE_MARKS_H
#define AIRLOCK_NORMALIZE_MARKS_H

#include "airlock/inside/normalize/pass.h"

/* Room for the parts of one character. The longest, an Arabic phrase, has 18. */
enum { EXPANSION_MAX = 20 };
enum { BYTES_PER_UCHAR = 3 }; /* at most, from UTF-16 to UTF-8 */

/* Printable ASCII, a line end or a tab. Every byte is asked, so it is inline. */
static inline bool is_plain(int32_t c)
{
    if (c >= ' ' && c <= '~')
        return true;
    return c == '\n' || c == '\t';
}

/* Copies the plain characters that `rest` starts with, but for the last. Only that one bears on
 * what follows, so it is left to take the slow way. */
void copy_plain_start(struct slice *rest, struct buf *out);

/* An accent, a vowel sign or the like, which stands on the letter before it. */
bool is_mark(int32_t c);
/* One of the two invisible characters that say whether letters are drawn joined. */
bool is_joiner(int32_t c);

/* Joins letters with their accents, as in NFC. False if ICU failed. */
MUST_CHECK bool compose(struct buf *text);
/* Appends `rest` to the pass's text, without the marks and joiners that no spelling needs. */
void keep_spellings(struct pass *pass, struct slice rest);

#endif
