/* Downloads one file whose size and hash are known beforehand. It hashes the bytes as they come,
 * and after a break it asks only for the rest. */
#include "agents/engine/download/transfer.h"

#include <curl/curl.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "ipc/channel.h"

enum { REPORT_MS = 100, SILENT_SECONDS = 60, FRUITLESS_TRIES = 3, RETRY_MS = 300 };
enum { HTTP_PARTIAL_CONTENT = 206, HTTP_TOO_MANY_REQUESTS = 429 };

struct transfer {
    const Pb__Download *job;
    const char *part;
    int fd, channel;
    CURL *curl;
    crypto_hash_sha256_state hash;
    uint64_t done;     /* bytes on the disk and in the hash */
    uint64_t position; /* in the file, of the next byte to arrive */
    bool begun;        /* this request's body has started */
    int64_t next_report;
    struct error *err;
};

static bool cannot_write(struct transfer *t)
{
    return fail_errno(t->err, ERR_STORE,
                      "The download could not be saved. Free some disk space and try again.",
                      t->part);
}

static bool wrong_file(struct transfer *t)
{
    return fail_with(t->err, ERR_FILE,
                     "What arrived is not the file that Airlock expects, so it was not used. "
                     "Try again; if it repeats, something on the network is changing it.",
                     "%s", t->job->url);
}

/* Adds bytes that are on the disk to the hash, and reports progress now and then. */
static bool count(struct transfer *t, struct slice bytes)
{
    crypto_hash_sha256_update(&t->hash, (const uint8_t *)bytes.ptr, bytes.len);
    t->done += bytes.len;
    if (clock_ms() < t->next_report && t->done < t->job->bytes)
        return true;
    t->next_report = clock_ms() + REPORT_MS;
    Pb__DownloadReport report = PB__DOWNLOAD_REPORT__INIT;
    report.done = t->done;
    return channel_send(t->channel, &report, t->err);
}

static bool count_earlier_part(struct transfer *t)
{
    static char block[MIB];
    for (;;) {
        ssize_t got = read(t->fd, block, sizeof block);
        if (got == 0)
            return true;
        if (got < 0)
            return cannot_write(t);
        if (!count(t, (struct slice){ block, (size_t)got }))
            return false;
    }
}

