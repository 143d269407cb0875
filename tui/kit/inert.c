#include "tui/kit/inert.h"

#include <arpa/inet.h>
#include <ctype.h>
#include <string.h>

#include "tui/kit/escape.h"

static const char composed[] = " [made up here: it could carry your data]";

/* These need no // to be live. */
static const char *const schemes[] = { "http",   "https", "ftp",  "file", "mailto", "tel",
                                       "sms",    "data",  "news", "man",  "magnet", "javascript",
                                       "callto", "sip",   "geo",  "xmpp", "ipfs",   "ipns" };
/* Any name with a dot is taken for a host, unless it ends like a file. */
static const char *const file_endings[] = {
    "txt",  "md",  "csv", "tsv",  "json", "xml", "html", "htm",  "pdf",  "doc",  "docx",
    "odt",  "rtf", "xls", "xlsx", "ods",  "ppt", "pptx", "odp",  "eml",  "mbox", "vcf",
    "ics",  "png", "jpg", "jpeg", "gif",  "tif", "tiff", "heic", "webp", "bmp",  "log",
    "conf", "ini", "js",  "py",   "sh",   "gz",  "mp3",  "mp4",
};
/* Even in the middle of a path, these make a host. */
static const char *const host_endings[] = { "com", "net", "org", "edu", "gov", "info", "io", "co" };

static bool is_listed(struct slice word, const char *const *list, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (strlen(list[i]) == word.len && strncasecmp(list[i], word.ptr, word.len) == 0)
            return true;
    return false;
}

static bool in_set(char byte, const char *set)
{
    return byte != '\0' && strchr(set, byte) != NULL;
}

static bool is_letter(char byte)
{
    return (byte & 0x80) || isalpha((unsigned char)byte);
}

static bool in_name(char byte)
{
    return is_letter(byte) || isdigit((unsigned char)byte) || in_set(byte, "-._+");
}

static bool has_www(struct slice name)
{
    for (size_t i = 0; i + strlen("www.") < name.len; i++)
        if (strncasecmp(name.ptr + i, "www.", strlen("www.")) == 0)
            return true;
    return false;
}

/* The ASCII letters and digits that `text` starts with: so, without a closing quote. */
static struct slice plain_start(struct slice text)
{
    size_t len = 0;
    while (len < text.len && !(text.ptr[len] & 0x80) && isalnum((unsigned char)text.ptr[len]))
        len++;
    return (struct slice){ text.ptr, len };
}

/* Such as 192.0.2.7, and not 1.200.000.000 or a date. */
static bool is_ip_address(struct slice text)
{
    char copy[INET_ADDRSTRLEN] = "";
    struct in_addr address;
    if (text.len >= sizeof copy)
        return false;
    memcpy(copy, text.ptr, text.len);
    return inet_pton(AF_INET, copy, &address) == 1;
}

/* A name may also hold a dash, a curly quote, or words of a script that has no spaces. */
static bool has_ip_address(struct slice name)
{
    while (name.len > 0) {
        struct slice word = plain_start(name);
        while (word.len < name.len && name.ptr[word.len] == '.') {
            struct slice part = plain_start(slice_skip(name, word.len + 1));
            if (part.len == 0)
                break;
            word.len += 1 + part.len;
        }
        if (is_ip_address(word))
            return true;
        name = slice_skip(name, word.len > 0 ? word.len : 1);
    }
    return false;
}

