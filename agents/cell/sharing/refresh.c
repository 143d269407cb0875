/* airlock-index SECONDS [report]
 *
 * Brings the index up to date, and tells its caller on descriptor 3 (see schemas/files_client.h).
 * Locks do not work in cells, so indexers take turns here. No cell starts if nothing has changed.
 */
#include <fcntl.h>
#include <poll.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "agents/cell/sharing/report.h"
#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "schemas/channel.h"
#include "schemas/files_client.h"

enum { CALLER_FD = 3, WIND_UP_MS = 600000 };

struct refresh {
    struct arena arena;
    struct survey survey;
    struct buf manifest;
    int seconds;
    int lock;  /* held by whoever updates the index */
    int hurry; /* shared by those who have a time limit */
    bool gave_way;
    Pb__IndexResult *result;
};

/* For each file: its version, where its name starts, its path and a NUL. */
static void write_manifest(struct refresh *job)
{
    for (size_t i = 0; i < job->survey.count; i++) {
        const struct entry *file = job->survey.entries[i];
        if (!entry_is_shared_file(file))
            continue;
        struct manifest_record record = { file->size, file->changed, file->root_len };
        buf_append(&job->manifest, (struct slice){ (const char *)&record, sizeof record });
        buf_puts(&job->manifest, file->path);
        buf_putc(&job->manifest, '\0');
    }
}

/* Covers the files, the index itself, and the programs that read them. */
static ProtobufCBinaryData fingerprint(struct refresh *job)
{
    const char *others[] = { path_in(PLACE_STATE, "index/index.db"), path_in(PLACE_STATE, "index"),
                             path_in(PLACE_LIBEXEC, "cell/indexer"), "/usr/bin" };
    struct timespec changed[COUNT(others)] = { 0 };
    struct stat info;
    for (size_t i = 0; i < COUNT(others); i++)
        if (lstat(others[i], &info) == 0)
            changed[i] = info.st_ctim;
    uint8_t *hash = arena_alloc(&job->arena, crypto_generichash_BYTES);
    crypto_generichash(hash, crypto_generichash_BYTES, (const uint8_t *)buf_text(&job->manifest),
                       job->manifest.len, (const uint8_t *)changed, sizeof changed);
    return bytes_of(hash, crypto_generichash_BYTES);
}

static bool has_work_left(const struct refresh *job)
{
    struct slice states = slice_of_bytes(job->result->states);
    return memchr(states.ptr, FILE_PENDING, states.len) != NULL ||
           (job->seconds == 0 && memchr(states.ptr, FILE_SLOW, states.len) != NULL);
}

static bool is_current(struct refresh *job)
{
    struct buf bytes = { 0 };
    struct error err;
    job->result =
        file_read(path_in(PLACE_STATE, "index.stamp"), WIRE_MAX, &bytes, &err)
            ? codec_decode(&pb__index_result__descriptor, buf_slice(&bytes), &job->arena, &err)
            : NULL;
    buf_free(&bytes);
    return job->result != NULL && !has_work_left(job) &&
           slice_equal(slice_of_bytes(job->result->fingerprint), slice_of_bytes(fingerprint(job)));
}

static bool stamp(struct refresh *job, struct error *err)
{
    struct buf bytes = { 0 };
    job->result->fingerprint = fingerprint(job);
    codec_encode(job->result, &bytes);
    bool ok = file_replace(path_in(PLACE_STATE, "index.stamp"), buf_slice(&bytes), err);
    buf_free(&bytes);
    return ok;
}

static bool must_give_way(const struct refresh *job)
{
    return job->seconds == 0 &&
           (flock(job->hurry, LOCK_EX | LOCK_NB) != 0 || flock(job->hurry, LOCK_UN) != 0);
}

static bool take_event(struct refresh *job, int door, struct error *err)
{
    struct arena arena = { 0 };
    const Pb__IndexEvent *untrusted =
        channel_receive(door, &pb__index_event__descriptor, WIRE_MAX, &arena, err);
    bool ok = untrusted != NULL;
    if (ok && untrusted->body_case == PB__INDEX_EVENT__BODY_PROGRESS) {
        untrusted->progress->state = PB__PROGRESS__STATE__INDEXING_FILES;
        ok = channel_send(CALLER_FD, untrusted, err);
    } else if (ok && untrusted->body_case == PB__INDEX_EVENT__BODY_RESULT) {
        job->result = codec_copy(untrusted->result, &job->arena);
    } else if (ok) {
        bool says_why = untrusted->body_case == PB__INDEX_EVENT__BODY_FAILURE;
        ok = fail_with(err, ERR_STORE,
                       "The index of your files could not be written. Free some disk space and "
                       "try again.",
                       "%s", says_why ? untrusted->failure->detail : "");
    }
    arena_free(&arena);
    return ok;
}

