#include "schemas/index_status.h"

#include <fcntl.h>
#include <stdio.h>

#include "base/files.h"
#include "base/paths.h"

const Pb__IndexStatus *index_status(struct arena *arena)
{
    struct buf bytes = { 0 };
    struct error ignored;
    const Pb__IndexStatus *status = NULL;
    if (file_read(path_in(PLACE_STATE, INDEX_STATUS_FILE), MIB, &bytes, &ignored))
        status = codec_decode(&pb__index_status__descriptor, buf_slice(&bytes), arena, &ignored);
    buf_free(&bytes);
    if (status == NULL)
        return codec_new(&pb__index_status__descriptor, arena);
    return status;
}

void index_status_write(const Pb__IndexStatus *status)
{
    const char *next = path_in(PLACE_STATE, INDEX_STATUS_FILE ".new");
    struct buf bytes = { 0 };
    codec_encode(status, &bytes);
    int fd = open(next, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    if (fd >= 0 && fd_write_all(fd, buf_slice(&bytes)))
        rename(next, path_in(PLACE_STATE, INDEX_STATUS_FILE));
    fd_close(&fd);
    buf_free(&bytes);
}
