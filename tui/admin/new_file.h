/* A file that appears whole or not at all, is private, and never replaces another. */
#ifndef TUI_ADMIN_NEW_FILE_H
#define TUI_ADMIN_NEW_FILE_H

#include "tui/kit/client.h"

struct new_file {
    const char *path, *temporary;
    int fd;
};

MUST_CHECK bool new_file_begin(struct new_file *file, const char *path, struct arena *arena,
                               struct error *err);
/* Gives the file its name if `ok`, and else removes it. */
MUST_CHECK bool new_file_end(struct new_file *file, bool ok, struct error *err);
/* Gives false, with what errno says. */
bool new_file_failed(const char *path, struct error *err);
/* Tells the audit log that a copy is about to be written. */
MUST_CHECK bool new_file_record(struct client *client, Pb__Note__Kind kind, const char *path,
                                struct arena *arena, struct error *err);

#endif
