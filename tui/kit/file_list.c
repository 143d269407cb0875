#include "tui/kit/file_list.h"

#include <unistd.h>

#include "base/cell.h"
#include "base/utf8.h"
#include "ipc/files_client.h"

enum { PATHS_MAX = 100000, SEARCH_SECONDS = 60, DOCUMENT_SECONDS = 20, DOCUMENT_GONE = 1 };

Pb__FileHits *file_list_search(const char *text, int limit, struct arena *arena, struct error *err)
{
    const char *argv[] = { "/airlock/searcher", arena_printf(arena, "%d", limit), text, NULL };
    struct cell_filter filter = { "searcher", argv, slice_of(""), WIRE_MAX, SEARCH_SECONDS };
    struct buf untrusted_output = { 0 };
    int status;
    bool ok = cell_filter(&filter, &untrusted_output, &status, err);
    if (ok && status != 0)
        ok = fail(err, ERR_STORE,
                  "The index of your files could not be read. To make it again, "
                  "run: airlock files");
    Pb__FileHits *hits = NULL;
    if (ok)
        hits = codec_decode(&pb__file_hits__descriptor, buf_slice(&untrusted_output), arena, err);
    buf_free(&untrusted_output);
    return hits;
}

const char *file_list_document(const char *path, const char *passage, struct arena *arena,
                               struct error *err)
{
    const char *argv[] = { "/airlock/searcher", "--document", path, NULL };
    struct cell_filter filter = { "searcher", argv, slice_of(passage), WIRE_MAX, DOCUMENT_SECONDS };
    struct buf untrusted_output = { 0 };
    const char *text = NULL;
    int status = -1;
    bool ran = cell_filter(&filter, &untrusted_output, &status, err);
    if (ran && status == 0)
        text = utf8_repaired(arena, buf_slice(&untrusted_output));
    else if (ran && status == DOCUMENT_GONE)
        error_set(err, ERR_NOT_FOUND, "The file has changed, has moved, or is not shared now.", "");
    else if (ran || err->code == ERR_LIMIT)
        error_set(err, ERR_STORE, "The whole file could not be read just now.", "");
    buf_free(&untrusted_output);
    return text;
}

Pb__FileHits *file_list(struct arena *arena, struct error *err)
{
    struct index_request refresh = { .seconds = 1, .patience = 2 };
    if (files_refresh(&refresh, arena, err))
        return file_list_search(NULL, PATHS_MAX, arena, err);
    /* The last list is better than none. Without one, the refresh's error is the one to tell. */
    struct error ignored;
    Pb__FileHits *files = file_list_search(NULL, PATHS_MAX, arena, &ignored);
    if (files == NULL || files->n_hits == 0)
        return NULL;
    return files;
}

const char *file_list_resolve(const char *name, struct arena *arena)
{
    if (name[0] == '/' || access(name, F_OK) == 0)
        return name;
    struct error ignored;
    const Pb__FileHits *files = file_list(arena, &ignored);
    if (files == NULL)
        return name;
    const char *ending = arena_printf(arena, "/%s", name);
    const char *match = NULL;
    for (size_t i = 0; i < files->n_hits; i++) {
        if (!slice_ends(slice_of(files->hits[i]->path), ending))
            continue;
        if (match != NULL)
            return name; /* it could mean either file */
        match = files->hits[i]->path;
    }
    return match != NULL ? match : name;
}
