/* Telling a secret by how its file starts, whatever its name. */
#ifndef AGENTS_CONTENT_H
#define AGENTS_CONTENT_H

#include "agents/cell/sharing/withhold.h"

enum { CONTENT_START_MAX = 256 * KIB };

/* Reads the start of a regular file. One that cannot be read is WITHHELD_NO_ACCESS. */
enum withholding content_judge(const char *path, int64_t size);
/* The same for up to CONTENT_START_MAX bytes that were read already. It may overwrite them. */
enum withholding content_judge_start(char *untrusted, size_t len, int64_t size);
bool content_is_zip(const char *path);
/* Differs when what is looked for does, so that earlier verdicts can be dropped. */
uint64_t content_edition(void);

#endif
