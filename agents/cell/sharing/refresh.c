/* airlock-index SECONDS [report] | background
 *
 * Brings the index up to date, and tells its caller on descriptor 3 (see ipc/files_client.h).
 * In the background it has no caller, and its exit status says whether all went well. Locks do not
 * work in cells, so indexers take turns here. No cell starts if there is nothing to do. */
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "agents/cell/sharing/cleared.h"
#include "agents/cell/sharing/report.h"
#include "agents/cell/sharing/round.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/stage_settings.h"
#include "ipc/channel.h"
#include "ipc/index_claims.h"
#include "ipc/index_status.h"

enum { CALLER_FD = 3, SECONDS_PER_DAY = 86400, PAUSE_POLL_MS = 50, QUIET_MS = 1500 };

/* Each gives way to those before it. */
enum mode {
    FOR_AN_ANSWER, /* new text files, for a few seconds */
    FOR_A_COMMAND, /* all files */
    IN_THE_BACKGROUND,
};

struct refresh {
    enum mode mode;
    int seconds;
    bool wants_report;
    int lock, claims;
    struct indexer indexer;

    /* Of one round. */
    struct arena arena;
    struct survey survey;
    struct manifest manifest;
    int64_t stop_at;
    bool gave_way;
    Pb__IndexResult *result;
};

static bool is_in_the_way(const struct refresh *job)
{
    if (job->mode == FOR_AN_ANSWER)
        return false;
    if (job->mode == IN_THE_BACKGROUND && index_claimed(job->claims, CLAIM_MACHINE))
        return true;
    return index_claimed(job->claims, CLAIM_UPDATE);
}

static bool must_stop(void *context)
{
    struct refresh *job = context;
    if (job->mode == FOR_AN_ANSWER)
        return clock_ms() >= job->stop_at;
    job->gave_way = is_in_the_way(job);
    return job->gave_way;
}

/* Turns come in runs, so the background waits until there has been none for a moment. */
static void stand_back(const struct refresh *job)
{
    int quiet_ms = job->mode == IN_THE_BACKGROUND ? QUIET_MS : 0;
    int64_t free_at = clock_ms() + quiet_ms;
    do {
        clock_sleep(PAUSE_POLL_MS);
        if (is_in_the_way(job))
            free_at = clock_ms() + PAUSE_POLL_MS + quiet_ms;
    } while (clock_ms() < free_at);
}

static bool tell_progress(const Pb__IndexStatus *status, struct error *err)
{
    Pb__Progress progress = PB__PROGRESS__INIT;
    progress.state = PB__PROGRESS__STATE__INDEXING_FILES;
    progress.total = status->files;
    progress.done = status->files - status->files_waiting;
    if (status->files_waiting == 0) {
        progress.state = PB__PROGRESS__STATE__EMBEDDING_FILES;
        progress.total = status->passages;
        progress.done = status->passages - status->passages_waiting;
    }
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    SET_BODY(event, PB__INDEX_EVENT__BODY_PROGRESS, progress, &progress);
    return channel_send(CALLER_FD, &event, err);
}

static bool embeds(const struct refresh *job)
{
    return job->mode == IN_THE_BACKGROUND || (job->mode == FOR_A_COMMAND && job->wants_report);
}

static bool show_status(void *context, Pb__IndexStatus *untrusted_status, struct error *err)
{
    const struct refresh *job = context;
    if (job->mode != FOR_AN_ANSWER)
        index_status_write(untrusted_status);
    bool has_news = untrusted_status->files_waiting > 0;
    if (embeds(job) && untrusted_status->passages_waiting > 0)
        has_news = true;
    if (job->mode == IN_THE_BACKGROUND || !has_news)
        return true;
    return tell_progress(untrusted_status, err);
}

static bool has_work_left(const struct refresh *job, const Pb__IndexResult *last)
{
    struct slice states = slice_of_bytes(last->states);
    if (job->mode == FOR_AN_ANSWER)
        return states.len > 0 && memchr(states.ptr, FILE_PENDING, states.len) != NULL;
    return last->status->files_waiting > 0 || (embeds(job) && last->status->passages_waiting > 0);
}

/* A disk can spoil a file without a sign, so the background also checks it once a day. */
static bool must_verify(struct refresh *job, const Pb__IndexResult *last)
{
    if (!stamp_is_untouched(last, &job->arena))
        return true;
    return job->mode == IN_THE_BACKGROUND &&
           llabs(time(NULL) - last->verified_at) > SECONDS_PER_DAY;
}

