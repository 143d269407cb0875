#include "base/history.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

static bool has(const char *name)
{
    return access(path_in(PLACE_STATE, name), F_OK) == 0;
}

bool history_has_begun(void)
{
    if (has(HISTORY_MARK))
        return true;
    /* The first release made no mark. It shows in a router's folders, and a conversation's. */
    bool router_ran = has("store") || has("run/router");
    return router_ran && has("scratch");
}

bool history_mark(const char *state_folder, struct error *err)
{
    char *path = xasprintf("%s/" HISTORY_MARK, state_folder);
    int fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    bool ok = fd >= 0;
    if (!ok)
        error_errno(err, ERR_STORE, "Airlock could not write to the disk. Free some space.", path);
    fd_close(&fd);
    free(path);
    return ok;
}

bool history_is_lost(struct error *err)
{
    return fail_with(err, ERR_STORE,
                     "Airlock's database, with your conversations and the record of what was sent, "
                     "is missing or was emptied. Bring back a backup with: airlock restore FILE. "
                     "If you have none, begin again with: airlock restore --start-over",
                     "%s", path_in(PLACE_STATE, "store/airlock.db"));
}
