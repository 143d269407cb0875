/* Giving Airlock the password of a locked PDF, or of those in a folder, and taking it back. */
#ifndef TUI_ADMIN_SETUP_LOCKED_FILES_H
#define TUI_ADMIN_SETUP_LOCKED_FILES_H

#include "tui/kit/view.h"

/* Takes a path as the person typed it, and gives it in full, or NULL. */
MUST_CHECK const char *locked_files_find(const char *typed, struct arena *arena, struct error *err);
/* A file's password is tried first, in a cell, and is not kept if it is wrong. */
MUST_CHECK bool locked_files_unlock(const char *path, const char *password, struct error *err);
/* Takes a path as the person typed it, and gives it in full, or NULL. */
MUST_CHECK const char *locked_files_lock(const char *typed, struct arena *arena, struct error *err);
/* Asks until the password is right, and shows any failure itself. False if the person left. */
bool locked_files_ask_password(struct app *app, const char *typed, struct arena *arena);

#endif