/* `next` is the byte after the name. */
static bool is_host(struct slice name, char next, bool in_path)
{
    while (name.len > 0 && in_set(name.ptr[name.len - 1], "._-")) {
        name.len--;
        next = name.ptr[name.len];
    }
    if (has_www(name))
        return true;
    const char *dot = memrchr(name.ptr, '.', name.len);
    if (dot == NULL || dot == name.ptr || dot[-1] == '.')
        return false;
    size_t before_dot = (size_t)(dot - name.ptr);
    struct slice last_part = slice_skip(name, before_dot + 1);
    struct slice ending = plain_start(last_part);
    struct slice beyond = slice_skip(last_part, ending.len);
    if (beyond.len > 1 && beyond.ptr[0] == '_' && is_letter(beyond.ptr[1]))
        return false; /* a setting, such as web.turn_seconds */
    if (is_listed(ending, host_endings, COUNT(host_endings)))
        return true;
    if (in_path)
        return false;
    if (has_ip_address(name))
        return true;
    if (!is_letter(last_part.ptr[0])) /* an address has more dots than 3.5/5 has */
        return next == '/' && memchr(name.ptr, '.', before_dot) != NULL;
    if (is_listed(ending, file_endings, COUNT(file_endings)))
        return next == '/' && ending.len == 2; /* md, py and sh are countries too */
    if (ending.len == 0)                       /* in another alphabet */
        return next == '/';
    return ending.len >= 2;
}

/* The byte at `index`, or a space past the end. */
static char byte_at(struct slice text, size_t index)
{
    if (index >= text.len)
        return ' ';
    return text.ptr[index];
}

/* `name` is a run of in_name() bytes, and `after` is all that follows it. */
static bool starts_link(struct slice name, struct slice after, bool in_path)
{
    char next = byte_at(after, 0);
    char second = byte_at(after, 1);
    if (slice_starts(after, "://"))
        return true;
    if (next == '@' && in_name(second))
        return true;
    if (next == ':' && !isspace((unsigned char)second) && is_listed(name, schemes, COUNT(schemes)))
        return true;
    if (in_set(next, "?#") && isalnum((unsigned char)second))
        next = '/'; /* a query carries data as a path does */
    return is_host(name, next, in_path);
}

/* After one slash, and not after the two of an address. */
static bool is_in_path(struct slice text, size_t start)
{
    if (start == 0 || text.ptr[start - 1] != '/')
        return false;
    return start == 1 || text.ptr[start - 2] != '/';
}

/* A link runs to the next space, less the punctuation of the sentence around it. */
static size_t end_of_link(struct slice text, size_t start, size_t name_end)
{
    size_t end = name_end;
    while (!isspace((unsigned char)byte_at(text, end)))
        end++;
    while (end > start + 1 && in_set(text.ptr[end - 1], ".,;!?)]>\"'*`"))
        end--;
    return end;
}

bool inert_next_link(struct slice *rest, struct slice *link)
{
    size_t start = 0;
    while (start < rest->len) {
        size_t end = start;
        while (in_name(byte_at(*rest, end)))
            end++;
        struct slice name = { rest->ptr + start, end - start };
        if (starts_link(name, slice_skip(*rest, end), is_in_path(*rest, start))) {
            end = end_of_link(*rest, start, end);
            *link = (struct slice){ name.ptr, end - start };
            *rest = slice_skip(*rest, end);
            return true;
        }
        start = end + 1;
    }
    return false;
}

/* The whole link must be known, and not only be the start of a known one. */
static bool is_known(struct slice link, struct slice known)
{
    if (known.len == 0)
        return false;
    const char *first = memmem(known.ptr, known.len, link.ptr, link.len);
    if (first == NULL)
        return false;
    known = slice_skip(known, (size_t)(first - known.ptr));
    struct slice other;
    while (inert_next_link(&known, &other))
        if (slice_equal(link, other))
            return true;
    return false;
}

static bool has_byte(struct slice text, char byte)
{
    return memchr(text.ptr, byte, text.len) != NULL;
}

static void add_link(struct buf *out, struct slice link, const struct buf *known)
{
    size_t marks = 0;
    for (size_t i = 0; i < link.len; i++) {
        if (in_set(link.ptr[i], ":.@")) {
            buf_printf(out, "[%c]", link.ptr[i]);
            marks++;
        } else {
            buf_putc(out, link.ptr[i]);
        }
    }
    bool is_email = has_byte(link, '@') && !has_byte(link, ':');
    bool has_room_for_data = marks > 1 || has_byte(link, '/') || has_byte(link, '?');
    if (is_ip_address(link)) /* it names a host and no more, as example.com does */
        has_room_for_data = false;
    if (known != NULL && !is_email && has_room_for_data && !is_known(link, buf_slice(known)))
        buf_puts(out, composed);
}

