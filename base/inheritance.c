#include "base/inheritance.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"

enum { SEALS = F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK | F_SEAL_SEAL };

static int sealed_file = -1;

void inheritance_accept(void)
{
    int seals = fcntl(INHERITANCE_FD, F_GET_SEALS);
    if (seals < 0 || (seals & SEALS) != SEALS)
        return;
    fcntl(INHERITANCE_FD, F_SETFD, FD_CLOEXEC);
    sealed_file = INHERITANCE_FD;
}

static bool no_memory(struct error *err)
{
    return fail_errno(err, ERR_FAILED, "Out of memory. Close something and try again.", "memfd");
}

bool inheritance_set(struct slice bytes, struct error *err)
{
    inheritance_clear();
    sealed_file = memfd_create("inheritance", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (sealed_file < 0)
        return no_memory(err);
    if (fd_write_all(sealed_file, bytes) && fcntl(sealed_file, F_ADD_SEALS, SEALS) == 0)
        return true;
    no_memory(err);
    inheritance_clear();
    return false;
}

void inheritance_clear(void)
{
    fd_close(&sealed_file);
}

int inheritance_fd(void)
{
    return sealed_file;
}

/* Several processes share the file's position, so each read names its own. */
bool inheritance_read(struct buf *out, struct error *err)
{
    enum { STEP = 16 * KIB };
    off_t position = 0;
    for (;;) {
        char *room = buf_reserve(out, STEP);
        ssize_t got = pread(sealed_file, room, STEP, position);
        if (got < 0)
            return no_memory(err);
        if (got == 0)
            return true;
        buf_commit(out, (size_t)got);
        position += got;
    }
}
