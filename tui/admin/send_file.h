/* Making a draft of a document's text. The chat cannot do this: it may read no file, and must not
 * choose which is read. */
#ifndef TUI_ADMIN_SEND_FILE_H
#define TUI_ADMIN_SEND_FILE_H

#include "tui/kit/view.h"

/* Asks which file. Gives the draft's id, or "" if there is none. */
NEVER_NULL const char *send_file_ask(struct app *app, const char *suggestion, struct arena *arena);

#endif
