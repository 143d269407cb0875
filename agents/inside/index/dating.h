/* When was a document written? Its file's time is often only when it was copied or scanned. */
#ifndef AGENTS_INDEX_DATING_H
#define AGENTS_INDEX_DATING_H

#include "base/buf.h"

/* The date near the top of `text`, or else in `name`, or else `modified`. Never a later one than
 * that. In seconds since 1970. */
int64_t dating_guess(struct slice text, const char *name, int64_t modified);
/* Whether `text` itself names the day of `when`. */
bool dating_is_stated(struct slice text, int64_t when);

#endif
