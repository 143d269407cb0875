#include "tui/admin/backup/backup.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/exchange.h"
#include "base/files.h"
#include "tui/admin/audit/verify.h"
#include "tui/admin/backup/sealing.h"
#include "tui/admin/new_file.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"

/* A backup matters most when the disk is full or failing, so nothing but the copy may stop it. */
static void record_and_check(struct backup *backup, struct client *client, sqlite3 *log,
                             struct arena *arena)
{
    backup->recorded = new_file_record(client, PB__NOTE__KIND__BACKUP, backup->path, arena,
                                       &backup->why_not_recorded);
    struct error err;
    struct verdict verdict;
    if (!verify_home(log, NULL, &verdict, &err))
        return;
    stored_check_pages(log, &verdict);
    backup->verified = verdict.problem == NULL;
}

/* Its name is gone before anything is written to it. -1 on failure. */
static int nameless_file_in_state(void)
{
    char *path = xasprintf("%s.XXXXXX", path_in(PLACE_STATE, "run/packing"));
    int fd = mkostemp(path, O_CLOEXEC);
    if (fd >= 0 && unlink(path) != 0)
        fd_close(&fd);
    free(path);
    return fd;
}

/* The plain form must touch no disk but the one that holds it all already. If that is full or
 * read-only, only memory is left. */
static bool pack_out_of_sight(struct backup *backup, sqlite3 *log, int *plain, struct error *err)
{
    *plain = nameless_file_in_state();
    if (*plain >= 0 && archive_pack(log, *plain, &backup->totals, err))
        return true;
    fd_close(plain);
    if (!fd_from_bytes(plain, slice_of(""), err))
        return false;
    return archive_pack(log, *plain, &backup->totals, err);
}

static bool pack(struct backup *backup, sqlite3 *log, int fd, struct error *err)
{
    if (backup->passphrase == NULL)
        return archive_pack(log, fd, &backup->totals, err);
    int plain = -1;
    bool ok = pack_out_of_sight(backup, log, &plain, err);
    if (ok)
        ok = sealing_close(plain, fd, backup->passphrase, err);
    fd_close(&plain);
    return ok;
}

static bool write_file(struct backup *backup, struct client *client, struct arena *arena,
                       struct error *err)
{
    struct new_file file = { .fd = -1 };
    sqlite3 *log;
    bool ok = log_open(&log, client, err);
    if (ok)
        ok = new_file_begin(&file, backup->path, arena, err);
    if (ok) {
        record_and_check(backup, client, log, arena);
        ok = pack(backup, log, file.fd, err);
    }
    ok = new_file_end(&file, ok, err);
    sqlite3_close(log);
    return ok;
}

bool backup_make(struct backup *backup, struct client *client, struct arena *arena,
                 struct error *err)
{
    if (access(path_in(PLACE_STATE, ""), F_OK) != 0)
        return fail(err, ERR_SETTINGS, "Airlock is not set up yet. Run airlock, or: airlock init");
    int lock = -1; /* so that no restore changes the files while they are copied */
    bool ok = exchange_lock(&lock, err);
    if (ok)
        ok = write_file(backup, client, arena, err);
    fd_close(&lock);
    return ok;
}

const char *backup_words(const struct backup *backup, struct arena *arena)
{
    struct buf words = { 0 };
    buf_printf(&words, "Backed up the conversations, the audit log and %s to %s.\n",
               counted(backup->totals.files, "file", arena), escape_line(backup->path, arena));
    if (backup->passphrase != NULL)
        buf_puts(&words, "It is encrypted. Without its passphrase, nobody can restore it.\n");
    else
        buf_puts(&words, "It holds your keys and all that is private, and is not encrypted. Keep "
                         "it safe.\n");
    if (backup->totals.left_out > 0)
        buf_printf(&words,
                   "Left out of the assistant's working files: %s (links, or unreadable).\n",
                   counted(backup->totals.left_out, "item", arena));
    return arena_take(arena, &words);
}

const char *backup_warnings(const struct backup *backup, struct arena *arena)
{
    struct buf words = { 0 };
    if (!backup->recorded)
        buf_printf(&words, "This backup is not in the audit log. %s\n",
                   backup->why_not_recorded.message);
    if (!backup->verified)
        buf_puts(&words, "The audit log or its database is damaged, so keep your older backups. "
                         "Restoring this one may need --unverified, and may fail.\n");
    return arena_take(arena, &words);
}
