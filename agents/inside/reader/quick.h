/* What both ways of asking the reader share: the answers that take no reader, and its failures. */
#ifndef AGENTS_READER_QUICK_H
#define AGENTS_READER_QUICK_H

#include "agents/inside/reader/reading.h"

#define READING_PACKED_MAX (READING_TEXT_MAX + 64 * KIB)

#define READER_NOT_STARTED "or the reader could not start"
#define READER_STOPPED "the reader stopped on it"
#define READER_TOO_SLOW "reading it took too long"

/* The Reading of a small plain note, or of a file whose first bytes tell its fate. Else NULL. */
Pb__Reading *quick_reading(struct file_part part, struct reading_hints hints, struct arena *arena);
NEVER_NULL Pb__Reading *reading_unread(Pb__Reading__Problem problem, const char *detail,
                                       struct arena *arena);
/* Where the reader, or a program that it runs, is. */
NEVER_NULL const char *reader_path(const char *name, struct arena *arena);

#endif
