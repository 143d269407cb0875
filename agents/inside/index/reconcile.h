/* Making the index's list of files match the manifest, without reading any of them. */
#ifndef AGENTS_INDEX_RECONCILE_H
#define AGENTS_INDEX_RECONCILE_H

#include "agents/inside/index/database.h"
#include "ipc/files_client.h"

/* A larger file gets no digest, and is known after a move only by its inode, size and time. */
#define DIGEST_INPUT_MAX (32 * MIB)

struct shared_file {
    const char *path;
    struct manifest_record record;
    size_t place; /* among the manifest's files */
    int64_t id;
    int state, waits; /* as in the table `files` */
};

struct shared_files {
    struct shared_file **files; /* in the manifest's order */
    size_t count;
    const char **absent; /* folders whose drive is away */
    size_t absent_count;
};

/* Dooms the documents of files that are gone, follows files that have moved, and sets aside those
 * whose drive is away. What is new or may have changed then waits to be read. The result borrows
 * from `manifest`. */
struct shared_files reconcile(struct database *index, struct slice manifest, struct arena *arena);

#endif
