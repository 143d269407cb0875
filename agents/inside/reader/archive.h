/* What other readers need of ZIP archives. */
#ifndef AGENTS_READER_ARCHIVE_H
#define AGENTS_READER_ARCHIVE_H

#include <glib.h>

#include "agents/inside/reader/formats.h"

/* Renews the limits, which all the archives in one file share. */
void archive_begin_file(void);
/* Fills `parts`, from "/" and a member's path to its GBytes. It leaves out those with one of the
 * `unwanted` endings. */
bool archive_unpack(struct slice bytes, const char *unwanted, GHashTable *parts,
                    struct result *result);

#endif