void inert_links(struct buf *out, struct slice text, const struct buf *known)
{
    const char *done = text.ptr;
    struct slice link;
    while (inert_next_link(&text, &link)) {
        buf_append(out, (struct slice){ done, (size_t)(link.ptr - done) });
        add_link(out, link, known);
        done = text.ptr;
    }
    buf_append(out, text);
}

const char *inert_dead_links(const char *text, struct arena *arena)
{
    struct buf escaped = { 0 };
    struct buf dead = { 0 };
    escape_append(&escaped, slice_of(text));
    inert_links(&dead, buf_slice(&escaped), NULL);
    buf_free(&escaped);
    return arena_take(arena, &dead);
}

void inert_stream_add(struct inert_stream *stream, struct slice untrusted_text, struct buf *out)
{
    struct buf escaped = { 0 };
    struct buf words = { 0 };
    escape_append(&escaped, untrusted_text);
    picture_filter_add(&stream->pictures, buf_slice(&escaped), &words);
    inert_links(out, buf_slice(&words), stream->known);
    buf_free(&escaped);
    buf_free(&words);
}

void inert_stream_end(struct inert_stream *stream, struct buf *out)
{
    struct buf words = { 0 };
    picture_filter_end(&stream->pictures, &words);
    inert_links(out, buf_slice(&words), stream->known);
    buf_free(&words);
}

static const char *inert_whole(const char *untrusted_text, const struct buf *known,
                               struct arena *arena)
{
    struct inert_stream stream = { .known = known };
    struct buf text = { 0 };
    inert_stream_add(&stream, slice_of(untrusted_text), &text);
    inert_stream_end(&stream, &text);
    return arena_take(arena, &text);
}

const char *inert_text(const char *untrusted_text, struct slice known, struct arena *arena)
{
    struct buf links = { 0 };
    buf_append(&links, known);
    const char *text = inert_whole(untrusted_text, &links, arena);
    buf_free(&links);
    return text;
}

const char *inert_passage(const char *untrusted_text, struct arena *arena)
{
    return inert_whole(untrusted_text, NULL, arena);
}

const char *inert_line(const char *untrusted_text, struct arena *arena)
{
    struct slice line = slice_of(escape_line(untrusted_text, arena));
    if (picture_could_hold(line))
        return picture_remark;
    struct buf text = { 0 };
    inert_links(&text, line, NULL);
    return arena_take(arena, &text);
}

bool message_is_local_output(const Pb__Message *message)
{
    return message->role != PB__MESSAGE__ROLE__USER && message->side != PB__SIDE__WEB;
}

void inert_add_known(struct buf *known, const Pb__Transcript *transcript)
{
    if (transcript == NULL)
        return;
    for (size_t i = 0; i < transcript->n_messages; i++) {
        if (message_is_local_output(transcript->messages[i]))
            continue;
        struct slice rest = slice_of(transcript->messages[i]->text);
        struct slice link;
        while (known->len < 16 * KIB && inert_next_link(&rest, &link))
            buf_printf(known, "%.*s\n", (int)link.len, link.ptr);
    }
}

const char *inert_message(const Pb__Message *message, Pb__Side side, struct slice known,
                          struct arena *arena)
{
    if (message_is_local_output(message))
        return inert_text(message->text, known, arena);
    if (side == PB__SIDE__WEB)
        return message->text;
    if (message->role == PB__MESSAGE__ROLE__USER)
        return inert_dead_links(message->text, arena);
    return inert_passage(message->text, arena);
}

const char *inert_title(const Pb__Conversation *conversation, struct arena *arena)
{
    const char *title = escape_line(conversation->title, arena);
    if (conversation->side == PB__SIDE__WEB)
        return title;
    return inert_dead_links(title, arena);
}
