/* Reads and writes the file that says how far the index has come. */
#include "ipc/index_status.h"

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
    struct buf bytes = { 0 };
    struct error err;
    codec_encode(status, &bytes);
    if (!file_replace_quickly(path_in(PLACE_STATE, INDEX_STATUS_FILE), buf_slice(&bytes), &err))
        error_report(&err);
    buf_free(&bytes);
}
