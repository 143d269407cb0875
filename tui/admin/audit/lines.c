/* Parsing each line with jansson takes several times as long as checking it. So a line that is
 * spelled just as we write it is cut apart in place, and jansson parses any other. */
#include "tui/admin/audit/lines.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/kit/as_json.h"
#include "tui/kit/escape.h"

#define LINE_MAX_BYTES (128 * MIB)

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

/* A record's fields, before they are checked. */
enum { KIND, CONVERSATION, FACTS, CONTENT_HASH, HASH, SALT, CONTENT, TEXTS };
struct fields {
    json_int_t seq, time;
    const char *texts[TEXTS];
};

static bool skip(const char **at, const char *literal)
{
    size_t len = strlen(literal);
    bool same = strncmp(*at, literal, len) == 0;
    *at += same ? len : 0;
    return same;
}

static bool cut_number(const char **at, const char *lead, json_int_t *out)
{
    size_t len = skip(at, lead) && **at != '0' ? strspn(*at, "0123456789") : 0;
    *out = 0;
    for (size_t i = 0; i < len && len < 18; i++)
        *out = *out * 10 + *(*at)++ - '0';
    return *out > 0;
}

/* Copies a string to `*room`. Any escape but \", \\ and \/ is left to jansson. */
static bool cut_text(const char **at, const char *lead, char **room, const char **out)
{
    if (!skip(at, lead))
        return false;
    const char *from = *at;
    char *to = *room;
    for (*out = to; *from != '"'; *to++ = *from++)
        if ((uint8_t)*from < ' ' ||
            (*from == '\\' && *++from != '"' && *from != '\\' && *from != '/'))
            return false;
    *to++ = '\0';
    *room = to;
    *at = from + 1;
    return true;
}

static bool cut_fields(struct slice line, char *room, struct fields *out)
{
    static const char *const leads[TEXTS] = { ",\"kind\":\"",   ",\"conversation\":\"",
                                              ",\"facts\":\"",  ",\"content_hash\":\"",
                                              ",\"hash\":\"",   ",\"salt\":\"",
                                              ",\"content\":\"" };
    const char *at = line.ptr;
    bool ok = cut_number(&at, "{\"seq\":", &out->seq) && cut_number(&at, ",\"time\":", &out->time);
    for (int i = 0; ok && i < TEXTS; i++)
        ok = cut_text(&at, leads[i], &room, &out->texts[i]);
    return ok && skip(&at, "}") && at == line.ptr + line.len;
}

static bool unpack_fields(json_t *line, struct fields *out)
{
    const char **texts = out->texts;
    return json_unpack(line, "{sI sI ss ss ss ss ss ss ss!}", "seq", &out->seq, "time", &out->time,
                       "kind", &texts[KIND], "conversation", &texts[CONVERSATION], "facts",
                       &texts[FACTS], "content_hash", &texts[CONTENT_HASH], "hash", &texts[HASH],
                       "salt", &texts[SALT], "content", &texts[CONTENT]) == 0;
}

static bool read_bytes(const char *hex, uint8_t *room, size_t size, ProtobufCBinaryData *out)
{
    *out = bytes_of(room, hex[0] != '\0' ? size : 0);
    return hex_read(slice_of(hex), room, out->len);
}

static bool unpack_head(json_t *line, struct lines *out)
{
    json_int_t seq = 0;
    const char *hash, *signature;
    int public_only = 0;
    bool ok = json_unpack(line, "{sI ss ss sb!}", "head", &seq, "hash", &hash, "signature",
                          &signature, "public_only", &public_only) == 0 &&
              seq > 0 && read_bytes(hash, out->hash, sizeof out->hash, &out->head.hash) &&
              read_bytes(signature, out->signature, sizeof out->signature, &out->head.signature);
    out->head.seq = ok ? (uint64_t)seq : 0;
    out->public_only = public_only;
    return ok;
}

struct reader {
    struct lines *out;
    log_visitor *visit;
    void *context;
    struct buf room;
    bool done;
};

static bool take_fields(struct reader *reader, const struct fields *fields)
{
    uint8_t content_hash[AUDIT_HASH_BYTES] = { 0 }, hash[AUDIT_HASH_BYTES] = { 0 };
    uint8_t salt[AUDIT_SALT_BYTES] = { 0 };
    Pb__AuditRecord record = PB__AUDIT_RECORD__INIT;
    record.seq = (uint64_t)fields->seq;
    record.time = fields->time;
    record.kind = fields->texts[KIND];
    record.conversation = fields->texts[CONVERSATION];
    record.facts = fields->texts[FACTS];
    record.content = fields->texts[CONTENT];
    bool ok = read_bytes(fields->texts[CONTENT_HASH], content_hash, sizeof content_hash,
                         &record.content_hash) &&
              read_bytes(fields->texts[HASH], hash, sizeof hash, &record.hash) &&
              read_bytes(fields->texts[SALT], salt, sizeof salt, &record.salt);
    reader->done = ok && !reader->visit(reader->context, &record);
    return ok;
}

/* Many small values would take jansson far more memory than their text does. */
static bool has_few_values(struct slice line)
{
    size_t commas = 0;
    bool quoted = false;
    for (size_t i = 0; i < line.len; i += line.ptr[i] == '\\' ? 2 : 1) {
        quoted ^= line.ptr[i] == '"';
        commas += !quoted && line.ptr[i] == ',';
    }
    return commas < 2 + TEXTS;
}

/* The line lies in a buffer that ends with a NUL. */
static bool take_line(struct reader *reader, struct slice line)
{
    struct fields fields;
    /* Before trimming: a string that is never closed runs on through the spaces. */
    char *room = buf_reserve(&reader->room, line.len);
    line = slice_trim(slice_starts(line, "\xEF\xBB\xBF") ? slice_skip(line, 3) : line);
    if (line.len == 0 || reader->out->head.seq != 0)
        return line.len == 0;
    if (cut_fields(line, room, &fields))
        return take_fields(reader, &fields);
    if (!has_few_values(line))
        return false;
    json_t *parsed = json_loadb(line.ptr, line.len, JSON_REJECT_DUPLICATES, NULL);
    bool ok = unpack_fields(parsed, &fields) ? take_fields(reader, &fields)
                                             : unpack_head(parsed, reader->out);
    json_decref(parsed);
    return ok;
}

bool lines_read(struct lines *out, const char *path, log_visitor *visit, void *context,
                struct error *err)
{
    *out = (struct lines){ .head = PB__AUDIT_HEAD__INIT };
    struct reader reader = { .out = out, .visit = visit, .context = context };
    struct buf held = { 0 };
    int fd = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    ssize_t got = fd >= 0 ? 1 : -1;
    while (got > 0 && !reader.done && !out->unreadable) {
        size_t count = (got = read(fd, buf_reserve(&held, MIB), MIB)) > 0 ? (size_t)got : 0;
        const char *last = memrchr(held.ptr + held.len, '\n', count);
        buf_commit(&held, count);
        size_t whole = got == 0 ? held.len : last ? (size_t)(last + 1 - held.ptr) : 0;
        struct slice rest = { held.ptr, whole }, line;
        while (!reader.done && !out->unreadable && slice_split(&rest, '\n', &line))
            out->unreadable = !take_line(&reader, line);
        if (whole > 0)
            buf_drop_front(&held, whole);
        out->unreadable |= held.len > LINE_MAX_BYTES;
    }
    bool ok =
        got >= 0 || fail_errno(err, ERR_FILE, "That export cannot be read. Check its name.", path);
    fd_close(&fd);
    buf_free(&held);
    buf_free(&reader.room);
    return ok;
}
