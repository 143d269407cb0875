/* The worker reads one Work and prints one message: a Worked if it exits with 0, else a Failure. */
#include "ipc/worker_call.h"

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

static const char *const worker_command[] = { "/airlock/worker", NULL };
static const char *const scanner_command[] = { "/airlock/scanner", NULL };

/* Uses the cell that was built ahead, if one is given, and else builds one. */
static Pb__Worked *call(struct cell_ahead *ahead, const char *profile, const Pb__Work *work,
                        struct arena *arena, struct error *err)
{
    struct buf input = { 0 };
    codec_encode(work, &input);
    struct cell_filter filter = { .profile = profile,
                                  .argv = worker_command,
                                  .input = buf_slice(&input),
                                  .output_max = 16 * MIB,
                                  .seconds = WORKER_SECONDS };
    if (work->kind == PB__WORK__KIND__CHECK_TYPED)
        filter.argv = scanner_command;

    struct buf untrusted_output = { 0 };
    int status;
    bool has_ended;
    if (ahead != NULL)
        has_ended = cell_filter_ahead(ahead, &filter, &untrusted_output, &status, err);
    else
        has_ended = cell_filter(&filter, &untrusted_output, &status, err);

    Pb__Worked *worked = NULL;
    if (has_ended && status == 0)
        worked = codec_decode(&pb__worked__descriptor, buf_slice(&untrusted_output), arena, err);
    else if (has_ended)
        explain_failure(buf_slice(&untrusted_output), arena, err);
    buf_free(&input);
    buf_free(&untrusted_output);
    return worked;
}

Pb__Worked *worker_call(const char *profile, const Pb__Work *work, struct arena *arena,
                        struct error *err)
{
    return call(NULL, profile, work, arena, err);
}

void scanner_build_ahead(struct cell_ahead *cell)
{
    struct cell_filter filter = { .profile = "scanner", .argv = scanner_command };
    struct error later; /* scanner_call() tries again, and reports it */
    if (!cell_build_ahead(&filter, cell, &later))
        cell->pid = 0;
}

Pb__Worked *scanner_call(struct cell_ahead *cell, const Pb__Work *work, struct arena *arena,
                         struct error *err)
{
    if (cell->pid > 0) {
        Pb__Worked *worked = call(cell, NULL, work, arena, err);
        if (worked != NULL || err->code == ERR_LIMIT)
            return worked;
    }
    return worker_call("worker", work, arena, err);
}
