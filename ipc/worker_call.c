#include "ipc/worker_call.h"

#include "base/cell.h"

enum { WORKER_SECONDS = 120 };

static bool worker_failed(struct slice untrusted_output, struct arena *arena, struct error *err)
{
    Pb__Failure *said = codec_decode(&pb__failure__descriptor, untrusted_output, arena, err);
    if (said != NULL && error_from_name(said->code) == ERR_USAGE)
        return fail_with(err, ERR_FAILED, "That detail could not be read, so nothing changed.",
                         "%s", said->detail);
    bool too_much = said != NULL && error_from_name(said->code) == ERR_LIMIT;
    return fail_with(err, too_much ? ERR_LIMIT : ERR_FAILED,
                     "The text could not be checked. Try a shorter or plainer text.", "%s",
                     said != NULL ? said->message : "");
}

Pb__Worked *worker_call(const char *profile, const Pb__Work *work, struct arena *arena,
                        struct error *err)
{
    struct buf input = { 0 }, untrusted_output = { 0 };
    codec_encode(work, &input);
    bool typed = work->kind == PB__WORK__KIND__CHECK_TYPED;
    struct cell_filter filter = {
        profile, (const char *[]){ typed ? "/airlock/scanner" : "/airlock/worker", NULL },
        buf_slice(&input), 16 * MIB, WORKER_SECONDS
    };
    int status;
    bool ok = cell_filter(&filter, &untrusted_output, &status, err) &&
              (status == 0 || worker_failed(buf_slice(&untrusted_output), arena, err));
    Pb__Worked *worked =
        ok ? codec_decode(&pb__worked__descriptor, buf_slice(&untrusted_output), arena, err) : NULL;
    buf_free(&input);
    buf_free(&untrusted_output);
    return worked;
}
