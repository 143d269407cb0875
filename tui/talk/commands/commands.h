/* The commands that talk runs, each in a file of its name. */
#ifndef TUI_TALK_COMMANDS_COMMANDS_H
#define TUI_TALK_COMMANDS_COMMANDS_H

#include "tui/kit/command.h"

command_function approve_command;
command_function ask_command;
command_function chat_command;
command_function deny_command;
command_function draft_command;
command_function drafts_command;
command_function export_command;
command_function forget_command;
command_function link_command;
command_function list_command;
command_function move_command;
command_function notes_command;
command_function retry_command;
command_function save_command;
command_function search_command;
command_function show_command;
command_function today_command;
command_function watch_command;

#endif
