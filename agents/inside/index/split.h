/* Cutting a text into passages: short enough to be about one thing, and long enough to be
 * understood alone. Nothing is left out, so the passages, one after the other, are the text. */
#ifndef AGENTS_INDEX_SPLIT_H
#define AGENTS_INDEX_SPLIT_H

#include "base/buf.h"
#include "schemas/reading.pb-c.h"

enum { PASSAGE_BYTES_MAX = 600 };

/* Takes the next passage off `rest`, which is UTF-8. False when nothing is left. */
bool split_next(struct slice *rest, Pb__Reading__Shape shape, struct slice *passage);
/* A message's From, To, Date and Subject are a passage of their own, which seldom answers anything.
 */
bool split_is_envelope(struct slice passage, Pb__Reading__Shape shape);

#endif
