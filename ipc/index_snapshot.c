/* Opens the index without locks, and reads again if the writer disturbed the read. The header says
 * why that is enough. */
#include "ipc/index_snapshot.h"

#include <string.h>
#include <sys/stat.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/files.h"

enum { TRIES = 8, PAUSE_MS = 25 };

static const char *read_generation(const char *folder, struct arena *arena)
{
    const char *path = arena_printf(arena, "%s/" INDEX_GENERATION, folder);
    struct buf text = { 0 };
    struct error absent;
    if (!file_read(path, KIB, &text, &absent))
        buf_truncate(&text, 0);
    return arena_take(arena, &text);
}

static bool has_log(const char *folder, struct arena *arena)
{
    const char *path = arena_printf(arena, "%s/" INDEX_LOG, folder);
    struct stat info;
    return stat(path, &info) == 0 && info.st_size > 0;
}

/* The caller closes `*db`, also after a failure. */
static bool open_snapshot(const char *folder, bool with_log, sqlite3 **db, struct arena *arena)
{
    struct buf uri = { 0 };
    buf_puts(&uri, "file:");
    /* Every byte is escaped, so that a ? in the folder's name cannot start the options. */
    for (const char *letter = folder; *letter != '\0'; letter++)
        buf_printf(&uri, "%%%02x", (unsigned char)*letter);
    buf_printf(&uri, "/" INDEX_DATABASE "?%s", with_log ? "vfs=unix-none" : "immutable=1");
    int flags = SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(arena_take(arena, &uri), db, flags, NULL) != SQLITE_OK)
        return false;
    sqlite3_db_config(*db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    /* In this mode SQLite reads the log once, and shares no memory with the writer. */
    const char *start = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA temp_store = MEMORY; BEGIN";
    return sqlite3_exec(*db, start, NULL, NULL, NULL) == SQLITE_OK;
}

bool index_snapshot_read(const char *folder, bool (*read)(sqlite3 *db, void *context),
                         void *context)
{
    for (int i = 0; i < TRIES; i++) {
        struct arena arena = { 0 };
        const char *generation = read_generation(folder, &arena);
        bool with_log = has_log(folder, &arena);
        sqlite3 *db = NULL;
        bool ok = open_snapshot(folder, with_log, &db, &arena);
        if (ok)
            ok = read(db, context);
        sqlite3_close(db);
        bool disturbed = strcmp(generation, read_generation(folder, &arena)) != 0;
        /* The log is emptied just before the writer says so, and a read of it then fails. */
        if (!ok && with_log && !has_log(folder, &arena))
            disturbed = true;
        arena_free(&arena);
        if (!disturbed)
            return ok;
        clock_sleep(PAUSE_MS);
    }
    return false;
}
