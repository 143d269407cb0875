/* How the index of the shared folders stands, in words for people. Each is NULL if there is
 * nothing to say. */
#ifndef TUI_KIT_INDEX_WORDS_H
#define TUI_KIT_INDEX_WORDS_H

#include "ipc/index_status.h"

/* "Reading your files: 120 of 2,000" */
const char *index_words_progress(const Pb__IndexStatus *status, struct arena *arena);
/* "Photos is not connected. Its files are left out until it is back." */
const char *index_words_absent(const Pb__IndexStatus *status, struct arena *arena);
const char *index_words_failure(const Pb__IndexStatus *status, struct arena *arena);
const char *index_words_no_embedder(const Pb__IndexStatus *status);

#endif
