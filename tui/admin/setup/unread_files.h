/* The shared files that could not be read, as `airlock files` lists them, for the screens. */
#ifndef TUI_ADMIN_SETUP_UNREAD_FILES_H
#define TUI_ADMIN_SETUP_UNREAD_FILES_H

#include "schemas/files.pb-c.h"
#include "tui/kit/view.h"

/* Gives new files a few seconds to be read first. It shows a failure itself, and gives NULL. */
const Pb__FileGroup *unread_files_find(struct app *app, struct arena *arena);
/* Whether a password can be given for it. */
bool unread_file_is_locked(const Pb__FileNote *file, struct arena *arena);

#endif
