#include "agents/inside/reader/serve.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "base/files.h"
#include "base/handing.h"
#include "ipc/channel.h"

#define REQUEST_MAX (64 * KIB)

/* The kernel counts CPU time from the start of the process, so the limit moves on for each file. */
static void renew_cpu_limit(void)
{
    struct rusage used;
    struct rlimit limit;
    if (getrusage(RUSAGE_SELF, &used) != 0 || getrlimit(RLIMIT_CPU, &limit) != 0)
        return;
    limit.rlim_cur = (rlim_t)(used.ru_utime.tv_sec + used.ru_stime.tv_sec + READING_SECONDS + 10);
    setrlimit(RLIMIT_CPU, &limit);
}

/* Children inherit these. A limit that the cell has set lower already stays as it is. */
void limits_renew(void)
{
    renew_cpu_limit();
    child_forget_waits();
    setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
#ifndef AIRLOCK_SANITIZE /* ASan reserves terabytes */
    setrlimit(RLIMIT_DATA, &(struct rlimit){ 1536 * MIB, 1536 * MIB });
#endif
    setenv("OMP_THREAD_LIMIT", "1", 1); /* tesseract's threads spin, and only slow it down */
}

Pb__Reading result_as_reading(const struct result *result, bool ok)
{
    Pb__Reading reading = PB__READING__INIT;
    if (!ok) {
        reading.problem = result->problem;
        reading.detail = result->detail;
    }
    if (ok || result->problem == PB__READING__PROBLEM__NOT_READ_YET) {
        reading.text = buf_text(&result->text);
        reading.shape = result->shape;
    }
    if (reading.shape == PB__READING__SHAPE__MAIL) {
        reading.date = result->date;
        reading.sender = result->sender;
        reading.subject = result->subject;
    }
    return reading;
}

/* For a drive that cannot map its files. */
static bool read_copy(struct file_part part, struct source *source, struct result *result)
{
    size_t len = (size_t)part.length;
    char *copy = xreallocarray(NULL, len, 1);
    bool ok;
    if (pread(part.fd, copy, len, part.offset) == part.length) {
        source->bytes = (struct slice){ copy, len };
        ok = read_file(source, result);
    } else {
        ok = give_up(result, DAMAGED, "the disk did not give its bytes");
    }
    free(copy);
    return ok;
}

static bool read_part(struct file_part part, struct source *source, struct result *result)
{
    if ((size_t)part.length > READING_INPUT_MAX)
        return give_up(result, TOO_LARGE, READING_INPUT_LIMIT);
    int64_t lead = part.offset % sysconf(_SC_PAGESIZE); /* a mapping starts at a page */
    size_t mapped_len = (size_t)(lead + part.length);
    char *mapped = mmap(NULL, mapped_len, PROT_READ, MAP_PRIVATE, part.fd, part.offset - lead);
    if (mapped == MAP_FAILED)
        return read_copy(part, source, result);
    source->bytes = (struct slice){ mapped + lead, (size_t)part.length };
    bool ok = read_file(source, result);
    munmap(mapped, mapped_len);
    return ok;
}

static bool answer(int channel, const Pb__ReadRequest *request)
{
    struct file_part part = { -1, request->offset, request->length };
    if (!hand_take(channel, &part.fd))
        return false;
    struct source source = {
        .hints = { .name = request->name, .type = request->type, .no_ocr = request->no_ocr },
    };
    source.hints.passwords = request->passwords;
    if (request->url[0] != '\0')
        source.hints.url = request->url;
    limits_renew();
    struct result result = { .detail = "" };
    bool ok = read_part(part, &source, &result);
    fd_close(&part.fd);
    Pb__Reading reading = result_as_reading(&result, ok);
    struct error err;
    bool sent = channel_send(channel, &reading, &err);
    buf_free(&result.text);
    return sent;
}

int serve(int channel)
{
    for (;;) {
        struct arena arena = { 0 };
        struct error err;
        Pb__ReadRequest *request =
            channel_receive(channel, &pb__read_request__descriptor, REQUEST_MAX, &arena, &err);
        bool answered = request != NULL && answer(channel, request);
        arena_free(&arena);
        if (!answered)
            return 0;
    }
}
