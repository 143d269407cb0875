#ifndef AGENTS_INDEXING_H
#define AGENTS_INDEXING_H

#include "agents/warden/warden.h"

/* A first index can take hours. A job waits this long, and then goes on with what there is. */
enum { INDEXING_SECONDS = 10, INDEXING_SECONDS_FOR_WEB = 1 };

/* Brings the index of the shared folders up to date, before a cell that reads it starts. */
MUST_CHECK bool index_refresh(struct warden *warden, int seconds, struct error *err);

#endif
