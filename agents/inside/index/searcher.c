/* searcher COUNT [TEXT]       prints FileHits: the files that best match, or with no text, all
 * searcher --document PATH    prints the document in that file that holds its standard input
 * searcher --holding          prints the words that hold each line of its standard input */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/database.h"
#include "agents/inside/index/holding.h"
#include "agents/inside/index/listing.h"
#include "agents/inside/index/lookup.h"
#include "agents/inside/index/search.h"
#include "base/files.h"
#include "ipc/index_snapshot.h"
#include "schemas/codec.h"

static struct arena arena;
static struct buf bytes;

static bool print_hits(size_t limit, const char *text)
{
    if (access(INDEX_FOLDER "/" INDEX_DATABASE, F_OK) != 0)
        return true;
    const Pb__FileHits *hits;
    if (text == NULL)
        hits = listing_of_files(limit, &arena);
    else
        hits = index_search(&(struct search){ text, limit, .loose = false }, &arena);
    if (hits == NULL)
        return false;
    codec_encode(hits, &bytes);
    return fd_write_all(STDOUT_FILENO, buf_slice(&bytes));
}

static bool print_document(const char *path)
{
    struct error err;
    if (!fd_read_all(STDIN_FILENO, MIB, &bytes, &err))
        return false;
    const char *text = lookup_text_around(path, slice_trim(slice_of(buf_text(&bytes))), &arena);
    return text != NULL && fd_write_all(STDOUT_FILENO, slice_of(text));
}

static bool print_holding(void)
{
    static struct buf runs;
    struct error err;
    if (access(INDEX_FOLDER "/" INDEX_DATABASE, F_OK) != 0)
        return true;
    if (!fd_read_all(STDIN_FILENO, WIRE_MAX, &bytes, &err))
        return false;
    return holding_find(buf_slice(&bytes), &runs) && fd_write_all(STDOUT_FILENO, buf_slice(&runs));
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    if (argc == 3 && strcmp(argv[1], "--document") == 0)
        return !print_document(argv[2]);
    if (argc == 2 && strcmp(argv[1], "--holding") == 0)
        return !print_holding();
    return !print_hits(strtoul(argv[1], NULL, 10), argv[2]);
}
