/* The reader's side of a request: its limits, its input and its answer. */
#ifndef AGENTS_READER_SERVE_H
#define AGENTS_READER_SERVE_H

#include "agents/inside/reader/formats.h"

/* Gives the next file its own allowance of time and memory. */
void limits_renew(void);
/* The Reading borrows from `result`. */
Pb__Reading result_as_reading(const struct result *result, bool ok);
/* Answers the requests that come on `channel`, until it closes. Gives the exit status. */
int serve(int channel);

#endif
