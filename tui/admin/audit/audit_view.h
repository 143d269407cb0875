/* The screen that shows what left the house. */
#ifndef TUI_ADMIN_AUDIT_AUDIT_VIEW_H
#define TUI_ADMIN_AUDIT_AUDIT_VIEW_H

#include "tui/kit/view.h"

/* Returns when the person leaves it. `search` may be empty. */
void audit_view_open(struct app *app, const char *search);

#endif
