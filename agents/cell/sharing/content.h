/* Telling a secret by how its file starts, whatever its name. */
#ifndef AGENTS_CONTENT_H
#define AGENTS_CONTENT_H

#include "agents/cell/sharing/withhold.h"

/* Reads the start of a regular file. One that cannot be read is WITHHELD_NO_ACCESS. */
enum withholding content_judge(const char *path, int64_t size);
bool content_is_zip(const char *path);
/* Differs when what is looked for does, so that earlier verdicts can be dropped. */
uint64_t content_edition(void);

#endif
