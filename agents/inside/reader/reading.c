#include "agents/inside/reader/reading.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/quick.h"
#include "schemas/codec.h"

static const struct {
    const char *cause, *cure;
} explanations[] = {
    [PB__READING__PROBLEM__NO_PROBLEM] = { "It was read", "" },
    [PB__READING__PROBLEM__NEEDS_A_PASSWORD] = { "It is locked with a password",
                                                 " Save a copy without the password." },
    [PB__READING__PROBLEM__DAMAGED] = { "It is damaged",
                                        " Save it again, or get a fresh copy of it." },
    [PB__READING__PROBLEM__TOO_LARGE] = { "It is too large to read",
                                          " Save the part that you need as a smaller file." },
    [PB__READING__PROBLEM__UNKNOWN_KIND] = { "It is of a kind that Airlock does not read",
                                             " Save it as PDF or as text." },
    [PB__READING__PROBLEM__NEEDS_TESSERACT] = { "It is a scan or a photo, which takes tesseract",
                                                " Install the package tesseract-ocr." },
    [PB__READING__PROBLEM__NEEDS_GNUMERIC] = { "It is an older Excel file, which takes Gnumeric",
                                               " Install the package gnumeric." },
    [PB__READING__PROBLEM__NEEDS_ABIWORD] = { "It is in Rich Text Format, which takes AbiWord",
                                              " Install the package abiword." },
    [PB__READING__PROBLEM__NEEDS_LIBHEIF] = { "It is a HEIC photo, which takes libheif",
                                              " Install the package libheif-examples." },
    [PB__READING__PROBLEM__HOLDS_NO_TEXT] = { "No text was found in it", "" },
    [PB__READING__PROBLEM__NOT_READ_YET] = { "It is a scan or a photo, and has not been read yet",
                                             " To read it now, run: airlock files" },
};

const char *reading_explain(const Pb__Reading *reading, struct arena *arena)
{
    const char *cause = explanations[reading->problem].cause;
    const char *cure = explanations[reading->problem].cure;
    if (strcmp(reading->detail, READING_LOCKED_PDF) == 0)
        return "It is locked with a password. To give that, choose \"Locked PDFs\" in /settings, "
               "or run: airlock files unlock PATH";
    /* After a semicolon, the detail gives a cure that suits the kind. */
    if (reading->problem == PB__READING__PROBLEM__UNKNOWN_KIND && strchr(reading->detail, ';'))
        cure = "";
    if (reading->detail[0] == '\0')
        return arena_printf(arena, "%s.%s", cause, cure);
    return arena_printf(arena, "%s (%s).%s", cause, reading->detail, cure);
}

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
