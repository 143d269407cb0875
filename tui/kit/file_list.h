/* Asking the index which files there are. A cell reads it, since a cell wrote it: so
 * the paths are an agent's text. */
#ifndef TUI_KIT_FILE_LIST_H
#define TUI_KIT_FILE_LIST_H

#include "base/arena.h"
#include "base/error.h"
#include "schemas/files.pb-c.h"

/* The paths of up to 100,000 shared files, after a second's update at most. NULL on failure. */
MUST_CHECK Pb__FileHits *file_list(struct arena *arena, struct error *err);
/* The one shared file whose path ends in `name`, if that is no file here; else `name`. */
NEVER_NULL const char *file_list_resolve(const char *name, struct arena *arena);
/* Searches the index as it is now. */
MUST_CHECK Pb__FileHits *file_list_search(const char *text, int limit, struct arena *arena,
                                          struct error *err);
/* The plain text of the document that holds the passage; of a mailbox, the one message. NULL, with
 * the reason, if there is no such document any more. */
MUST_CHECK const char *file_list_document(const char *path, const char *passage,
                                          struct arena *arena, struct error *err);

#endif
