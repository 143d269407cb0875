/* What was pasted into an office file: pictures, charts and other programs' objects. */
#ifndef AGENTS_READER_EMBEDDED_H
#define AGENTS_READER_EMBEDDED_H

#include "agents/inside/reader/package.h"

/* Each appends the picture's text in brackets, or a note in its place. `about` is the description
 * that its author gave it, or "". A draft gets only a note. */
void embedded_picture(struct package *package, const char *path, const char *about,
                      struct buf *out);
void embedded_picture_in_base64(struct package *package, const char *base64, struct buf *out);
/* A whole file that stands in the text, as mail-merge programs leave them. */
void embedded_file(struct package *package, const char *path, struct buf *out);
/* "[Not read: a chart]" */
void embedded_unread(struct buf *out, const char *what);

#endif
