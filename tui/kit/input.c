#include "tui/kit/input.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/pdf_passwords.h"
#include "ipc/advice.h"
#include "schemas/codec.h"

#define TEXT_MAX MIB
#define DOCUMENT_MAX (64 * MIB)
enum { READER_SECONDS = 180 };

static bool read_bytes(const char *path, size_t limit, struct buf *out, struct error *err)
{
    if (strcmp(path, "-") == 0)
        return fd_read_all(STDIN_FILENO, limit, out, err);
    return file_read(path, limit, out, err);
}

static const Pb__Reading *run_reader(const char *profile, const char *const *argv,
                                     struct slice bytes, struct arena *arena, struct error *err)
{
    struct cell_filter filter = { profile, argv, bytes, WIRE_MAX, READER_SECONDS };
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

/* `argv` has --passwords, so the reader takes them, and a NUL, before the file. */
static const Pb__Reading *read_in_cell(const char *path, size_t limit, const char *passwords,
                                       const char *const *argv, struct arena *arena,
                                       struct error *err)
{
    struct buf bytes = { 0 };
    const Pb__Reading *reading = NULL;
    buf_puts(&bytes, passwords);
    buf_putc(&bytes, '\0');
    if (read_bytes(path, limit, &bytes, err))
        reading = run_reader("bare", argv, buf_slice(&bytes), arena, err);
    buf_free(&bytes);
    return reading;
}

static void explain_problem(const Pb__Reading *reading, struct arena *arena, struct error *err)
{
    const char *problem =
        codec_enum_name(&pb__reading__problem__descriptor, reading->problem, ' ', arena);
    error_format(err, ERR_POLICY,
                 "That file cannot be turned into text. Use text, Markdown, CSV, JSON, HTML, PDF "
                 "or an office file, whole and with no password.",
                 "%s%s%s", problem, reading->detail[0] != '\0' ? ": " : "", reading->detail);
}

static bool needs_a_package(const Pb__Reading *reading)
{
    return reading->problem == PB__READING__PROBLEM__NEEDS_GNUMERIC ||
           reading->problem == PB__READING__PROBLEM__NEEDS_ABIWORD ||
           reading->problem == PB__READING__PROBLEM__NEEDS_TESSERACT;
}

static const char *text_of(const Pb__Reading *reading, struct arena *arena, struct error *err)
{
    if (reading == NULL)
        return NULL;
    if (reading->problem == PB__READING__PROBLEM__NO_PROBLEM)
        return reading->text;
    if (reading->problem == PB__READING__PROBLEM__NEEDS_A_PASSWORD)
        error_set(err, ERR_POLICY,
                  "That file is locked. Save a copy without the password, or for a PDF run: "
                  "airlock files unlock PATH",
                  "needs a password");
    else if (needs_a_package(reading))
        error_set(err, ERR_POLICY, "That file takes a program that is not installed.",
                  reading_explain(reading, arena));
    else
        explain_problem(reading, arena, err);
    return NULL;
}

const char *input_text(const char *path, struct arena *arena, struct error *err)
{
    const char *argv[] = { "/airlock/reader", "--passwords", "--text", NULL };
    return text_of(read_in_cell(path, TEXT_MAX, "", argv, arena, err), arena, err);
}

/* Those that the person gave for this file, one to a line. */
static const char *passwords_for(const char *path, struct arena *arena, struct error *err)
{
    struct pdf_passwords all;
    if (!pdf_passwords_load(&all, arena, err))
        return NULL;
    struct buf lines = { 0 };
    char real[PATH_MAX];
    if (realpath(path, real) != NULL)
        pdf_passwords_for(all, real, &lines);
    return arena_take(arena, &lines);
}

const char *input_document(const char *path, struct arena *arena, struct error *err)
{
    const char *passwords = passwords_for(path, arena, err);
    if (passwords == NULL)
        return NULL;
    const char *argv[] = { "/airlock/reader", "--passwords",  "--visible",
                           "--name",          basename(path), NULL };
    return text_of(read_in_cell(path, DOCUMENT_MAX, passwords, argv, arena, err), arena, err);
}

bool input_try_password(const char *path, const char *password, struct error *err)
{
    const char *argv[] = { "/airlock/reader", "--passwords", "--no-ocr", NULL };
    struct arena arena = { 0 };
    const Pb__Reading *without = read_in_cell(path, DOCUMENT_MAX, "", argv, &arena, err);
    const Pb__Reading *with = NULL;
    bool ok = without != NULL;
    if (ok && without->problem != PB__READING__PROBLEM__NEEDS_A_PASSWORD)
        ok = fail_with(err, ERR_USAGE, "That file is not locked. Name a locked PDF, or a folder.",
                       "%s", path);
    if (ok) {
        with = read_in_cell(path, DOCUMENT_MAX, password, argv, &arena, err);
        ok = with != NULL;
    }
    if (ok && with->problem == PB__READING__PROBLEM__NEEDS_A_PASSWORD)
        ok = fail_with(
            err, ERR_POLICY,
            "That password does not open it. Check it, and try again. Only PDFs can be unlocked.",
            "%s", path);
    if (ok && with->problem == PB__READING__PROBLEM__DAMAGED) {
        explain_problem(with, &arena, err); /* so the password was not proved */
        ok = false;
    }
    arena_free(&arena);
    return ok;
}

const Pb__Reading *input_attachment(const char *path, const char *name, struct slice bytes,
                                    struct arena *arena, struct error *err)
{
    const char *passwords = passwords_for(path, arena, err);
    if (passwords == NULL)
        return NULL;
    struct buf input = { 0 };
    buf_puts(&input, passwords);
    buf_putc(&input, '\0');
    buf_append(&input, bytes);
    const char *argv[] = { "/airlock/reader", "--passwords", "--name", name, NULL };
    const Pb__Reading *reading = run_reader("dated", argv, buf_slice(&input), arena, err);
    buf_free(&input);
    if (text_of(reading, arena, err) == NULL)
        return NULL;
    return reading;
}
