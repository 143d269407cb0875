#ifndef AGENTS_INDEXING_H
#define AGENTS_INDEXING_H

#include "agents/warden/warden.h"

/* Brings the index of the shared folders up to date, before a cell that reads it starts. */
MUST_CHECK bool index_refresh(struct warden *warden, struct error *err);
/* The same before a web message, which must neither wait for the local side nor fail with it.
 * False if the index may be out of date. */
MUST_CHECK bool index_refresh_briefly(struct warden *warden);

#endif
