/* The screen on which the person reads a document's fields, and corrects them, before it is saved.
 */
#ifndef TUI_TALK_DOCUMENTS_PREVIEW_H
#define TUI_TALK_DOCUMENTS_PREVIEW_H

#include "tui/kit/view.h"
#include "tui/talk/documents/proposal.h"

/* True if they chose to save it, which they can once all of it has been on the screen. */
bool preview_run(struct app *app, struct proposal *proposal);

#endif
