/* Claims are locks on an open file description, and the claim's number is the byte that is locked.
 */
#include "ipc/index_claims.h"

#include <fcntl.h>

#include "base/paths.h"

bool index_claims_open(int *claims, struct error *err)
{
    const char *path = path_in(PLACE_STATE, "index.claims");
    *claims = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (*claims < 0)
        return fail_errno(err, ERR_STORE, "The index could not be locked. Check this path.", path);
    return true;
}

/* A claim that fails costs only speed: what keeps two writers apart is another lock. */
void index_claim(int claims, enum index_claim claim, bool held)
{
    struct flock lock = { .l_type = held ? F_RDLCK : F_UNLCK, .l_start = claim, .l_len = 1 };
    fcntl(claims, F_OFD_SETLK, &lock);
}

bool index_claimed(int claims, enum index_claim claim)
{
    struct flock lock = { .l_type = F_WRLCK, .l_start = claim, .l_len = 1 };
    if (fcntl(claims, F_OFD_GETLK, &lock) != 0)
        return false;
    return lock.l_type != F_UNLCK;
}
