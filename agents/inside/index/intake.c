#include "agents/inside/index/intake.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/documents.h"
#include "agents/inside/reader/mailbox.h"
#include "agents/inside/reader/quick.h"
#include "base/clock.h"
#include "base/files.h"

#define NOT_READ_YET PB__READING__PROBLEM__NOT_READ_YET
#define NANOSECONDS_PER_SECOND 1000000000

static const struct slice no_digest = { "", 0 };
static const char not_opened[] = "It could not be opened. Check its permissions.";

static struct slice digest_of(const struct intake *intake)
{
    return (struct slice){ (const char *)intake->digest, sizeof intake->digest };
}

/* Of a longer part, it covers the start and the length. */
static void take_digest(struct intake *intake, struct file_part part)
{
    crypto_generichash_state state;
    crypto_generichash_init(&state, NULL, 0, sizeof intake->digest);
    crypto_generichash_update(&state, (const uint8_t *)&part.length, sizeof part.length);
    int64_t done = 0;
    while (done < part.length && done < (int64_t)DIGEST_INPUT_MAX) {
        uint8_t bytes[64 * KIB];
        size_t wanted = sizeof bytes;
        if (part.length - done < (int64_t)wanted)
            wanted = (size_t)(part.length - done);
        ssize_t got = pread(part.fd, bytes, wanted, part.offset + done);
        if (got <= 0)
            break;
        crypto_generichash_update(&state, bytes, (size_t)got);
        done += got;
    }
    crypto_generichash_final(&state, intake->digest, sizeof intake->digest);
}

static void let_go(struct intake *intake)
{
    fd_close(&intake->fd);
    buf_free(&intake->met);
    if (intake->passwords.len > 0)
        sodium_memzero(intake->passwords.ptr, intake->passwords.len);
    buf_free(&intake->passwords);
    intake->in_hand = false;
}

void intake_drop(struct intake *intake)
{
    if (intake->reading)
        session_end(&intake->session);
    intake->reading = false;
    if (intake->in_hand)
        let_go(intake);
}

/* Records `file`'s new state. */
static void finish(struct intake *intake, struct database *index, const struct shared_file *file,
                   const char *problem, struct slice digest)
{
    database_do(index,
                "UPDATE files SET state = ?, waits = ?, problem = ?, digest = ?, is_mailbox = ?,"
                "    doubted = 0 WHERE id = ?",
                "iitbii", (int64_t)file->state, (int64_t)file->waits, problem, digest,
                (int64_t)intake->is_mailbox, file->id);
    let_go(intake);
}

static int64_t add_document(const struct intake *intake, struct database *index,
                            const struct shared_file *file, const Pb__Reading *reading,
                            struct slice digest)
{
    struct new_document document = {
        .file = file->id,
        .name = basename(file->path),
        .modified = file->record.modified / NANOSECONDS_PER_SECOND,
        .in_mailbox = intake->is_mailbox,
        .digest = digest,
        .reading = reading,
    };
    return documents_add(index, &document);
}

/* It may have been killed for want of memory, or starved of time by other work. */
static bool is_the_readers_fault(const Pb__Reading *reading)
{
    return strcmp(reading->detail, READER_STOPPED) == 0 ||
           strcmp(reading->detail, READER_NOT_STARTED) == 0 ||
           strcmp(reading->detail, READER_TOO_SLOW) == 0;
}

/* What took a password has none, or its text would outlast the password. */
static bool has_digest(const struct intake *intake, const struct shared_file *file)
{
    return file->record.size <= (int64_t)DIGEST_INPUT_MAX && intake->passwords.len == 0;
}

/* What can be read without OCR is of use at once, and is replaced when OCR has had its turn. */
static void store_file(struct intake *intake, struct database *index, struct shared_file *file,
                       const Pb__Reading *reading, struct arena *arena)
{
    documents_doom_file(index, file->id);
    if (reading->text[0] != '\0')
        add_document(intake, index, file, reading, no_digest);
    if (reading->problem == NOT_READ_YET && !intake->with_ocr) {
        file->state = FILE_INDEXED;
        file->waits = FILE_AWAITS_OCR;
        finish(intake, index, file, "", no_digest);
        return;
    }
    file->state = (int)reading->problem;
    file->waits = 0;
    const char *problem = file->state == FILE_INDEXED ? "" : reading_explain(reading, arena);
    /* With no digest, a file that could not be read gets another try when it is touched. */
    bool is_final =
        file->state == FILE_INDEXED || file->state == PB__READING__PROBLEM__HOLDS_NO_TEXT;
    is_final = is_final && has_digest(intake, file);
    finish(intake, index, file, problem, is_final ? digest_of(intake) : no_digest);
}

static void keep_message(struct intake *intake, int64_t document)
{
    buf_append(&intake->met, (struct slice){ (const char *)&document, sizeof document });
}

