/* Files that the person attached to one local conversation.
 *
 * Each conversation has a folder in `attached` in the state folder, named by its id. That holds the
 * copies, and in `.read` a packed Reading under each copy's name, made in a cell when the file was
 * attached. A file counts as attached once its Reading is there. Only admin writes these folders. A
 * local cell sees its own conversation's, and the scan sees them all. */
#ifndef IPC_ATTACHED_H
#define IPC_ATTACHED_H

#include "schemas/codec.h"
#include "schemas/reading.pb-c.h"

#define ATTACHED_IN_STATE "attached"
#define ATTACHED_IN_CELL "/attached"
#define ATTACHED_READINGS ".read"

/* The names in a folder that start with no dot, in order. A missing folder has none. */
MUST_CHECK bool attached_list(const char *folder, struct string_list *names, struct arena *arena,
                              struct error *err);
/* These two take one conversation's folder. */
MUST_CHECK bool attached_names(const char *folder, struct string_list *names, struct arena *arena,
                               struct error *err);
MUST_CHECK Pb__Reading *attached_reading(const char *folder, const char *untrusted_name,
                                         struct arena *arena, struct error *err);

#endif
