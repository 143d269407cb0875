/* A router says that its web side is running by a read lock on one byte of a folder that every
 * account can open. Nobody can take a write lock on a folder, so that never waits or fails. Other
 * routers ask the kernel whether a write lock would be refused. Cells cannot lock at all. */
#include "router/interlock.h"

#include <fcntl.h>

enum { LOCKED_BYTE = 0x41494C4B };

bool interlock_open(struct router *router, struct error *err)
{
    const char *folder = getenv("AIRLOCK_INTERLOCK");
    if (folder == NULL)
        folder = "/dev";
    router->interlock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (router->interlock < 0)
        return fail_errno(err, ERR_WALL,
                          "The interlock's folder cannot be opened. Set AIRLOCK_INTERLOCK to one "
                          "that every account can read.",
                          folder);
    return true;
}

void interlock_announce(struct router *router, bool web_runs)
{
    if (web_runs == router->holds_interlock)
        return;
    struct flock lock = { .l_type = F_UNLCK, .l_start = LOCKED_BYTE, .l_len = 1 };
    if (web_runs)
        lock.l_type = F_RDLCK;
    if (fcntl(router->interlock, F_OFD_SETLK, &lock) == 0)
        router->holds_interlock = web_runs;
}

bool interlock_others_web_runs(const struct router *router)
{
    struct flock lock = { .l_type = F_WRLCK, .l_start = LOCKED_BYTE, .l_len = 1 };
    if (fcntl(router->interlock, F_OFD_GETLK, &lock) != 0)
        return true;
    return lock.l_type != F_UNLCK;
}
