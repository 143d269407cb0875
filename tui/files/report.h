/* How `airlock files` shows the shared folders, and what a search found in them. */
#ifndef TUI_FILES_REPORT_H
#define TUI_FILES_REPORT_H

#include "schemas/files.pb-c.h"
#include "tui/command.h"

enum { FILES_SHOWN = 20 };

void print_files(struct invocation *call, const Pb__FilesReport *report);
void print_file_hits(struct invocation *call, const Pb__FileHits *untrusted_hits);

#endif
