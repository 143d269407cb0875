/* The commands that admin runs, each in a file of its name. */
#ifndef TUI_ADMIN_COMMANDS_COMMANDS_H
#define TUI_ADMIN_COMMANDS_COMMANDS_H

#include "tui/kit/command.h"

command_function accounts_command;
command_function agent_command;
command_function audit_command;
command_function backup_command;
command_function config_command;
command_function doctor_command;
command_function down_command;
command_function exec_command;
command_function files_command;
command_function import_command;
command_function init_command;
command_function model_command;
command_function never_send_command;
command_function normalize_command;
command_function passphrase_command;
command_function remote_command;
command_function restore_command;
command_function serve_web_command;
command_function status_command;
command_function up_command;

/* import_command(), but it sets `*told` to the result in words, unless it fails with nothing read.
 */
MUST_CHECK bool import_run(struct invocation *call, const char **told, struct error *err);

#endif
