#include "base/history.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

bool history_has_begun(void)
{
    if (access(path_in(PLACE_STATE, HISTORY_MARK), F_OK) == 0)
        return true;
    /* The first release made no mark. But only a conversation gets a scratch folder. */
    return access(path_in(PLACE_STATE, "scratch"), F_OK) == 0;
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
