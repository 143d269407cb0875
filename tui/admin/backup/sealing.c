/* The first message is empty so that a wrong passphrase is told from damage further on. */
#include "tui/admin/backup/sealing.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

#define FAMILY "airlock encrypted backup "
#define FORMAT FAMILY "1\n"
#define STREAM(name) crypto_secretstream_xchacha20poly1305_##name

/* These belong to format 1, and so can never change. */
enum { PASSES = 3, PART_BYTES = 65536 };
#define MEMORY (256 * MIB)

struct header {
    char format[sizeof FORMAT - 1];
    uint8_t salt[crypto_pwhash_SALTBYTES];
    uint8_t stream[STREAM(HEADERBYTES)];
    uint8_t empty_message[STREAM(ABYTES)];
};

/* All in one place, so that it is wiped in one step. */
struct work {
    int from, to;
    off_t at; /* in `from` */
    struct header header;
    uint8_t key[STREAM(KEYBYTES)];
    STREAM(state) state;
    uint8_t plain[PART_BYTES];
    uint8_t sealed[PART_BYTES + STREAM(ABYTES)];
    struct error *err;
};

bool sealing_is_used(int fd)
{
    char found[sizeof FAMILY - 1];
    if (pread(fd, found, sizeof found, 0) != sizeof found)
        return false;
    return memcmp(found, FAMILY, sizeof found) == 0;
}

static bool derive_key(struct work *work, const char *passphrase)
{
    if (crypto_pwhash(work->key, sizeof work->key, passphrase, strlen(passphrase),
                      work->header.salt, PASSES, MEMORY, crypto_pwhash_ALG_ARGON2ID13) != 0)
        return fail(work->err, ERR_FAILED,
                    "Using the passphrase needs 256 MiB of memory. Close something.");
    return true;
}

/* Gives fewer than `wanted` only at the end of the file. */
static bool take(struct work *work, void *bytes, size_t wanted, size_t *got)
{
    *got = 0;
    while (*got < wanted) {
        ssize_t more = pread(work->from, (char *)bytes + *got, wanted - *got, work->at);
        if (more < 0)
            return fail_errno(work->err, ERR_FILE,
                              "The backup could not be read. Check the disk that it is on.",
                              "read");
        if (more == 0)
            break;
        *got += (size_t)more;
        work->at += more;
    }
    return true;
}

static bool put(struct work *work, const void *bytes, size_t len)
{
    if (!fd_write_all(work->to, (struct slice){ bytes, len }))
        return fail_errno(work->err, ERR_FILE,
                          "The copy could not be written. Check that the disk has room.", "write");
    return true;
}

static bool seal_all(struct work *work, const char *passphrase)
{
    struct header *header = &work->header;
    memcpy(header->format, FORMAT, sizeof header->format);
    randombytes_buf(header->salt, sizeof header->salt);
    if (!derive_key(work, passphrase))
        return false;
    STREAM(init_push)(&work->state, header->stream, work->key);
    STREAM(push)(&work->state, header->empty_message, NULL, work->plain, 0, NULL, 0, 0);
    if (!put(work, header, sizeof *header))
        return false;

    /* The last part is the one that is not full, even if that leaves it empty. */
    uint8_t tag = STREAM(TAG_MESSAGE);
    while (tag != STREAM(TAG_FINAL)) {
        size_t got;
        if (!take(work, work->plain, sizeof work->plain, &got))
            return false;
        if (got < sizeof work->plain)
            tag = STREAM(TAG_FINAL);
        STREAM(push)(&work->state, work->sealed, NULL, work->plain, got, NULL, 0, tag);
        if (!put(work, work->sealed, got + STREAM(ABYTES)))
            return false;
    }
    return true;
}

static bool damaged(struct work *work)
{
    return fail(work->err, ERR_FILE,
                "That backup is damaged: it was cut short or changed. Nothing here was changed. "
                "Try another copy.");
}

static bool open_header(struct work *work, const char *passphrase)
{
    struct header *header = &work->header;
    size_t got;
    if (!take(work, header, sizeof *header, &got))
        return false;
    if (got < sizeof *header)
        return damaged(work);
    if (memcmp(header->format, FORMAT, sizeof header->format) != 0)
        return fail(work->err, ERR_FILE,
                    "That backup is from a newer version of Airlock, or is damaged. Nothing was "
                    "changed. Install that version, or try another copy.");
    if (!derive_key(work, passphrase))
        return false;
    STREAM(init_pull)(&work->state, header->stream, work->key);
    if (STREAM(pull)(&work->state, work->plain, NULL, NULL, header->empty_message,
                     sizeof header->empty_message, NULL, 0) != 0)
        return fail(work->err, ERR_POLICY,
                    "That is not this backup's passphrase, so nothing was changed. Try again. If "
                    "you are sure of it, the start of the file is damaged: try another copy.");
    return true;
}

/* Bytes that were added after the last part are read as a piece of it, and so are caught. */
static bool open_all(struct work *work, const char *passphrase)
{
    if (!open_header(work, passphrase))
        return false;
    uint8_t tag = STREAM(TAG_MESSAGE);
    while (tag != STREAM(TAG_FINAL)) {
        size_t got;
        if (!take(work, work->sealed, sizeof work->sealed, &got))
            return false;
        if (STREAM(pull)(&work->state, work->plain, NULL, &tag, work->sealed, got, NULL, 0) != 0)
            return damaged(work);
        if (!put(work, work->plain, got - STREAM(ABYTES)))
            return false;
    }
    return true;
}

static bool run(bool (*job)(struct work *, const char *), int from, int to, const char *passphrase,
                struct error *err)
{
    if (sodium_init() < 0)
        return fail(err, ERR_FAILED, "There is no source of random numbers. Check /dev/urandom.");
    struct work *work = xcalloc(1, sizeof *work);
    work->from = from;
    work->to = to;
    work->err = err;
    bool ok = job(work, passphrase);
    sodium_memzero(work, sizeof *work);
    free(work);
    return ok;
}

bool sealing_close(int from, int to, const char *passphrase, struct error *err)
{
    return run(seal_all, from, to, passphrase, err);
}

bool sealing_open(int from, int to, const char *passphrase, struct error *err)
{
    return run(open_all, from, to, passphrase, err);
}