/* A server may ignore the range and send it all, or send a log-in page in its place. */
static bool begin_body(struct transfer *t)
{
    long status = 0;
    curl_off_t length = -1;
    curl_easy_getinfo(t->curl, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_getinfo(t->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &length);
    t->begun = true;
    t->position = 0;
    if (status == HTTP_PARTIAL_CONTENT)
        t->position = t->done;
    if (length >= 0 && t->position + (uint64_t)length != t->job->bytes)
        return wrong_file(t);
    return true;
}

static bool keep(struct transfer *t, struct slice bytes)
{
    if (!t->begun && !begin_body(t))
        return false;
    if (bytes.len > t->job->bytes - t->position)
        return wrong_file(t);
    uint64_t known = t->done - t->position; /* bytes that are sent again, though we have them */
    t->position += bytes.len;
    if (known > bytes.len)
        known = bytes.len;
    bytes = slice_skip(bytes, (size_t)known);
    if (!fd_write_all(t->fd, bytes))
        return cannot_write(t);
    return count(t, bytes);
}

static size_t on_body(char *bytes, size_t size, size_t len, void *context)
{
    struct slice piece = { bytes, size * len };
    if (!keep(context, piece))
        return 0; /* libcurl then ends with CURLE_WRITE_ERROR */
    return piece.len;
}

static void configure(struct transfer *t)
{
    curl_easy_setopt(t->curl, CURLOPT_URL, t->job->url);
    curl_easy_setopt(t->curl, CURLOPT_USERAGENT, "Airlock/" AIRLOCK_VERSION);
    curl_easy_setopt(t->curl, CURLOPT_FOLLOWLOCATION, 1L);
    curl_easy_setopt(t->curl, CURLOPT_MAXREDIRS, 10L);
    curl_easy_setopt(t->curl, CURLOPT_FAILONERROR, 1L);
    curl_easy_setopt(t->curl, CURLOPT_CONNECTTIMEOUT, 20L);
    curl_easy_setopt(t->curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(t->curl, CURLOPT_LOW_SPEED_TIME, (long)SILENT_SECONDS);
    curl_easy_setopt(t->curl, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(t->curl, CURLOPT_WRITEDATA, t);
    if (getenv("SSL_CERT_FILE") != NULL)
        curl_easy_setopt(t->curl, CURLOPT_CAINFO, getenv("SSL_CERT_FILE"));
}

/* Asks for the rest. False for a fault that another try would not cure. */
static bool request_rest(struct transfer *t, const char **trouble)
{
    char range[32];
    long status = 0;
    snprintf(range, sizeof range, "%" PRIu64 "-", t->done);
    curl_easy_setopt(t->curl, CURLOPT_RANGE, t->done > 0 ? range : NULL);
    t->begun = false;
    CURLcode code = curl_easy_perform(t->curl);
    curl_easy_getinfo(t->curl, CURLINFO_RESPONSE_CODE, &status);
    if (code == CURLE_OK)
        *trouble = "the connection closed early";
    else if (status >= 400)
        *trouble = "the server is busy";
    else
        *trouble = curl_easy_strerror(code);
    if (status >= 400 && status < 500 && status != HTTP_TOO_MANY_REQUESTS)
        return fail_with(t->err, ERR_WEB, "The server would not give that file. Try later.",
                         "HTTP %ld from %s", status, t->job->url);
    return code != CURLE_WRITE_ERROR;
}

static bool fetch_rest(struct transfer *t)
{
    int fruitless = 0; /* tries in a row that brought nothing */
    while (t->done < t->job->bytes) {
        const char *trouble;
        uint64_t before = t->done;
        clock_sleep(fruitless * RETRY_MS);
        if (!request_rest(t, &trouble))
            return false;
        if (t->done > before)
            fruitless = 0;
        else
            fruitless++;
        if (fruitless == FRUITLESS_TRIES)
            return fail_with(t->err, ERR_WEB,
                             "The download stopped. Check the internet connection and try again: "
                             "it will go on from where it was.",
                             "%s: %s", trouble, t->job->url);
    }
    return true;
}

static bool finish(struct transfer *t)
{
    uint8_t digest[crypto_hash_sha256_BYTES];
    char hex[2 * sizeof digest + 1];
    crypto_hash_sha256_final(&t->hash, digest);
    sodium_bin2hex(hex, sizeof hex, digest, sizeof digest);
    if (strcmp(hex, t->job->sha256) != 0) {
        unlink(t->part);
        return wrong_file(t);
    }
    mode_t mode = t->job->executable ? 0700 : 0600;
    if (fchmod(t->fd, mode) != 0)
        return cannot_write(t);
    if (fsync(t->fd) != 0)
        return cannot_write(t);
    if (rename(t->part, t->job->path) != 0)
        return cannot_write(t);
    return file_sync_parent(t->job->path, t->err);
}

static bool complete_part(struct transfer *t)
{
    t->fd = open(t->part, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (t->fd < 0)
        return cannot_write(t);
    if (!count_earlier_part(t))
        return false;
    if (!fetch_rest(t))
        return false;
    return finish(t);
}

bool transfer_file(const Pb__Download *job, int channel, struct error *err)
{
    char *part = xasprintf("%s.part", job->path);
    struct transfer t = { .job = job, .part = part, .channel = channel, .err = err };
    if (sodium_init() < 0)
        out_of_memory();
    t.curl = curl_easy_init();
    if (t.curl == NULL)
        out_of_memory();
    crypto_hash_sha256_init(&t.hash);
    configure(&t);
    bool ok = complete_part(&t);
    fd_close(&t.fd);
    curl_easy_cleanup(t.curl);
    free(part);
    return ok;
}
