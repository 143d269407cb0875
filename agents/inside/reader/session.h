/* One reader process for many files, so that a message in a mailbox costs no process of its own. */
#ifndef AGENTS_READER_SESSION_H
#define AGENTS_READER_SESSION_H

#include <sys/types.h>

#include "agents/inside/reader/reading.h"

/* Starts as { 0 }. It reads one file at a time. */
struct reader_session {
    pid_t pid;           /* 0 if no reader runs; else also the id of its process group */
    int channel;         /* becomes readable when the answer is ready */
    int64_t deadline_ms; /* on clock_ms(); a caller that held the reader still may move it */
    size_t files, bytes; /* what this process has been through */
};

/* Gives the Reading if that takes no parser. Otherwise it gives NULL, and session_finish() must
 * come next. Either way the caller may close the file at once. */
Pb__Reading *session_begin(struct reader_session *session, struct file_part part,
                           struct reading_hints hints, struct arena *arena);
/* Waits for the answer, until the deadline at most. An answer that is ready is good even after
 * that. A crash or a time-out is a problem of this file alone. */
NEVER_NULL Pb__Reading *session_finish(struct reader_session *session, struct arena *arena);
/* Kills the reader and its children, and drops the file in hand. The session can be used again. */
void session_end(struct reader_session *session);

#endif
