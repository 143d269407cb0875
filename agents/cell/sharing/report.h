/* What `airlock files` shows. */
#ifndef AGENTS_REPORT_H
#define AGENTS_REPORT_H

#include "agents/cell/sharing/survey.h"
#include "schemas/files.pb-c.h"

void report_fill(Pb__FilesReport *report, const struct survey *survey,
                 struct slice untrusted_states, struct arena *arena);

#endif
