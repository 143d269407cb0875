#include "agents/inside/reader/quick.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/lines.h"
#include "base/process.h"
#include "base/utf8.h"
#include "schemas/codec.h"

#define IN_PROCESS_MAX (1 * MIB)
enum { SIGNATURE_BYTES = 64 };

Pb__Reading *reading_unread(Pb__Reading__Problem problem, const char *detail, struct arena *arena)
{
    Pb__Reading *reading = codec_new(&pb__reading__descriptor, arena);
    reading->problem = problem;
    reading->detail = detail;
    return reading;
}

/* Beside the running program. A cell may have no /proc, but there the place is fixed. */
const char *reader_path(const char *name, struct arena *arena)
{
    char self[PATH_MAX] = "";
    if (readlink("/proc/self/exe", self, sizeof self - 1) > 0) {
        const char *beside = arena_printf(arena, "%s/%s", dirname(self), name);
        if (access(beside, X_OK) == 0)
            return beside;
    }
    return arena_printf(arena, "/airlock/%s", name);
}

static bool is_plain(struct slice bytes, struct reading_hints hints)
{
    if (kind_of_bytes(bytes) != NULL || slice_starts(bytes, UTF8_BOM))
        return false;
    if (kind_of_text(bytes, hints) != KIND_TEXT)
        return false;
    return utf8_valid(bytes) && lines_controls(bytes) == 0;
}

/* Most files are small notes, which need no parser and so no child. */
static Pb__Reading *read_plain(struct file_part part, struct reading_hints hints,
                               struct arena *arena)
{
    size_t size = (size_t)part.length;
    if (size > IN_PROCESS_MAX)
        return NULL;
    char *room = xreallocarray(NULL, size, 1);
    struct slice bytes = { room, size };
    struct buf text = { 0 };
    ssize_t got = pread(part.fd, room, size, part.offset);
    if (got == part.length && is_plain(bytes, hints))
        lines_tidy(&text, bytes);
    free(room);
    Pb__Reading *reading = NULL;
    if (text.len > 0) {
        reading = codec_new(&pb__reading__descriptor, arena);
        reading->text = arena_text(arena, buf_slice(&text));
    }
    buf_free(&text);
    return reading;
}

static const struct signature *signature_of(struct file_part part)
{
    char start[SIGNATURE_BYTES];
    size_t len = sizeof start;
    if (part.length < SIGNATURE_BYTES)
        len = (size_t)part.length;
    ssize_t got = pread(part.fd, start, len, part.offset);
    if (got <= 0)
        return NULL;
    return kind_of_bytes((struct slice){ start, (size_t)got });
}

Pb__Reading *quick_reading(struct file_part part, struct reading_hints hints, struct arena *arena)
{
    struct stat about;
    if (fstat(part.fd, &about) != 0 || !S_ISREG(about.st_mode))
        return reading_unread(PB__READING__PROBLEM__UNKNOWN_KIND, "not an ordinary file", arena);
    if (part.offset < 0 || part.length < 0 || part.length > about.st_size - part.offset)
        return reading_unread(PB__READING__PROBLEM__DAMAGED, "it changed while it was read", arena);
    if ((size_t)part.length > READING_INPUT_MAX)
        return reading_unread(PB__READING__PROBLEM__TOO_LARGE, READING_INPUT_LIMIT, arena);
    const struct signature *signature = signature_of(part);
    if (signature == NULL)
        return read_plain(part, hints, arena);
    if (signature->kind == KIND_OTHER)
        return reading_unread(PB__READING__PROBLEM__UNKNOWN_KIND, signature->label, arena);
    if (signature->kind != KIND_IMAGE || !hints.no_ocr)
        return NULL;
    if (program_find("tesseract", arena) == NULL)
        return reading_unread(PB__READING__PROBLEM__NEEDS_TESSERACT, "", arena);
    return reading_unread(PB__READING__PROBLEM__NOT_READ_YET, "", arena);
}
