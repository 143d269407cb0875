/* The text of a file or a web page, for programs in cells. Parsers run in a child, the reader. */
#ifndef AGENTS_READER_READING_H
#define AGENTS_READER_READING_H

#include "base/arena.h"
#include "schemas/reading.pb-c.h"

#define READING_INPUT_MAX (512 * MIB)
#define READING_TEXT_MAX (24 * MIB)
enum { READING_SECONDS = 120 };
/* How a calendar's text starts. No other text depends on the day when it was read. */
#define READING_CALENDAR "Calendar as of "

/* Any of these may be NULL. The content decides the kind first, and they come second. */
struct reading_hints {
    const char *name; /* the file's name or path */
    const char *type; /* a Content-Type header */
    const char *url;  /* where a web page came from: asks for its main text, with links */
};

/* A Reading has text or a problem, never both and never neither; a crash or a time-out is a
 * problem. `fd` is a regular file, which is read from its start and left open. */
NEVER_NULL Pb__Reading *reading_of_file(int fd, struct reading_hints hints, struct arena *arena);
NEVER_NULL Pb__Reading *reading_of_bytes(struct slice bytes, struct reading_hints hints,
                                         struct arena *arena);

/* The problem's cause and cure, for the model and the person: "It is locked with a password...". */
NEVER_NULL const char *reading_explain(const Pb__Reading *reading, struct arena *arena);

#endif
