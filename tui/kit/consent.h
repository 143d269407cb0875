/* Asking before a file is written to a folder that looks synced to a cloud. */
#ifndef TUI_KIT_CONSENT_H
#define TUI_KIT_CONSENT_H

#include "tui/kit/command.h"
#include "tui/kit/view.h"

/* Said afterwards. */
#define SYNCED_WARNING                                                                             \
    "That folder looks synced to a cloud, so the file is recorded as having left the house."

/* A no is ERR_CANCELLED. A program that runs the command cannot be asked, and so goes on. */
MUST_CHECK bool consent_by_line(const struct invocation *call, const char *path, struct error *err);
MUST_CHECK bool consent_by_dialog(struct app *app, const char *path, struct error *err);

#endif