static bool update(struct refresh *job, const struct settings *settings, struct error *err)
{
    Pb__IndexResult *last = stamp_read(&job->arena);
    const char *embedder = embedder_name(settings, &job->arena);
    bool verify = must_verify(job, last);
    bool fits = stamp_fits(last, &job->manifest, embedder, &job->arena);
    job->result = last;
    if (!verify && fits && !has_work_left(job, last)) {
        if (index_status(&job->arena)->files != last->status->files) /* it was lost */
            index_status_write(last->status);
        return true;
    }

    struct round round = { .order = PB__INDEX_ROUND__INIT,
                           .manifest = &job->manifest,
                           .settings = settings,
                           .lock = job->lock,
                           .must_stop = must_stop,
                           .show = show_status,
                           .context = job };
    round.order.quick = job->mode == FOR_AN_ANSWER;
    round.order.verify = verify;
    round.order.embedder = embedder;
    round.order.embed = embeds(job) && embedder[0] != '\0';
    job->stop_at = clock_ms() + job->seconds * 1000L;
    job->result = round_run(&job->indexer, &round, &job->arena, err);
    if (job->result == NULL)
        return false;
    job->result->verified_at = verify ? time(NULL) : last->verified_at;
    if (!round.order.embed && job->result->status->passages_waiting > 0)
        job->result->status->embedder_failure = last->status->embedder_failure;
    index_status_write(job->result->status);
    return stamp_write(job->result, &job->manifest, embedder, &job->arena, err);
}

static bool refresh_once(struct refresh *job, struct error *err)
{
    struct settings settings;
    job->gave_way = false;
    buf_free(&job->manifest.bytes);
    arena_free(&job->arena);
    if (flock(job->lock, LOCK_EX) != 0)
        return fail_errno(err, ERR_STORE, "The index could not be locked. Try again.", "flock");
    if (!settings_in_force(&settings, &job->arena, err))
        return false;
    if (!survey_take(&job->survey, &settings, &job->arena, err))
        return false;
    cleared_store(&job->survey);
    struct pdf_passwords passwords;
    if (!pdf_passwords_load(&passwords, &job->arena, err))
        return false;
    job->manifest = manifest_make(&job->survey, passwords, &job->arena);
    if (!update(job, &settings, err))
        return false; /* the indexer may still be writing, so the lock ends only with it */
    flock(job->lock, LOCK_UN);
    return true;
}

static bool prepare(struct refresh *job, struct error *err)
{
    const char *lock = path_in(PLACE_STATE, "index.lock");
    if (sodium_init() < 0)
        return fail(err, ERR_FAILED, "libsodium could not start. Install it again.");
    if (!folder_make(path_in(PLACE_STATE, ""), err) || !index_claims_open(&job->claims, err))
        return false;
    job->lock = open(lock, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (job->lock < 0)
        return fail_errno(err, ERR_STORE, "The index could not be locked. Check this path.", lock);
    index_claim(job->claims, CLAIM_UPDATE, job->mode == FOR_AN_ANSWER);
    index_claim(job->claims, CLAIM_MACHINE, job->mode == FOR_A_COMMAND);
    return true;
}

static bool refresh(struct refresh *job, struct error *err)
{
    if (!process_init(err) || !prepare(job, err))
        return false;
    do {
        if (job->gave_way || is_in_the_way(job))
            stand_back(job);
        if (!refresh_once(job, err))
            return false;
    } while (job->gave_way && has_work_left(job, job->result));
    return true;
}

/* The cells that we start inherit both. */
static void lower_priority(void)
{
    enum { NICEST = 19, IO_OF_PROCESS = 1, IO_BEST_EFFORT_LAST = 2 << 13 | 7 };
    setpriority(PRIO_PROCESS, 0, NICEST);
    syscall(SYS_ioprio_set, IO_OF_PROCESS, 0, IO_BEST_EFFORT_LAST);
}

static int run_in_the_background(struct refresh *job)
{
    struct error err;
    job->mode = IN_THE_BACKGROUND;
    lower_priority();
    if (!refresh(job, &err))
        return error_report(&err);
    return job->result->status->embedder_failure != NULL;
}

int main(int argc, char **argv)
{
    static struct refresh job;
    if (argc > 1 && strcmp(argv[1], "background") == 0)
        return run_in_the_background(&job);
    job.seconds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    job.mode = job.seconds > 0 ? FOR_AN_ANSWER : FOR_A_COMMAND;
    job.wants_report = argc > 2;

    struct error err;
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    Pb__FilesReport report = PB__FILES_REPORT__INIT;
    Pb__Failure failure;
    if (refresh(&job, &err)) {
        if (job.wants_report)
            report_fill(&report, &job.survey, slice_of_bytes(job.result->states), &job.arena);
        SET_BODY(event, PB__INDEX_EVENT__BODY_REPORT, report, &report);
    } else {
        failure = failure_from(&err);
        SET_BODY(event, PB__INDEX_EVENT__BODY_FAILURE, failure, &failure);
    }
    return channel_send(CALLER_FD, &event, &err) ? 0 : error_report(&err);
}
