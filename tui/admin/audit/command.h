/* `airlock audit`: list, show, search, summary and verify. */
#ifndef TUI_ADMIN_AUDIT_COMMAND_H
#define TUI_ADMIN_AUDIT_COMMAND_H

#include "tui/kit/command.h"

command_function audit_review_command;

#endif
