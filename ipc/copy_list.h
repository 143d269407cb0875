/* The list that the copier leaves beside its copies, by which the launcher tells whether they are
 * current. Each record ends with NUL. The first is the copier's arguments, a line for each. Every
 * other is a stamp, a space, and a path as the cell has it. */
#ifndef IPC_COPY_LIST_H
#define IPC_COPY_LIST_H

#include <stdint.h>
#include <sys/stat.h>

#include "base/arena.h"

#define COPY_LIST "list"
#define COPY_FILES "files"
#define STAMP_OF_NOTHING "-"

/* It changes when the file is changed or replaced. */
static inline const char *copy_stamp(const struct stat *file, struct arena *arena)
{
    return arena_printf(arena, "%ju:%jd:%jd.%ld", (uintmax_t)file->st_ino, (intmax_t)file->st_size,
                        (intmax_t)file->st_mtim.tv_sec, file->st_mtim.tv_nsec);
}

#endif
