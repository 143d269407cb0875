/* Opening the index to change it, in place. ipc/index_snapshot.h says how its readers manage.
 */
#ifndef AGENTS_INDEX_STORE_H
#define AGENTS_INDEX_STORE_H

#include "agents/inside/index/database.h"

/* Makes it if there is none, and begins a transaction. One that is damaged, or is of another
 * version, gives SQLITE_CORRUPT. With `verify`, every page is checked first. */
void store_open(struct database *index, bool verify);
/* Commits, and begins again. What was deleted is then in none of the index's files. */
void store_save(struct database *index);
/* Drops what was not saved. */
void store_close(struct database *index);
/* Removes the index's files. It must be closed. */
void store_discard(void);

#endif
