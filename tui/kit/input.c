#include "tui/kit/input.h"

#include <string.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "schemas/codec.h"
#include "schemas/reading.pb-c.h"

#define TEXT_MAX MIB
#define DOCUMENT_MAX (64 * MIB)
enum { READER_SECONDS = 180 };

static bool read_bytes(const char *path, size_t limit, struct buf *out, struct error *err)
{
    if (strcmp(path, "-") == 0)
        return fd_read_all(STDIN_FILENO, limit, out, err);
    return file_read(path, limit, out, err);
}

static const Pb__Reading *run_reader(const char *const *argv, struct slice bytes,
                                     struct arena *arena, struct error *err)
{
    struct cell_filter filter = { "bare", argv, bytes, WIRE_MAX, READER_SECONDS };
    struct buf untrusted_output = { 0 };
    const Pb__Reading *reading = NULL;
    int status = -1;
    bool ran = cell_filter(&filter, &untrusted_output, &status, err);
    if (ran && status != 0)
        error_set(err, ERR_POLICY, "That file could not be read. Save it as text.", "");
    else if (ran)
        reading = codec_decode(&pb__reading__descriptor, buf_slice(&untrusted_output), arena, err);
    buf_free(&untrusted_output);
    return reading;
}

static const char *read_in_cell(const char *path, size_t limit, const char *const *argv,
                                struct arena *arena, struct error *err)
{
    struct buf bytes = { 0 };
    const Pb__Reading *reading = NULL;
    if (read_bytes(path, limit, &bytes, err))
        reading = run_reader(argv, buf_slice(&bytes), arena, err);
    buf_free(&bytes);
    if (reading == NULL)
        return NULL;
    if (reading->problem == PB__READING__PROBLEM__NO_PROBLEM)
        return reading->text;
    const char *problem =
        codec_enum_name(&pb__reading__problem__descriptor, reading->problem, ' ', arena);
    error_format(err, ERR_POLICY,
                 "That file cannot be turned into text. Use text, Markdown, CSV, JSON, HTML, PDF "
                 "or an office file, whole and with no password.",
                 "%s%s%s", problem, reading->detail[0] != '\0' ? ": " : "", reading->detail);
    return NULL;
}

const char *input_text(const char *path, struct arena *arena, struct error *err)
{
    const char *argv[] = { "/airlock/reader", "--text", NULL };
    return read_in_cell(path, TEXT_MAX, argv, arena, err);
}

const char *input_document(const char *path, struct arena *arena, struct error *err)
{
    const char *argv[] = { "/airlock/reader", "--visible", "--name", basename(path), NULL };
    return read_in_cell(path, DOCUMENT_MAX, argv, arena, err);
}
