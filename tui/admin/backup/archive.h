/* A backup is a copy of the database with one more table, backup_files, for the home's other files.
 * After its last page comes a hash of all before, which SQLite ignores. */
#ifndef TUI_ADMIN_BACKUP_ARCHIVE_H
#define TUI_ADMIN_BACKUP_ARCHIVE_H

#include "base/paths.h"
#include "tui/admin/audit/log.h"

/* How the paths of what an agent wrote begin. */
#define ARCHIVE_SCRATCH "state/scratch/"

struct archive_totals {
    uint64_t files;
    uint64_t left_out; /* links, devices and what cannot be read, in scratch folders */
};

/* Safe while the service runs. `fd` is an empty file, which needs no name. */
MUST_CHECK bool archive_pack(sqlite3 *log, int fd, struct archive_totals *totals,
                             struct error *err);
/* Checks the archive that is open as `from`, and unpacks it into empty folders that stand for the
 * two places. `passphrase` is NULL unless it is encrypted. */
MUST_CHECK bool archive_unpack(int from, const char *passphrase,
                               const char *const folders[static 2], struct error *err);

/* archive.c: what both need. */
extern const char *const archive_places[2];
/* Whether a name at the top of a place is in backup_files: all that a restore replaces, but for the
 * database's own folder. */
bool archive_lists(const char *name);
/* Hashes the first `size` bytes, and writes them to `copy` unless that is -1. Sets errno. */
MUST_CHECK bool archive_hash(int fd, off_t size, int copy, uint8_t hash[static AUDIT_HASH_BYTES]);
/* Gives false, with what SQLite said. */
bool archive_failed(sqlite3 *archive, struct error *err);

#endif
