#include "tui/admin/audit/lines.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"

#define LINE_MAX_BYTES (128 * MIB)
#define UTF8_BOM "\xEF\xBB\xBF"

static void write_line(FILE *out, size_t flags, json_t *line)
{
    char *text = json_dumps(line, JSON_COMPACT | flags);
    struct buf harmless = { 0 };
    if (text == NULL)
        out_of_memory();
    escape_append(&harmless, slice_of(text));
    if (slice_equal(buf_slice(&harmless), slice_of(text)))
        fputs(text, out);
    else /* the file may be shown in a terminal */
        print_json(out, line, JSON_COMPACT);
    putc('\n', out);
    buf_free(&harmless);
    free(text);
    json_decref(line);
}

void lines_write_record(FILE *out, const Pb__AuditRecord *record)
{
    struct arena arena = { 0 };
    /* Escaped slashes keep a terminal from finding links in what the local assistant wrote. */
    write_line(out, record->content[0] ? JSON_ESCAPE_SLASH : 0,
               json_pack("{sI sI ss ss ss ss ss ss ss}", "seq", (json_int_t)record->seq, "time",
                         (json_int_t)record->time, "kind", record->kind, "conversation",
                         record->conversation, "facts", record->facts, "content_hash",
                         hex_of(record->content_hash, &arena), "hash", hex_of(record->hash, &arena),
                         "salt", hex_of(record->salt, &arena), "content", record->content));
    arena_free(&arena);
}

void lines_write_head(FILE *out, const Pb__AuditHead *head, bool public_only)
{
    struct arena arena = { 0 };
    write_line(out, 0,
               json_pack("{sI ss ss sb}", "head", (json_int_t)head->seq, "hash",
                         hex_of(head->hash, &arena), "signature", hex_of(head->signature, &arena),
                         "public_only", public_only));
    arena_free(&arena);
}

/* A line of many small values would take jansson far more memory than its text does. A record needs
 * a few dozen allocations, so they are counted, and a line that needs far more is not read on. */
enum { ALLOCATIONS_MAX = 1000 };
static size_t allocations;

static void *counting_malloc(size_t size)
{
    allocations++;
    return malloc(size);
}

static size_t feed_parser(void *room, size_t size, void *context)
{
    struct slice *rest = context;
    if (allocations > ALLOCATIONS_MAX)
        return (size_t)-1;
    if (size > rest->len)
        size = rest->len;
    memcpy(room, rest->ptr, size);
    *rest = slice_skip(*rest, size);
    return size;
}

/* NULL unless the whole line is one JSON value. */
static json_t *parse_line(struct slice untrusted_line)
{
    if (memchr(untrusted_line.ptr, '\0', untrusted_line.len) != NULL)
        return NULL;
    allocations = 0;
    json_set_alloc_funcs(counting_malloc, free);
    json_t *parsed = json_load_callback(feed_parser, &untrusted_line, JSON_REJECT_DUPLICATES, NULL);
    json_set_alloc_funcs(malloc, free);
    if (allocations > ALLOCATIONS_MAX) { /* jansson takes a refusal to feed it for the line's end */
        json_decref(parsed);
        return NULL;
    }
    return parsed;
}

/* `hex` is empty, or spells exactly `size` bytes. `out` borrows `room`. */
static bool read_bytes(const char *hex, uint8_t *room, size_t size, ProtobufCBinaryData *out)
{
    if (hex[0] == '\0')
        size = 0;
    *out = bytes_of(room, size);
    return hex_read(slice_of(hex), room, size);
}

struct reader {
    struct lines *out;
    log_visitor *visit;
    void *context;
    bool stopped; /* by the visitor */
};

