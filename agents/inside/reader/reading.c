#include "agents/inside/reader/reading.h"

#include <sys/stat.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/quick.h"
#include "schemas/codec.h"

static const char *or_empty(const char *hint)
{
    return hint != NULL ? hint : "";
}

static Pb__Reading *ask_reader(int fd, struct reading_hints hints, struct arena *arena)
{
    const char *ocr_option = hints.no_ocr ? "--no-ocr" : NULL;
    const char *argv[] = {
        reader_path("reader", arena),
        "--name",
        or_empty(hints.name),
        "--type",
        or_empty(hints.type),
        "--url",
        or_empty(hints.url),
        "--period",
        or_empty(hints.period),
        ocr_option,
        NULL,
    };
    struct child child = { argv, fd, READING_PACKED_MAX, READING_SECONDS };
    struct buf output = { 0 };
    struct error err;
    int status = child_run(&child, &output, NULL);
    Pb__Reading *reading = NULL;
    if (status == 0 && output.len > 0)
        reading = codec_decode(&pb__reading__descriptor, buf_slice(&output), arena, &err);
    buf_free(&output);
    if (reading != NULL)
        return reading;
    if (status == CHILD_TOO_SLOW)
        return reading_unread(PB__READING__PROBLEM__TOO_LARGE, READER_TOO_SLOW, arena);
    if (status == CHILD_NOT_STARTED)
        return reading_unread(PB__READING__PROBLEM__DAMAGED, READER_NOT_STARTED, arena);
    return reading_unread(PB__READING__PROBLEM__DAMAGED, READER_STOPPED, arena);
}

Pb__Reading *reading_of_file(int fd, struct reading_hints hints, struct arena *arena)
{
    struct file_part whole = { .fd = fd };
    struct stat about;
    if (fstat(fd, &about) == 0)
        whole.length = about.st_size;
    Pb__Reading *reading = quick_reading(whole, hints, arena);
    if (reading != NULL)
        return reading;
    return ask_reader(fd, hints, arena);
}

Pb__Reading *reading_of_bytes(struct slice bytes, struct reading_hints hints, struct arena *arena)
{
    int fd = child_input(bytes);
    Pb__Reading *reading = reading_of_file(fd, hints, arena);
    close(fd);
    return reading;
}
