/* An SQLite database in a file that has no name, and so cannot be left behind. */
#ifndef TUI_ADMIN_BACKUP_OPEN_FILE_H
#define TUI_ADMIN_BACKUP_OPEN_FILE_H

#include <sqlite3.h>

/* Nobody else may use `fd`, which stays open. The database can have no journal. */
sqlite3 *database_in_open_file(int fd);

#endif
