/* A file that appears whole or not at all, is private, and never replaces another. If we are
 * killed while it is written, nothing of it is left.
 *
 * On a disk that needs a name meanwhile, such as a USB stick, a power cut can leave
 * PATH.part-XXXXXX. */
#ifndef TUI_ADMIN_NEW_FILE_H
#define TUI_ADMIN_NEW_FILE_H

#include "tui/kit/command.h"

struct new_file {
    const char *path;
    int fd;
    const char *temporary; /* its name meanwhile; NULL on a disk where it needs none */
    int sweeper;           /* when this is closed, that name is removed */
};

MUST_CHECK bool new_file_begin(struct new_file *file, const char *path, struct arena *arena,
                               struct error *err);
/* Gives the file its name if `ok`, and else removes it. */
MUST_CHECK bool new_file_end(struct new_file *file, bool ok, struct error *err);
/* Gives false, with what errno says. */
bool new_file_failed(const char *path, struct error *err);
/* Asks first, if the file's folder looks synced to a cloud. */
MUST_CHECK bool new_file_consent(const struct invocation *call, const char *path,
                                 struct error *err);
/* Tells the audit log that a copy is about to be written. */
MUST_CHECK bool new_file_record(struct client *client, Pb__Note__Kind kind, const char *path,
                                struct arena *arena, struct error *err);

#endif
