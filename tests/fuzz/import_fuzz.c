/* The whole importer, from the archive on. Whatever it reads, it sends only what the strict codec
 * accepts, and then says how it ended. */
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

#include "agents/inside/importer/importer.h"
#include "base/files.h"
#include "ipc/channel.h"

int importer_main(void);

static size_t ends;

/* Stands in for the door. */
bool channel_send(int fd, const void *message, struct error *err)
{
    (void)fd;
    struct arena arena = { 0 };
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    const Pb__ImportStep *step =
        codec_decode(&pb__import_step__descriptor, buf_slice(&bytes), &arena, err);
    assert(step != NULL && ends == 0);
    ends += step->body_case == PB__IMPORT_STEP__BODY_END;
    if (step->body_case == PB__IMPORT_STEP__BODY_CONVERSATION) {
        const Pb__Imported *talk = step->conversation;
        assert(talk->n_messages > 0 && talk->created >= 0 && strchr(talk->title, '\n') == NULL);
        for (size_t i = 0; i < talk->n_messages; i++) {
            size_t len = strlen(talk->messages[i]->text);
            assert(len > 0 && len <= MESSAGE_MAX && talk->messages[i]->side == PB__SIDE__NO_SIDE);
        }
    }
    buf_free(&bytes);
    arena_free(&arena);
    return true;
}

static void fuzz_one(struct slice input, struct arena *arena)
{
    (void)arena;
    int file = memfd_create("export", 0);
    assert(file > STDIN_FILENO && fd_write_all(file, input) && lseek(file, 0, SEEK_SET) == 0);
    assert(dup2(file, STDIN_FILENO) == STDIN_FILENO && close(file) == 0);
    ends = 0;
    assert(importer_main() == 0 && ends == 1);
}
