/* What packing and unpacking a backup share: which files it holds, and its checksum. */
#include "tui/admin/backup/archive.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/exchange.h"
#include "base/fetched.h"
#include "base/files.h"

const char *const archive_places[] = { [PLACE_CONFIG] = "config", [PLACE_STATE] = "state" };

bool archive_lists(const char *name)
{
    if (strcmp(name, FETCHED_FOLDER) == 0) /* the servers have it, and it is fetched again */
        return false;
    return exchange_covers(name) && strcmp(name, "store") != 0;
}

bool archive_hash(int fd, off_t size, int copy, uint8_t hash[static AUDIT_HASH_BYTES])
{
    crypto_generichash_state state;
    if (sodium_init() < 0)
        return false;
    if (crypto_generichash_init(&state, NULL, 0, AUDIT_HASH_BYTES) != 0)
        return false;
    char *part = xcalloc(MIB, 1);
    bool ok = false;
    off_t at = 0;
    while (at < size) {
        size_t wanted = (size_t)MIN(size - at, (off_t)MIB);
        ssize_t got = pread(fd, part, wanted, at);
        if (got <= 0)
            goto out;
        if (crypto_generichash_update(&state, (uint8_t *)part, (size_t)got) != 0)
            goto out;
        if (copy >= 0 && !fd_write_all(copy, (struct slice){ part, (size_t)got }))
            goto out;
        at += got;
    }
    ok = crypto_generichash_final(&state, hash, AUDIT_HASH_BYTES) == 0;
out:
    free(part);
    return ok;
}

bool archive_failed(sqlite3 *archive, struct error *err)
{
    return fail_with(err, ERR_FILE,
                     "The copy could not be made. Check that the disk has room, and run: airlock "
                     "audit verify",
                     "%s", sqlite3_errmsg(archive));
}
