/* Finding the messages of an mbox file, of any size, without parsing them. */
#ifndef AGENTS_READER_MAILBOX_H
#define AGENTS_READER_MAILBOX_H

#include "agents/inside/reader/reading.h"

bool mailbox_is(int fd, struct reading_hints hints);
/* Gives the message at `*position`, which starts as 0, and moves that to the next one. The part
 * begins with its "From " line. False at the end, with errno 0, or if the disk fails, with errno
 * set. */
bool mailbox_next(int fd, int64_t *position, struct file_part *message);

/* The length of the first message of a mailbox that is in memory. */
size_t mailbox_first_length(struct slice bytes);

#endif
