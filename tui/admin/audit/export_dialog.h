/* Exporting from the audit's screen. admin does it, since it writes a file that the person names.
 */
#ifndef TUI_ADMIN_AUDIT_EXPORT_DIALOG_H
#define TUI_ADMIN_AUDIT_EXPORT_DIALOG_H

#include "tui/kit/view.h"

void audit_export_ask(struct app *app, struct arena *arena);

#endif
