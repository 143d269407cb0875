/* indexer quick|all
 *
 * Makes the index match the manifest on its standard input, and reports through its door. When the
 * other side of the door closes, it publishes what it has. A child reads the files, so that a slow
 * one can be left at once. */
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/writer.h"
#include "agents/inside/reader/kind.h"
#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/process.h"
#include "schemas/channel.h"
#include "schemas/files_client.h"

enum { PROGRESS_MS = 200, SAVE_MS = 2000, SLOW_MS = 5000 };

/* What takes longest is read last: OCR, then large files and PDF, then the rest. */
enum cost { COST_LOW, COST_MIDDLE, COST_HIGH };

struct job {
    struct database index;
    struct file_set queue;
    size_t done;
    pid_t reader;
    int from_reader;
    int64_t progress_at, save_at;
};

static enum cost cost_of(const struct indexed_file *file)
{
    enum kind kind = kind_claimed((struct reading_hints){ .name = file->path });
    if (file->state == FILE_SLOW || kind == KIND_IMAGE)
        return COST_HIGH;
    return file->size > (int64_t)MIB || kind == KIND_PDF ? COST_MIDDLE : COST_LOW;
}

static struct file_set make_queue(struct file_set all, bool quick, struct arena *arena)
{
    struct file_set queue = { 0 };
    for (enum cost cost = COST_LOW; cost <= COST_HIGH; cost++) {
        for (size_t i = 0; i < all.count; i++) {
            int state = all.files[i]->state;
            if ((state == FILE_PENDING || (state == FILE_SLOW && !quick)) &&
                cost_of(all.files[i]) == cost)
                ARENA_PUSH(arena, queue.files, queue.count, all.files[i]);
        }
    }
    return queue;
}

/* A Reading that is empty stands for a file that could not be opened. */
static _Noreturn void read_ahead(const struct job *job, int to_parent)
{
    struct error err;
    bool ok = true;
    for (size_t i = job->done; ok && i < job->queue.count; i++) {
        struct arena arena = { 0 };
        struct reading_hints hints = { .name = job->queue.files[i]->path };
        int fd = open(hints.name, O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC);
        ok = channel_send(to_parent,
                          fd < 0 ? codec_new(&pb__reading__descriptor, &arena)
                                 : reading_of_file(fd, hints, &arena),
                          &err);
        fd_close(&fd);
        arena_free(&arena);
    }
    _exit(0);
}

static bool start_reader(struct job *job)
{
    int ends[2];
    struct error err;
    if (!channel_pair(ends, &err))
        return false;
    if ((job->reader = fork()) == 0)
        read_ahead(job, ends[1]);
    close(ends[1]);
    job->from_reader = ends[0];
    return job->reader > 0;
}

static void stop_reader(struct job *job)
{
    process_end(&job->reader);
    fd_close(&job->from_reader);
}

static void store_next(struct job *job, struct indexed_file *file)
{
    struct arena arena = { 0 };
    struct error err;
    Pb__Reading *reading =
        channel_receive(job->from_reader, &pb__reading__descriptor, WIRE_MAX, &arena, &err);
    if (reading == NULL) {
        stop_reader(job);
        reading = codec_new(&pb__reading__descriptor, &arena);
        reading->problem = PB__READING__PROBLEM__DAMAGED;
    }
    file->state = (int)reading->problem;
    const char *text = file->state ? reading_explain(reading, &arena) : reading->text;
    if (text[0] == '\0') {
        file->state = FILE_NOT_OPENED;
        text = "It could not be opened. Check its permissions.";
    }
    writer_store(&job->index, file, text);
    arena_free(&arena);
}

static bool tell(Pb__IndexEvent *event)
{
    struct error err;
    return channel_send(CELL_DOOR_FD, event, &err);
}

static void keep_up(struct job *job)
{
    int64_t now = clock_ms();
    if (now >= job->save_at) {
        writer_save(&job->index);
        job->save_at = clock_ms() + SAVE_MS;
    }
    if (now < job->progress_at)
        return;
    job->progress_at = now + PROGRESS_MS;
    Pb__Progress progress = PB__PROGRESS__INIT;
    progress.done = job->done;
    progress.total = job->queue.count;
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    SET_BODY(event, PB__INDEX_EVENT__BODY_PROGRESS, progress, &progress);
    tell(&event);
}

/* False if it is time to stop. */
static bool await_next(struct job *job, struct indexed_file *file)
{
    struct pollfd fds[] = { { CELL_DOOR_FD, POLLIN, 0 }, { job->from_reader, POLLIN, 0 } };
    int64_t slow_at = clock_ms() + SLOW_MS;
    do
        keep_up(job);
    while (poll(fds, COUNT(fds), SAVE_MS) <= 0);
    if (fds[0].revents != 0 && clock_ms() > slow_at) {
        file->state = FILE_SLOW;
        writer_store(&job->index, file, "");
    }
    return fds[0].revents == 0;
}

static int update(struct slice manifest, bool quick, struct buf *states, struct arena *arena)
{
    struct job job = { .from_reader = -1, .save_at = clock_ms() + SAVE_MS };
    struct file_set all = writer_begin(&job.index, manifest, arena);
    job.queue = make_queue(all, quick, arena);
    for (; job.index.status == SQLITE_OK && job.done < job.queue.count; job.done++) {
        if (job.reader == 0 && !start_reader(&job))
            job.index.status = SQLITE_NOMEM;
        else if (await_next(&job, job.queue.files[job.done]))
            store_next(&job, job.queue.files[job.done]);
        else
            break;
    }
    stop_reader(&job);
    writer_publish(&job.index);
    buf_truncate(states, 0);
    for (size_t i = 0; i < all.count; i++)
        buf_putc(states, (char)all.files[i]->state);
    return job.index.status;
}

int main(int argc, char **argv)
{
    static struct arena arena;
    static struct buf manifest, states;
    struct error err;
    if (!fd_read_all(STDIN_FILENO, 1024 * MIB, &manifest, &err))
        return error_report(&err);
    bool quick = argc > 1 && strcmp(argv[1], "quick") == 0;
    int status = update(buf_slice(&manifest), quick, &states, &arena);
    if (status != SQLITE_OK && status != SQLITE_FULL && status != SQLITE_IOERR &&
        status != SQLITE_NOMEM) {
        writer_discard();
        status = update(buf_slice(&manifest), quick, &states, &arena);
    }
    Pb__IndexEvent event = PB__INDEX_EVENT__INIT;
    Pb__IndexResult result = PB__INDEX_RESULT__INIT;
    Pb__Failure failure = PB__FAILURE__INIT;
    if (status == SQLITE_OK) {
        result.states = bytes_of(states.ptr, states.len);
        SET_BODY(event, PB__INDEX_EVENT__BODY_RESULT, result, &result);
    } else {
        failure.detail = sqlite3_errstr(status);
        SET_BODY(event, PB__INDEX_EVENT__BODY_FAILURE, failure, &failure);
    }
    return !tell(&event);
}
