/* Making a backup, for the command and for the screens. */
#ifndef TUI_ADMIN_BACKUP_BACKUP_H
#define TUI_ADMIN_BACKUP_BACKUP_H

#include "tui/admin/backup/archive.h"

struct backup {
    const char *path;
    const char *passphrase; /* NULL for a backup that is not encrypted */

    /* What came of it. */
    struct archive_totals totals;
    bool recorded, verified;
    struct error why_not_recorded;
};

MUST_CHECK bool backup_make(struct backup *backup, struct client *client, struct arena *arena,
                            struct error *err);
/* Both are for the person, and end in a line feed. There may be no warnings. */
const char *backup_words(const struct backup *backup, struct arena *arena);
const char *backup_warnings(const struct backup *backup, struct arena *arena);

#endif
