/* The list of shared files that the indexer is given, and the stamp that says whether the index
 * still matches it. */
#ifndef AGENTS_MANIFEST_H
#define AGENTS_MANIFEST_H

#include "agents/cell/sharing/survey.h"
#include "base/pdf_passwords.h"
#include "ipc/files_client.h"

struct manifest {
    struct buf bytes;     /* as ipc/files_client.h has it */
    struct entry **files; /* in the same order */
    size_t count;
    struct pdf_passwords passwords;
};

struct manifest manifest_make(const struct survey *survey, struct pdf_passwords passwords,
                              struct arena *arena);
/* Opens a file of the manifest, if its name still leads to the file that was surveyed. Else -1. */
int manifest_open(const struct manifest *manifest, uint64_t untrusted_place);

/* A file in memory with the passwords to try on that file. -1 if there are none. */
int manifest_passwords(const struct manifest *manifest, uint64_t untrusted_place);

/* The result of the last round, or an empty one. */
NEVER_NULL Pb__IndexResult *stamp_read(struct arena *arena);
/* Whether it was made for these files, this embedder and these programs. */
bool stamp_fits(const Pb__IndexResult *stamp, const struct manifest *manifest, const char *embedder,
                struct arena *arena);
/* Whether the index's own files are as that round left them. */
bool stamp_is_untouched(const Pb__IndexResult *stamp, struct arena *arena);
MUST_CHECK bool stamp_write(Pb__IndexResult *result, const struct manifest *manifest,
                            const char *embedder, struct arena *arena, struct error *err);

#endif
