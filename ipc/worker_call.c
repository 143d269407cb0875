/* The worker reads one Work and prints one message: a Worked if it exits with 0, else a Failure. */
#include "ipc/worker_call.h"

#include "base/cell.h"

enum { WORKER_SECONDS = 120 };

/* The worker has read hostile text, so its words go into the detail and never into the message. */
static void explain_failure(struct slice untrusted_output, struct arena *arena, struct error *err)
{
    const char *unchecked = "The text could not be checked. Try a shorter or plainer text.";
    Pb__Failure *said = codec_decode(&pb__failure__descriptor, untrusted_output, arena, err);
    if (said == NULL)
        error_set(err, ERR_FAILED, unchecked, "");
    else if (error_from_name(said->code) == ERR_USAGE)
        error_set(err, ERR_FAILED, "That detail could not be read, so nothing changed.",
                  said->detail);
    else if (error_from_name(said->code) == ERR_LIMIT)
        error_set(err, ERR_LIMIT, unchecked, said->message);
    else
        error_set(err, ERR_FAILED, unchecked, said->message);
}

Pb__Worked *worker_call(const char *profile, const Pb__Work *work, struct arena *arena,
                        struct error *err)
{
    const char *argv[] = { "/airlock/worker", NULL };
    if (work->kind == PB__WORK__KIND__CHECK_TYPED)
        argv[0] = "/airlock/scanner";
    struct buf input = { 0 };
    codec_encode(work, &input);
    struct cell_filter filter = { .profile = profile,
                                  .argv = argv,
                                  .input = buf_slice(&input),
                                  .output_max = 16 * MIB,
                                  .seconds = WORKER_SECONDS };

    struct buf untrusted_output = { 0 };
    Pb__Worked *worked = NULL;
    int status;
    if (cell_filter(&filter, &untrusted_output, &status, err)) {
        if (status == 0)
            worked =
                codec_decode(&pb__worked__descriptor, buf_slice(&untrusted_output), arena, err);
        else
            explain_failure(buf_slice(&untrusted_output), arena, err);
    }
    buf_free(&input);
    buf_free(&untrusted_output);
    return worked;
}