static int by_id(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

/* A message that was not met on the way through its mailbox is gone from it. */
static void doom_unmet(struct intake *intake, struct database *index)
{
    size_t count = intake->met.len / sizeof(int64_t);
    void *met = (void *)buf_text(&intake->met);
    qsort(met, count, sizeof(int64_t), by_id);
    sqlite3_stmt *row =
        database_query(index, "SELECT id FROM documents WHERE file = ?", "i", intake->id);
    while (database_step(index, row)) {
        int64_t document = sqlite3_column_int64(row, 0);
        if (bsearch(&document, met, count, sizeof document, by_id) == NULL)
            documents_doom(index, document);
    }
}

static void store_message(struct intake *intake, struct database *index,
                          const struct shared_file *file, Pb__Reading *reading, struct arena *arena)
{
    bool whole = reading->problem != NOT_READ_YET && !is_the_readers_fault(reading);
    intake->needs_ocr |= reading->problem == NOT_READ_YET;
    if (reading->text[0] == '\0') /* it leaves a note, as an attachment would */
        reading->text =
            arena_printf(arena, "[A message was not read. %s]\n", reading_explain(reading, arena));
    struct slice digest = whole ? digest_of(intake) : no_digest;
    keep_message(intake, add_document(intake, index, file, reading, digest));
}

static void store(struct intake *intake, struct database *index, struct shared_file *file,
                  Pb__Reading *reading, struct arena *arena)
{
    if (intake->is_mailbox)
        store_message(intake, index, file, reading, arena);
    else
        store_file(intake, index, file, reading, arena);
}

static void read_part(struct intake *intake, struct database *index, struct shared_file *file,
                      struct file_part part)
{
    struct arena arena = { 0 };
    struct reading_hints hints = { .name = file->path, .no_ocr = !intake->with_ocr };
    hints.passwords = buf_text(&intake->passwords);
    intake->part = part;
    Pb__Reading *reading = session_begin(&intake->session, part, hints, &arena);
    if (reading != NULL)
        store(intake, index, file, reading, &arena);
    else
        intake->reading = true;
    arena_free(&arena);
}

static void give_up_on(struct intake *intake, struct database *index, struct shared_file *file)
{
    documents_doom_file(index, file->id);
    file->state = FILE_NOT_OPENED;
    file->waits = 0;
    finish(intake, index, file, not_opened, no_digest);
}

static void finish_mailbox(struct intake *intake, struct database *index, struct shared_file *file)
{
    doom_unmet(intake, index);
    file->state = FILE_INDEXED;
    file->waits = intake->needs_ocr && !intake->with_ocr ? FILE_AWAITS_OCR : 0;
    finish(intake, index, file, "", no_digest);
}

static void next_message(struct intake *intake, struct database *index, struct shared_file *file)
{
    struct file_part message;
    if (!mailbox_next(intake->fd, &intake->position, &message)) {
        if (errno == 0)
            finish_mailbox(intake, index, file);
        else
            give_up_on(intake, index, file);
        return;
    }
    take_digest(intake, message);
    int64_t known = database_number(index, "SELECT id FROM documents WHERE file = ? AND digest = ?",
                                    "ib", file->id, digest_of(intake));
    if (known != 0)
        keep_message(intake, known);
    else
        read_part(intake, index, file, message);
}

static void begin_file(struct intake *intake, struct database *index, struct shared_file *file)
{
    struct file_part whole = { intake->fd, 0, file->record.size };
    if (has_digest(intake, file)) {
        take_digest(intake, whole);
        database_do(index, "UPDATE files SET waits = 0, doubted = 0 WHERE id = ? AND digest = ?",
                    "ib", file->id, digest_of(intake));
    }
    if (has_digest(intake, file) &&
        sqlite3_changes(index->db) > 0) { /* it was only moved or touched */
        file->waits = 0;
        let_go(intake);
        return;
    }
    if (database_number(index, "SELECT doubted FROM files WHERE id = ?", "i", file->id)) {
        documents_doom_file(index, file->id);
        database_do(index, "UPDATE files SET digest = x'' WHERE id = ?", "i", file->id);
    }
    read_part(intake, index, file, whole);
}

static int64_t index_made(struct database *index)
{
    return database_number(index, "SELECT made FROM about", "");
}

void intake_begin(struct intake *intake, struct database *index, struct shared_file *file, int fd,
                  int passwords)
{
    *intake = (struct intake){ .session = intake->session,
                               .in_hand = true,
                               .fd = fd,
                               .id = file->id,
                               .changed = file->record.changed,
                               .index_made = index_made(index),
                               .with_ocr = file->waits == FILE_AWAITS_OCR };
    struct error err;
    if (passwords >= 0 && !fd_read_all(passwords, 32 * KIB, &intake->passwords, &err))
        buf_truncate(&intake->passwords, 0);
    fd_close(&passwords);
    if (fd < 0) {
        give_up_on(intake, index, file);
        return;
    }
    intake->is_mailbox = mailbox_is(fd, (struct reading_hints){ .name = file->path });
    if (!intake->is_mailbox) {
        begin_file(intake, index, file);
        return;
    }
    database_do(index, "UPDATE files SET is_mailbox = 1 WHERE id = ?", "i", file->id);
}

bool intake_holds(const struct intake *intake, struct database *index,
                  const struct shared_file *file)
{
    if (!intake->in_hand || intake->id != file->id || intake->changed != file->record.changed)
        return false;
    return intake->with_ocr == (file->waits == FILE_AWAITS_OCR) &&
           intake->index_made == index_made(index);
}

int intake_wait(const struct intake *intake, int *fd)
{
    if (!intake->reading)
        return 0;
    *fd = intake->session.channel;
    return clock_until(intake->session.deadline_ms);
}

void intake_step(struct intake *intake, struct database *index, struct shared_file *file)
{
    if (!intake->reading) {
        next_message(intake, index, file);
        return;
    }
    struct arena arena = { 0 };
    intake->reading = false;
    Pb__Reading *reading = session_finish(&intake->session, &arena);
    intake->tried_again = is_the_readers_fault(reading) && !intake->tried_again;
    if (intake->tried_again)
        read_part(intake, index, file, intake->part);
    else
        store(intake, index, file, reading, &arena);
    arena_free(&arena);
}
