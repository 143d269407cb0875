#include "tui/kit/input.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/utf8.h"
#include "schemas/codec.h"
#include "schemas/reading.pb-c.h"

#define TEXT_MAX MIB
#define DOCUMENT_MAX (64 * MIB)
enum { READER_SECONDS = 180 };

static bool read_input(const char *path, size_t limit, struct buf *out, struct error *err)
{
    return strcmp(path, "-") == 0 ? fd_read_all(STDIN_FILENO, limit, out, err)
                                  : file_read(path, limit, out, err);
}

static const char *run_reader(const char *const *argv, struct slice bytes, struct arena *arena,
                              struct error *err)
{
    struct cell_filter filter = { "bare", argv, bytes, WIRE_MAX, READER_SECONDS };
    struct buf untrusted_output = { 0 };
    int status;
    bool ok =
        cell_filter(&filter, &untrusted_output, &status, err) &&
        (status == 0 || fail(err, ERR_POLICY, "That file could not be read. Save it as text."));
    Pb__Reading *reading =
        ok ? codec_decode(&pb__reading__descriptor, buf_slice(&untrusted_output), arena, err)
           : NULL;
    buf_free(&untrusted_output);
    if (reading == NULL || reading->problem == PB__READING__PROBLEM__NO_PROBLEM)
        return reading ? reading->text : NULL;
    error_format(err, ERR_POLICY,
                 "That file cannot be turned into text. Use text, Markdown, CSV, JSON, HTML, PDF "
                 "or an office file, whole and with no password.",
                 "%s%s%s",
                 codec_enum_name(&pb__reading__problem__descriptor, reading->problem, ' ', arena),
                 reading->detail[0] ? ": " : "", reading->detail);
    return NULL;
}

const char *input_text(const char *path, struct arena *arena, struct error *err)
{
    static const char mark[] = "\xEF\xBB\xBF";
    struct buf bytes = { 0 };
    const char *text = NULL;
    if (read_input(path, TEXT_MAX, &bytes, err)) {
        struct slice all = buf_slice(&bytes);
        text = utf8_valid(all)
                   ? arena_text(arena, slice_skip(all, slice_starts(all, mark) ? strlen(mark) : 0))
                   : run_reader((const char *[]){ "/airlock/reader", "--text", NULL }, all, arena,
                                err);
    }
    buf_free(&bytes);
    return text;
}

const char *input_document(const char *path, struct arena *arena, struct error *err)
{
    struct buf bytes = { 0 };
    const char *argv[] = { "/airlock/reader", "--visible", "--name", basename(path), NULL };
    const char *text = read_input(path, DOCUMENT_MAX, &bytes, err)
                           ? run_reader(argv, buf_slice(&bytes), arena, err)
                           : NULL;
    buf_free(&bytes);
    return text;
}

bool input_passphrase(const char *prompt, char out[static PASSPHRASE_MAX], struct error *err)
{
    char *typed = isatty(STDIN_FILENO) ? getpass(prompt) : fgets(out, PASSPHRASE_MAX, stdin);
    if (typed == NULL)
        return fail(err, ERR_POLICY,
                    "This needs your passphrase. Run it in a terminal, or give the passphrase as a "
                    "line of standard input.");
    if (typed != out) {
        snprintf(out, PASSPHRASE_MAX, "%s", typed);
        explicit_bzero(typed, strlen(typed));
    }
    out[strcspn(out, "\r\n")] = '\0';
    return strlen(out) <= 1000 ||
           fail(err, ERR_LIMIT, "That passphrase is too long. Use at most 1,000 bytes.");
}
