#include "tui/admin/backup/archive.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

const char *const archive_places[] = { [PLACE_CONFIG] = "config", [PLACE_STATE] = "state" };

bool archive_covers(const char *name)
{
    static const char *const others[] = { ".",       "..",          "run",       "index",
                                          "index.*", "service.log", "restoring", "replaced-*" };
    for (size_t i = 0; i < COUNT(others); i++)
        if (fnmatch(others[i], name, 0) == 0)
            return false;
    return true;
}

bool archive_lists(const char *name)
{
    return archive_covers(name) && strcmp(name, "store") != 0;
}

bool archive_hash(int fd, off_t size, int copy, uint8_t hash[static AUDIT_HASH_BYTES])
{
    crypto_generichash_state state;
    char *part = xcalloc(MIB, 1);
    bool ok = sodium_init() >= 0 && crypto_generichash_init(&state, NULL, 0, AUDIT_HASH_BYTES) == 0;
    for (off_t at = 0, got; ok && at < size; at += got) {
        got = pread(fd, part, size - at < (off_t)MIB ? (size_t)(size - at) : MIB, at);
        ok = got > 0 && crypto_generichash_update(&state, (uint8_t *)part, (size_t)got) == 0 &&
             (copy < 0 || fd_write_all(copy, (struct slice){ part, (size_t)got }));
    }
    free(part);
    return ok && crypto_generichash_final(&state, hash, AUDIT_HASH_BYTES) == 0;
}

bool archive_failed(sqlite3 *archive, struct error *err)
{
    return fail_with(err, ERR_FILE,
                     "The copy could not be made. Check that the disk has room, and run: airlock "
                     "audit verify",
                     "%s", sqlite3_errmsg(archive));
}
