/* searcher COUNT [TEXT]
 *
 * Prints FileHits: the files that best match the text, or with no text, the indexed paths. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/search.h"
#include "base/files.h"
#include "schemas/codec.h"

static Pb__FileHits *list(struct database *index, size_t limit, struct arena *arena)
{
    Pb__FileHits *hits = codec_new(&pb__file_hits__descriptor, arena);
    sqlite3_stmt *row = database_query(index, "SELECT path FROM files ORDER BY id", "");
    while (database_step(index, row) &&
           !(hits->more = hits->n_hits == limit || arena->used > WIRE_MAX / 2)) {
        Pb__FileHits__Hit *hit = codec_new(&pb__file_hits__hit__descriptor, arena);
        hit->path = database_text(row, 0, arena);
        ARENA_PUSH(arena, hits->hits, hits->n_hits, hit);
    }
    return hits;
}

int main(int argc, char **argv)
{
    static struct arena arena;
    static struct database index;
    static struct buf bytes;
    if (argc < 2 || access(INDEX_PATH, F_OK) != 0)
        return argc < 2;
    struct search search = { argv[2], .limit = strtoul(argv[1], NULL, 10) };
    database_open(&index, INDEX_PATH, false);
    codec_encode(argc > 2 ? index_search(&index, &search, &arena)
                          : list(&index, search.limit, &arena),
                 &bytes);
    return index.status != SQLITE_OK || !fd_write_all(STDOUT_FILENO, buf_slice(&bytes));
}
