/* The text of a file or a web page, for programs in cells. Parsers run in a child, the reader. */
#ifndef AGENTS_READER_READING_H
#define AGENTS_READER_READING_H

#include "base/arena.h"
#include "ipc/advice.h"
#include "schemas/reading.pb-c.h"

#define READING_INPUT_MAX (512 * MIB)
#define READING_INPUT_LIMIT "the limit is 512 MiB"
#define READING_TEXT_MAX (24 * MIB)
enum { READING_SECONDS = 120 };
/* How a calendar's text starts. No other text depends on the day when it was read. */
#define READING_CALENDAR "Calendar as of "
#define READING_CANCELLED " (cancelled)" /* after an event's title */

/* Any of these may be NULL. The content decides the kind first, and they come second. */
struct reading_hints {
    const char *name; /* the file's name or path */
    const char *type; /* a Content-Type header */
    const char *url;  /* where a web page came from: asks for its main text, with links */
    bool no_ocr;      /* tesseract is not started, and what takes it is NOT_READ_YET */
    /* Two instants, as "FROM,UNTIL". A calendar then gives its first line, a line that starts with
     * its date for each event in that time, and other lines only for what it could not place. */
    const char *period;
    const char
        *passwords; /* to try on a locked PDF, one to a line; only a session passes them on */
};

/* A whole file, or one message of a mailbox. */
struct file_part {
    int fd;
    int64_t offset, length;
};

/* A Reading has text or a problem, and both only with NOT_READ_YET, where the text is what took no
 * OCR. A crash or a time-out is a problem. `fd` is a regular file, which is read from its start
 * and left open. */
NEVER_NULL Pb__Reading *reading_of_file(int fd, struct reading_hints hints, struct arena *arena);
NEVER_NULL Pb__Reading *reading_of_bytes(struct slice bytes, struct reading_hints hints,
                                         struct arena *arena);

#endif