/* False if the line is not a record. */
static bool take_record(struct reader *reader, json_t *line)
{
    Pb__AuditRecord record = PB__AUDIT_RECORD__INIT;
    json_int_t seq;
    json_int_t time;
    const char *content_hash_hex;
    const char *hash_hex;
    const char *salt_hex;
    if (json_unpack(line, "{sI sI ss ss ss ss ss ss ss!}", "seq", &seq, "time", &time, "kind",
                    &record.kind, "conversation", &record.conversation, "facts", &record.facts,
                    "content_hash", &content_hash_hex, "hash", &hash_hex, "salt", &salt_hex,
                    "content", &record.content) != 0)
        return false;
    record.seq = (uint64_t)seq;
    record.time = time;

    uint8_t content_hash[AUDIT_HASH_BYTES] = { 0 };
    uint8_t hash[AUDIT_HASH_BYTES] = { 0 };
    uint8_t salt[AUDIT_SALT_BYTES] = { 0 };
    if (!read_bytes(content_hash_hex, content_hash, sizeof content_hash, &record.content_hash))
        return false;
    if (!read_bytes(hash_hex, hash, sizeof hash, &record.hash))
        return false;
    if (!read_bytes(salt_hex, salt, sizeof salt, &record.salt))
        return false;
    reader->stopped = !reader->visit(reader->context, &record);
    return true;
}

/* False if the line is not a signed head. */
static bool take_head(struct lines *out, json_t *line)
{
    json_int_t seq;
    const char *hash_hex;
    const char *signature_hex;
    int public_only;
    if (json_unpack(line, "{sI ss ss sb!}", "head", &seq, "hash", &hash_hex, "signature",
                    &signature_hex, "public_only", &public_only) != 0)
        return false;
    if (seq <= 0)
        return false;
    if (!read_bytes(hash_hex, out->hash, sizeof out->hash, &out->head.hash))
        return false;
    if (!read_bytes(signature_hex, out->signature, sizeof out->signature, &out->head.signature))
        return false;
    out->head.seq = (uint64_t)seq;
    out->public_only = public_only;
    return true;
}

/* False if the line has no place in an export. */
static bool take_line(struct reader *reader, struct slice line)
{
    if (slice_starts(line, UTF8_BOM))
        line = slice_skip(line, strlen(UTF8_BOM));
    line = slice_trim(line);
    if (line.len == 0)
        return true;
    if (reader->out->head.seq != 0) /* nothing may follow the head */
        return false;
    json_t *parsed = parse_line(line);
    bool ok = take_record(reader, parsed);
    if (!ok)
        ok = take_head(reader->out, parsed);
    json_decref(parsed);
    return ok;
}

static bool wants_more(const struct reader *reader)
{
    return !reader->stopped && !reader->out->unreadable;
}

/* Takes the first `len` bytes off `held`, which are whole lines. */
static void take_lines(struct reader *reader, struct buf *held, size_t len)
{
    struct slice rest = { held->ptr, len };
    struct slice line;
    while (wants_more(reader) && slice_split(&rest, '\n', &line))
        if (!take_line(reader, line))
            reader->out->unreadable = true;
    buf_drop_front(held, len);
}

/* Sets errno on failure. */
static bool read_to_end(struct reader *reader, int fd, struct buf *held)
{
    while (wants_more(reader)) {
        char *fresh = buf_reserve(held, MIB);
        ssize_t got = read(fd, fresh, MIB);
        if (got < 0)
            return false;
        if (got == 0) {
            take_lines(reader, held, held->len);
            break;
        }
        buf_commit(held, (size_t)got);
        const char *last_end = memrchr(fresh, '\n', (size_t)got);
        if (last_end != NULL)
            take_lines(reader, held, (size_t)(last_end + 1 - held->ptr));
        if (held->len > LINE_MAX_BYTES)
            reader->out->unreadable = true;
    }
    return true;
}

bool lines_read(struct lines *out, const char *path, log_visitor *visit, void *context,
                struct error *err)
{
    *out = (struct lines){ .head = PB__AUDIT_HEAD__INIT };
    struct reader reader = { .out = out, .visit = visit, .context = context };
    struct buf held = { 0 };
    int fd = STDIN_FILENO;
    if (strcmp(path, "-") != 0)
        fd = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = true;
    if (fd < 0 || !read_to_end(&reader, fd, &held))
        ok = fail_errno(err, ERR_FILE, "That export cannot be read. Check its name.", path);
    if (fd != STDIN_FILENO)
        fd_close(&fd);
    buf_free(&held);
    return ok;
}
