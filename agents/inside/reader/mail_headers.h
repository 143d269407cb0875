/* Telling mail from a note that only looks like it, by its first lines. */
#ifndef AGENTS_READER_MAIL_HEADERS_H
#define AGENTS_READER_MAIL_HEADERS_H

#include "base/buf.h"

#define MAIL_ENVELOPE_VIEW (2 * KIB)

/* `path` may be NULL. In a Maildir, less proof is needed. */
bool mail_starts_with_headers(struct slice text, const char *path);
/* Whether this is the "From " line that starts a message in a mailbox, and not a sentence of a
 * body. It looks at MAIL_ENVELOPE_VIEW bytes at most. */
bool mail_starts_with_envelope(struct slice text);
/* Whether it is a line with a length and then headers, as Apple Mail stores a message. */
bool mail_starts_with_length(struct slice text, const char *path);

#endif
