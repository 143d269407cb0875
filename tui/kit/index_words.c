#include "tui/kit/index_words.h"

#include <inttypes.h>
#include <string.h>

#include "tui/kit/escape.h"

static const char *with_commas(uint64_t number, struct arena *arena)
{
    if (number < 1000)
        return arena_printf(arena, "%" PRIu64, number);
    return arena_printf(arena, "%s,%03" PRIu64, with_commas(number / 1000, arena), number % 1000);
}

static uint64_t done_of(uint64_t total, uint64_t waiting)
{
    return waiting < total ? total - waiting : 0;
}

const char *index_words_progress(const Pb__IndexStatus *status, struct arena *arena)
{
    if (status->files_waiting > 0) {
        uint64_t done = done_of(status->files, status->files_waiting);
        return arena_printf(arena, "Reading your files: %s of %s", with_commas(done, arena),
                            with_commas(status->files, arena));
    }
    /* After a failure passages still wait, but nothing is working on them. */
    if (status->passages_waiting == 0 || status->passages == 0 || status->embedder_failure != NULL)
        return NULL;
    uint64_t done = done_of(status->passages, status->passages_waiting);
    return arena_printf(arena, "Learning what they mean: %" PRIu64 "%%",
                        done * 100 / status->passages);
}

const char *index_words_absent(const Pb__IndexStatus *status, struct arena *arena)
{
    if (status->n_absent == 0)
        return NULL;
    const char *first = escape_line(basename(status->absent[0]), arena);
    if (status->n_absent == 1)
        return arena_printf(arena, "%s is not connected. Its files are left out until it is back.",
                            first);
    const char *rest = escape_line(basename(status->absent[1]), arena);
    if (status->n_absent > 2)
        rest = arena_printf(arena, "%zu more folders", status->n_absent - 1);
    return arena_printf(
        arena, "%s and %s are not connected. Their files are left out until they are back.", first,
        rest);
}

const char *index_words_failure(const Pb__IndexStatus *status, struct arena *arena)
{
    if (status->embedder_failure == NULL)
        return NULL;
    return arena_printf(arena, "Search by meaning is not working, so words are used. %s",
                        escape_line(status->embedder_failure->message, arena));
}

const char *index_words_no_embedder(const Pb__IndexStatus *status)
{
    if (status->files == 0 || status->by_meaning || status->embedder_failure != NULL)
        return NULL;
    return "Search is by words only, not by meaning.";
}
