/* The container of office files before 2007, which holds named streams. libgsf opens it. */
#ifndef AGENTS_READER_COMPOUND_H
#define AGENTS_READER_COMPOUND_H

#include "base/buf.h"

#define COMPOUND_SIGNATURE "\xD0\xCF\x11\xE0"

bool compound_is_sound(struct slice file);
/* Whether the file has a stream with one of the space-separated `names` at its top. If so, and
 * `out` is not NULL, appends its bytes. */
bool compound_stream(struct slice file, const char *names, struct buf *out);

#endif
