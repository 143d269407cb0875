/* Letting Local read a file that Airlock took for a secret. The list is the setting local.shown. */
#ifndef TUI_ADMIN_SETUP_SHOWN_FILES_H
#define TUI_ADMIN_SETUP_SHOWN_FILES_H

#include "base/arena.h"
#include "base/error.h"

/* Both take a path as the person typed it, and give it in full, or NULL. */
MUST_CHECK const char *shown_files_add(const char *typed, struct arena *arena, struct error *err);
MUST_CHECK const char *shown_files_remove(const char *typed, struct arena *arena,
                                          struct error *err);

#endif
