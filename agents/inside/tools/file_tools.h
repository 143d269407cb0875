/* What the local assistant can do with files. Each tool says what happened in words for the model,
 * also when it fails, and in an Activity for the person. */
#ifndef AGENTS_FILE_TOOLS_H
#define AGENTS_FILE_TOOLS_H

#include "agents/inside/tools/tool.h"

void files_list(struct tool_call *call);
void files_search(struct tool_call *call);
void files_read(struct tool_call *call);
void files_run(struct tool_call *call);
void files_write(struct tool_call *call);
/* Reads the file that best matches a question, if any does, for a model that could not find it. */
void files_read_best(struct tool_call *call, const char *question);

#endif
