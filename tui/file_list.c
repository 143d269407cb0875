#include "tui/file_list.h"

#include "base/cell.h"
#include "schemas/codec.h"

enum { PATHS_MAX = 100000, SEARCH_SECONDS = 60 };

Pb__FileHits *file_list_search(const char *text, int limit, struct arena *arena, struct error *err)
{
    const char *argv[] = { "/airlock/searcher", arena_printf(arena, "%d", limit), text, NULL };
    struct cell_filter filter = { "searcher", argv, slice_of(""), WIRE_MAX, SEARCH_SECONDS };
    struct buf untrusted_output = { 0 };
    int status;
    bool ok = cell_filter(&filter, &untrusted_output, &status, err) &&
              (status == 0 || fail(err, ERR_STORE,
                                   "The index of your files could not be read. To make it again, "
                                   "run: airlock files"));
    Pb__FileHits *hits =
        ok ? codec_decode(&pb__file_hits__descriptor, buf_slice(&untrusted_output), arena, err)
           : NULL;
    buf_free(&untrusted_output);
    return hits;
}

Pb__FileHits *file_list(struct arena *arena, struct error *err)
{
    return file_list_search(NULL, PATHS_MAX, arena, err);
}
