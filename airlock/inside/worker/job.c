#include "airlock/inside/worker/job.h"

#include <stdlib.h>
#include <unistd.h>

#include "airlock/inside/scan/scan.h"
#include "base/files.h"
#include "ipc/attached.h"

/* These are for an index that must come from a slow disk. To wait is better than to give up. */
enum { DRAFT_FILES_MS = 30000, TYPED_FILES_MS = 10000 };

bool job_scan(struct job *job, const char *text, struct error *err)
{
    const Pb__Work *work = job->work;
    bool typed = work->kind == PB__WORK__KIND__CHECK_TYPED;
    uint32_t usual_ms = typed ? TYPED_FILES_MS : DRAFT_FILES_MS;
    struct word_table lexicon;
    if (!word_table_open(&lexicon, job->tables, "lexicon", err))
        return false;
    struct scan scan = {
        .text = slice_of(text),
        .typed = typed,
        .local_texts = work->local_texts,
        .local_count = work->n_local_texts,
        .index = job->index,
        .never_send = job->never_send,
        .attached = ATTACHED_IN_CELL,
        .files_ms = work->files_ms > 0 ? work->files_ms : usual_ms,
        .meter = &job->meter,
        .lexicon = &lexicon,
        .arena = &job->arena,
        .out = &job->worked,
    };
    bool ok = scan_run(&scan, err);
    word_table_close(&lexicon);
    return ok;
}

static bool read_work(struct job *job, struct error *err)
{
    struct buf input = { 0 };
    if (fd_read_all(STDIN_FILENO, WIRE_MAX, &input, err))
        job->work = codec_decode(&pb__work__descriptor, buf_slice(&input), &job->arena, err);
    buf_free(&input);
    return job->work != NULL;
}

/* In a cell the folders have fixed places. Outside one, the arguments name them. */
static const char *argument_or(int argc, char **argv, int place, const char *in_cell)
{
    if (place < argc)
        return argv[place];
    return in_cell;
}

int job_main(int argc, char **argv, bool (*do_work)(struct job *job, struct error *err))
{
    struct job job = {
        .tables = argument_or(argc, argv, 1, "/airlock-tables"),
        .index = argument_or(argc, argv, 2, "/index"),
        .never_send = argument_or(argc, argv, 3, "/never-send"),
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
    if (!ok)
        return error_exit_status(err.code);
    return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
