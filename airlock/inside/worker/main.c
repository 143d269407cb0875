/* worker [TABLES [INDEX [NEVER-SEND]]]: reads one Work, and prints one Worked or one Failure. The
 * folders are where a cell has them, unless they are given. */
#include <unistd.h>

#include "airlock/inside/normalize/normalize.h"
#include "airlock/inside/scan/scan.h"
#include "airlock/inside/worker/picks.h"
#include "airlock/release.h"
#include "base/files.h"

enum { DRAFT_FILES_MS = 10000, TYPED_FILES_MS = 500 };

struct job {
    const char *tables, *index, *never_send;
    const Pb__Work *work;
    Pb__Worked worked;
    struct meter meter;
    struct arena arena;
};

static bool make_normal(struct job *job, struct error *err)
{
    struct normalized normal;
    if (!normalize(slice_of(job->work->text), job->tables, &job->arena, &normal, err))
        return false;
    job->worked.text = normal.text;
    job->worked.removed = normal.removed;
    job->worked.n_removed = normal.removed_count;
    job->worked.bits = meter_bits(meter_prose(&job->meter, slice_of(normal.text)));
    return true;
}

static void set_by_person(Pb__Draft *draft, bool by_person)
{
    for (size_t i = 0; i < draft->n_details; i++)
        draft->details[i]->by_person = by_person;
}

static bool make_brief(struct job *job, struct error *err)
{
    const Pb__Work *work = job->work;
    struct picks picks = { &job->meter, job->tables, &job->arena, &job->worked };
    if (*work->text != '\0')
        picks_from_answer(&picks, work->text);
    else if (!picks_from_person(&picks, work->details, work->n_details, err))
        return false;
    Pb__Draft draft = PB__DRAFT__INIT;
    draft.request = work->request;
    draft.details = job->worked.details;
    draft.n_details = job->worked.n_details;
    /* Only the router knows who wrote which. A person may add more of a kind than the assistant. */
    set_by_person(&draft, *work->text == '\0');
    if (!release_prepare_with(&job->meter, &draft, &job->arena, err))
        return false;
    set_by_person(&draft, false);
    job->worked.text = draft.text;
    job->worked.bits = draft.bits;
    return true;
}

static bool scan_text(struct job *job, const char *text, struct error *err)
{
    const Pb__Work *work = job->work;
    bool typed = work->kind == PB__WORK__KIND__CHECK_TYPED;
    uint32_t usual_ms = typed ? TYPED_FILES_MS : DRAFT_FILES_MS;
    struct scan scan = {
        .text = slice_of(text),
        .typed = typed,
        .local_texts = work->local_texts,
        .local_count = work->n_local_texts,
        .index = job->index,
        .never_send = job->never_send,
        .files_ms = work->files_ms > 0 ? work->files_ms : usual_ms,
        .meter = &job->meter,
        .arena = &job->arena,
        .out = &job->worked,
    };
    return scan_run(&scan, err);
}

static bool do_work(struct job *job, struct error *err)
{
    switch (job->work->kind) {
    case PB__WORK__KIND__NORMALIZE:
        return make_normal(job, err);
    case PB__WORK__KIND__MAKE_PROSE:
        return make_normal(job, err) && scan_text(job, job->worked.text, err);
    case PB__WORK__KIND__MAKE_BRIEF:
        return make_brief(job, err) && scan_text(job, job->worked.text, err);
    default:
        return scan_text(job, job->work->text, err);
    }
}

static bool read_work(struct job *job, struct error *err)
{
    struct buf input = { 0 };
    if (fd_read_all(STDIN_FILENO, WIRE_MAX, &input, err))
        job->work = codec_decode(&pb__work__descriptor, buf_slice(&input), &job->arena, err);
    buf_free(&input);
    return job->work != NULL;
}

int main(int argc, char **argv)
{
    struct job job = {
        .tables = argc > 1 ? argv[1] : "/airlock-tables",
        .index = argc > 2 ? argv[2] : "/index",
        .never_send = argc > 3 ? argv[3] : "/never-send",
        .worked = PB__WORKED__INIT,
    };
    struct error err;
    struct buf output = { 0 };
    bool ok =
        read_work(&job, &err) && meter_open(&job.meter, job.tables, &err) && do_work(&job, &err);
    if (ok) {
        codec_encode(&job.worked, &output);
    } else {
        Pb__Failure failure = failure_from(&err);
        codec_encode(&failure, &output);
    }
    bool written = fd_write_all(STDOUT_FILENO, buf_slice(&output));
    buf_free(&output);
    arena_free(&job.arena);
    return ok ? !written : error_exit_status(err.code);
}
