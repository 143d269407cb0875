/* Asking the index, as it is now, which files there are. A cell reads it, since a cell wrote it: so
 * the paths are an agent's text. */
#ifndef TUI_FILE_LIST_H
#define TUI_FILE_LIST_H

#include "base/arena.h"
#include "base/error.h"
#include "schemas/files.pb-c.h"

/* The paths of up to 100,000 shared files, for a picker; none before the first index is made. NULL
 * on failure. */
MUST_CHECK Pb__FileHits *file_list(struct arena *arena, struct error *err);
MUST_CHECK Pb__FileHits *file_list_search(const char *text, int limit, struct arena *arena,
                                          struct error *err);

#endif
