#include "agents/inside/reader/reading.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/inside/reader/child.h"
#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/lines.h"
#include "base/utf8.h"
#include "schemas/codec.h"

#define IN_PROCESS_MAX (1 * MIB)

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
    [PB__READING__PROBLEM__HOLDS_NO_TEXT] = { "No text was found in it", "" },
    [PB__READING__PROBLEM__NOT_READ_YET] = { "It is a scan or a photo, and has not been read yet",
                                             " To read it now, run: airlock files" },
};

const char *reading_explain(const Pb__Reading *reading, struct arena *arena)
{
    const char *cause = explanations[reading->problem].cause;
    const char *cure = explanations[reading->problem].cure;
    if (reading->detail[0] == '\0')
        return arena_printf(arena, "%s.%s", cause, cure);
    return arena_printf(arena, "%s (%s).%s", cause, reading->detail, cure);
}

static Pb__Reading *unread(Pb__Reading__Problem problem, const char *detail, struct arena *arena)
{
    Pb__Reading *reading = codec_new(&pb__reading__descriptor, arena);
    reading->problem = problem;
    reading->detail = detail;
    return reading;
}

/* Beside the running program. A cell may have no /proc, but there the place is fixed. */
static const char *reader_path(struct arena *arena)
{
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        const char *beside = arena_printf(arena, "%s/reader", dirname(self));
        if (access(beside, X_OK) == 0)
            return beside;
    }
    return "/airlock/reader";
}

static Pb__Reading *ask_reader(int fd, struct reading_hints hints, struct arena *arena)
{
    const char *argv[] = {
        reader_path(arena),           "--name", hints.name ? hints.name : "", "--type",
        hints.type ? hints.type : "", "--url",  hints.url ? hints.url : "",   NULL,
    };
    struct child child = { argv, fd, READING_TEXT_MAX + 64 * KIB, READING_SECONDS };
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
        return unread(PB__READING__PROBLEM__TOO_LARGE, "reading it took too long", arena);
    if (status == CHILD_NOT_STARTED)
        return unread(PB__READING__PROBLEM__DAMAGED, "or the reader could not start", arena);
    return unread(PB__READING__PROBLEM__DAMAGED, "the reader stopped on it", arena);
}

/* Most files are small notes, which need no parser and so no child. NULL for all others. */
static Pb__Reading *read_plain(struct slice bytes, struct reading_hints hints, struct arena *arena)
{
    if (bytes.len > IN_PROCESS_MAX || kind_of_bytes(bytes) != NULL || !utf8_valid(bytes) ||
        lines_controls(bytes) > 0 || slice_starts(bytes, UTF8_BOM) ||
        kind_of_text(bytes, hints) != KIND_TEXT)
        return NULL;
    struct buf text = { 0 };
    lines_tidy(&text, bytes);
    Pb__Reading *reading = NULL;
    if (text.len > 0) {
        reading = codec_new(&pb__reading__descriptor, arena);
        reading->text = arena_text(arena, buf_slice(&text));
    }
    buf_free(&text);
    return reading;
}

Pb__Reading *reading_of_file(int fd, struct reading_hints hints, struct arena *arena)
{
    struct stat about;
    if (fstat(fd, &about) != 0 || !S_ISREG(about.st_mode))
        return unread(PB__READING__PROBLEM__UNKNOWN_KIND, "not an ordinary file", arena);
    Pb__Reading *reading = NULL;
    size_t size = (size_t)about.st_size;
    if (size <= IN_PROCESS_MAX) {
        char *bytes = xreallocarray(NULL, size, 1);
        if (pread(fd, bytes, size, 0) == (ssize_t)size)
            reading = read_plain((struct slice){ bytes, size }, hints, arena);
        free(bytes);
    }
    return reading ? reading : ask_reader(fd, hints, arena);
}

Pb__Reading *reading_of_bytes(struct slice bytes, struct reading_hints hints, struct arena *arena)
{
    int fd = child_input(bytes);
    Pb__Reading *reading = reading_of_file(fd, hints, arena);
    close(fd);
    return reading;
}
