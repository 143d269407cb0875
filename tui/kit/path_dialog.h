/* Asking for a path, with a list of what the folder holds. Only admin may list folders. */
#ifndef TUI_KIT_PATH_DIALOG_H
#define TUI_KIT_PATH_DIALOG_H

#include "tui/kit/dialog.h"

/* ~ is the home folder. NULL if the person left, or gave none. What was typed becomes the dialog's
 * `answer`, so that a mistake can be corrected when it is asked again. */
const char *dialog_ask_path(struct app *app, struct dialog *dialog, struct arena *arena);
/* The same, with only folders in the list. */
const char *dialog_ask_folder(struct app *app, struct dialog *dialog, struct arena *arena);
/* The same, but Enter opens a folder, since the answer must be a file. */
const char *dialog_ask_file(struct app *app, struct dialog *dialog, struct arena *arena);
/* The path that a person means by that text. */
const char *dialog_path(const char *typed, struct arena *arena);

#endif
