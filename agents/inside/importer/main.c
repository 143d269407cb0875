/* importer: reads an export on standard input, and sends ImportStep messages through the door. */
#include <archive_entry.h>
#include <fnmatch.h>
#include <locale.h>
#include <sodium.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/importer/importer.h"
#include "base/cell.h"
#include "base/utf8.h"
#include "ipc/channel.h"

static void read_archive(struct archive *archive, bool outermost, struct tally *total);

bool tally_problem(struct tally *tally, Pb__ImportEnd__Problem problem, const char *format, ...)
{
    if (tally->problem != PROBLEM(NO_PROBLEM))
        return false;
    va_list args;
    va_start(args, format);
    vsnprintf(tally->detail, sizeof tally->detail, format, args);
    va_end(args);
    tally->problem = problem;
    return false;
}

static struct archive *new_archive(void)
{
    struct archive *archive = archive_read_new();
    if (archive == NULL)
        out_of_memory();
    archive_read_support_filter_gzip(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_empty(archive);
    archive_read_support_format_raw(archive);
    return archive;
}

static la_ssize_t read_outer(struct archive *inner, void *outer, const void **bytes)
{
    static char block[64 * KIB];
    (void)inner;
    *bytes = block;
    return archive_read_data(outer, block, sizeof block);
}

static bool named(const char *name, const char *pattern)
{
    return fnmatch(pattern, name, FNM_CASEFOLD | FNM_PERIOD | FNM_EXTMATCH) == 0;
}

/* `name` is NULL for a file that is in no archive. An archive also has JSON about the account,
 * which holds no conversation and is not worth a complaint. */
static void read_json(struct archive *archive, const char *name, struct tally *total)
{
    struct tally tally = { 0 };
    struct source source = { .archive = archive };
    stream_read(&source, &tally);
    source_free(&source);
    if (tally.downloads[0] != '\0')
        memcpy(total->downloads, tally.downloads, sizeof total->downloads);
    if (name != NULL && tally.recognized == 0 && !named(name, "conversations*")) {
        if (total->beside[0] == '\0')
            snprintf(total->beside, sizeof total->beside, "%s", name);
        return;
    }
    if (total->unknown[0] == '\0')
        memcpy(total->unknown, tally.unknown, sizeof total->unknown);
    total->recognized += tally.recognized;
    total->answers += tally.answers;
    for (size_t i = 0; i < REASON_COUNT; i++)
        total->omitted[i] += tally.omitted[i];
    if (tally.problem != PROBLEM(NO_PROBLEM))
        tally_problem(total, tally.problem, "%s%s%s", name ? name : "", name ? ": " : "",
                      tally.detail);
}

static void read_entry(struct archive *archive, struct archive_entry *entry, bool outermost,
                       struct tally *total)
{
    const char *path = archive_entry_pathname(entry), *name = basename(path ? path : "");
    if (archive_format(archive) == ARCHIVE_FORMAT_RAW) {
        read_json(archive, NULL, total);
    } else if (archive_entry_is_encrypted(entry)) {
        tally_problem(total, PROBLEM(NEEDS_A_PASSWORD), "%s", name);
    } else if (named(name, "*.@(json|jsonl|ndjson)")) {
        read_json(archive, name, total);
    } else if (outermost && named(name, "*@(conversation|export|chat)*.zip")) {
        struct archive *inner = new_archive();
        archive_read_open(inner, archive, NULL, read_outer, NULL);
        read_archive(inner, false, total);
    }
}

/* Frees `archive`. One that failed to open fails again at its first header. */
static void read_archive(struct archive *archive, bool outermost, struct tally *total)
{
    struct archive_entry *entry;
    int status = archive_read_next_header(archive, &entry);
    while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        read_entry(archive, entry, outermost, total);
        status = archive_read_next_header(archive, &entry);
    }
    if (status != ARCHIVE_EOF)
        tally_problem(total, PROBLEM(DAMAGED), "the archive cannot be read to its end");
    archive_read_free(archive);
}

/* Questions without a single answer are no import, if the answers may be there in another form. */
static void judge(struct tally *total)
{
    if (total->recognized == 0 && total->downloads[0] != '\0')
        tally_problem(total, PROBLEM(ONLY_LINKS), "%s", total->downloads);
    else if (total->recognized == 0 && total->unknown[0] != '\0')
        tally_problem(total, PROBLEM(NOT_AN_EXPORT), "it has %s", total->unknown);
    else if (total->recognized == 0 && total->beside[0] != '\0')
        tally_problem(total, PROBLEM(NOT_AN_EXPORT), "it has only files such as %s", total->beside);
    else if (total->recognized == 0)
        tally_problem(total, PROBLEM(NOT_AN_EXPORT), "it holds no conversations");
    else if (total->answers == 0 && total->unknown[0] != '\0')
        tally_problem(total, PROBLEM(NO_ANSWERS), "it has %s", total->unknown);
    else if (total->recognized == total->omitted[REASON(EMPTY_CONVERSATIONS)])
        tally_problem(total, PROBLEM(NOT_AN_EXPORT), "all of its conversations are empty");
}

static bool send_end(const struct tally *total, struct error *err)
{
    struct arena arena = { 0 };
    Pb__ImportEnd end = PB__IMPORT_END__INIT;
    end.problem = total->problem;
    end.detail = utf8_repaired(&arena, slice_of(total->detail));
    end.unknown = utf8_repaired(&arena, slice_of(total->unknown));
    for (size_t i = 0; i < REASON_COUNT; i++) {
        Pb__Omission *omission = codec_new(&pb__omission__descriptor, &arena);
        omission->reason = (Pb__Omission__Reason)i;
        omission->count = total->omitted[i];
        ARENA_PUSH(&arena, end.omissions, end.n_omissions, omission);
    }
    Pb__ImportStep step = PB__IMPORT_STEP__INIT;
    SET_BODY(step, PB__IMPORT_STEP__BODY_END, end, &end);
    bool ok = channel_send(CELL_DOOR_FD, &step, err);
    arena_free(&arena);
    return ok;
}

int main(void)
{
    struct tally total = { 0 };
    struct error err;
    setlocale(LC_CTYPE, "C.UTF-8"); /* for the names in an archive */
    if (sodium_init() < 0)
        return 1;
    struct archive *archive = new_archive();
    archive_read_open_fd(archive, STDIN_FILENO, 64 * KIB);
    read_archive(archive, true, &total);
    judge(&total);
    return send_end(&total, &err) ? 0 : error_report(&err);
}
