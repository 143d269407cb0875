/* Reading the index of the shared folders while its one writer may be at work.
 *
 * Locks do not work in cells, so readers take none. The writer only appends to SQLite's write-ahead
 * log, which leaves what a reader sees as it was. Only folding the log into the database can
 * disturb a reader. The writer changes a small file before and after that, and a reader that finds
 * it changed starts again. */
#ifndef IPC_INDEX_SNAPSHOT_H
#define IPC_INDEX_SNAPSHOT_H

#include <sqlite3.h>
#include <stdbool.h>

#include "base/memory.h"

#define INDEX_DATABASE "index.db"
#define INDEX_LOG "index.db-wal"
#define INDEX_GENERATION "generation"

/* Gives what `read` gave on a snapshot that nothing disturbed, or false if there was none. `read`
 * may be called several times, and must finalize its statements. */
MUST_CHECK bool index_snapshot_read(const char *folder, bool (*read)(sqlite3 *db, void *context),
                                    void *context);

#endif