/* Closing our half of the door asks the indexer to publish what it has, and end. */
static bool attend(struct refresh *job, int door, struct error *err)
{
    int64_t stop_at = job->seconds > 0 ? clock_ms() + job->seconds * 1000L : INT64_MAX;
    while (job->result == NULL) {
        if (stop_at == INT64_MAX && (job->gave_way = must_give_way(job)))
            stop_at = clock_ms();
        if (clock_ms() >= stop_at)
            shutdown(door, SHUT_WR);
        if (clock_ms() - WIND_UP_MS > stop_at)
            return fail(err, ERR_LIMIT, "Indexing took too long. Run: airlock files");
        if (poll(&(struct pollfd){ door, POLLIN, 0 }, 1, 100) > 0 && !take_event(job, door, err))
            return false;
    }
    return true;
}

static bool run_indexer(struct refresh *job, struct error *err)
{
    int door[2];
    if (!channel_pair(door, err))
        return false;
    pid_t pid = 0;
    const char *argv[] = { "/airlock/indexer", job->seconds > 0 ? "quick" : "all", NULL };
    /* The cell's output is the lock, so that it stays held until a killed indexer is truly gone. */
    struct cell cell = { "indexer", NULL, argv, -1, job->lock, -1, door[1] };
    bool ok =
        fd_from_bytes(&cell.in, buf_slice(&job->manifest), err) && cell_start(&cell, &pid, err);
    fd_close(&cell.in);
    close(door[1]);
    job->result = NULL;
    ok = ok && attend(job, door[0], err);
    close(door[0]);
    process_end(&pid);
    return ok && stamp(job, err);
}

static bool take_lock(int *fd, const char *name, int kind, struct error *err)
{
    const char *path = path_in(PLACE_STATE, name);
    fd_close(fd);
    *fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    return (*fd >= 0 && flock(*fd, kind) == 0) ||
           fail_errno(err, ERR_STORE, "The index could not be locked. Check this path.", path);
}

/* One with no time limit stands back for one that has, so a turn never waits for a long run. */
static bool refresh_once(struct refresh *job, const struct settings *settings, struct error *err)
{
    job->gave_way = false;
    buf_truncate(&job->manifest, 0);
    fd_close(&job->lock);
    if (!take_lock(&job->hurry, "index.hurry", job->seconds > 0 ? LOCK_SH : LOCK_EX, err))
        return false;
    if (job->seconds == 0)
        flock(job->hurry, LOCK_UN);
    if (!take_lock(&job->lock, "index.lock", LOCK_EX, err) ||
        !survey_take(&job->survey, settings, &job->arena, err))
        return false;
    write_manifest(job);
    return is_current(job) || run_indexer(job, err);
}

static bool refresh(struct refresh *job, struct error *err)
{
    if (sodium_init() < 0)
        return fail(err, ERR_FAILED, "libsodium could not start. Install it again.");
    struct settings settings;
    do {
        arena_free(&job->arena);
        if (!folder_make(path_in(PLACE_STATE, ""), err) ||
            !settings_load(&settings, &job->arena, err) || !refresh_once(job, &settings, err))
            return false;
    } while (job->gave_way && has_work_left(job));
    fd_close(&job->lock);
    return true;
}

int main(int argc, char **argv)
{
    static struct refresh job = { .lock = -1, .hurry = -1 };
    struct error err;
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    Pb__FilesReport report = PB__FILES_REPORT__INIT;
    Pb__Failure failure;
    job.seconds = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (process_init(&err) && refresh(&job, &err)) {
        if (argc > 2)
            report_fill(&report, &job.survey, slice_of_bytes(job.result->states), &job.arena);
        event.body_case = PB__INDEX_EVENT__BODY_REPORT;
        event.report = &report;
    } else {
        failure = failure_from(&err);
        event.body_case = PB__INDEX_EVENT__BODY_FAILURE;
        event.failure = &failure;
    }
    return channel_send(CALLER_FD, &event, &err) ? 0 : error_report(&err);
}
