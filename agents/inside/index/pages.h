/* Two things that are done to each page of the database as it is written.
 *
 * Its unused space is cleared. SQLite clears what is deleted, but when it moves a row to another
 * page it may leave a copy behind, which would outlive the row.
 *
 * It gets a checksum. SQLite notices damage to its own structures, but not to a text or a vector.
 */
#ifndef AGENTS_INDEX_PAGES_H
#define AGENTS_INDEX_PAGES_H

#include <stdbool.h>

enum { PAGE_BYTES = 16384, PAGE_CHECKSUM_BYTES = 8 };

/* The name of an SQLite VFS that does both, and takes no locks. */
const char *pages_vfs(void);
/* Whether every page of the file has its checksum. */
bool pages_are_whole(const char *path);

#endif
