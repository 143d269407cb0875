#include "tui/kit/inert.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/kit/escape.h"

static const char composed[] = " [made up here: it could carry your data]";
static const char withheld[] = "[picture withheld: it could be a code to scan]";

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

static bool is_host(struct slice name, char next, bool in_path)
{
    while (name.len > 0 && in_set(name.ptr[name.len - 1], "._-"))
        next = name.ptr[--name.len];
    for (size_t i = 0; i + 4 < name.len; i++)
        if (strncasecmp(name.ptr + i, "www.", 4) == 0)
            return true;
    const char *dot = memrchr(name.ptr, '.', name.len);
    if (dot == NULL || dot == name.ptr || dot[-1] == '.')
        return false;
    struct slice last = slice_skip(name, (size_t)(dot - name.ptr) + 1), ending = { last.ptr, 0 };
    while (ending.len < last.len && !(last.ptr[ending.len] & 0x80) &&
           isalnum(last.ptr[ending.len] & 0x7F))
        ending.len++; /* without a closing quote */
    if (ending.len + 1 < last.len && last.ptr[ending.len] == '_' &&
        is_letter(last.ptr[ending.len + 1]))
        return false; /* a setting, such as web.turn_seconds */
    if (in_path || is_listed(ending, host_endings, COUNT(host_endings)))
        return is_listed(ending, host_endings, COUNT(host_endings));
    if (!is_letter(last.ptr[0])) /* an address has more dots than 3.5/5 has */
        return next == '/' && memchr(name.ptr, '.', (size_t)(dot - name.ptr)) != NULL;
    if (is_listed(ending, file_endings, COUNT(file_endings)))
        return next == '/' && ending.len == 2; /* md, py and sh are countries too */
    return ending.len >= 2 || (ending.len == 0 && next == '/');
}

/* `name` is a run of in_name() bytes, and `after` is all that follows it. */
static bool starts_link(struct slice name, struct slice after, bool in_path)
{
    char next = after.len > 0 ? after.ptr[0] : ' ';
    bool more = after.len > 1 && !isspace((unsigned char)after.ptr[1]);
    if (slice_starts(after, "://") || (next == '@' && more && in_name(after.ptr[1])))
        return true;
    if (next == ':' && more && is_listed(name, schemes, COUNT(schemes)))
        return true;
    bool query = in_set(next, "?#") && more && isalnum((unsigned char)after.ptr[1]);
    return is_host(name, query ? '/' : next, in_path);
}

bool inert_next_link(struct slice *rest, struct slice *link)
{
    const char *text = rest->ptr;
    for (size_t start = 0, end; start < rest->len; start = end + 1) {
        for (end = start; end < rest->len && in_name(text[end]);)
            end++;
        bool in_path = start > 0 && text[start - 1] == '/' && (start < 2 || text[start - 2] != '/');
        if (!starts_link((struct slice){ text + start, end - start }, slice_skip(*rest, end),
                         in_path))
            continue;
        size_t least = end + 1 < rest->len ? end + 1 : end;
        while (end < rest->len && !isspace((unsigned char)text[end]))
            end++;
        while (end > start + 1 && end >= least && in_set(text[end - 1], ".,;!?)]>\"'*`"))
            end--;
        *link = (struct slice){ text + start, end - start };
        *rest = slice_skip(*rest, end);
        return true;
    }
    return false;
}

/* The whole link must be known, and not only be the start of a known one. */
static bool is_known(struct slice link, struct slice known)
{
    const char *at = known.len > 0 ? memmem(known.ptr, known.len, link.ptr, link.len) : NULL;
    if (at == NULL)
        return false;
    known = slice_skip(known, (size_t)(at - known.ptr));
    for (struct slice other; inert_next_link(&known, &other);)
        if (slice_equal(link, other))
            return true;
    return false;
}

static void add_links(struct buf *out, struct slice line, const struct slice *known)
{
    const char *done = line.ptr, *end = line.ptr + line.len;
    for (struct slice link; inert_next_link(&line, &link); done = link.ptr + link.len) {
        buf_append(out, (struct slice){ done, (size_t)(link.ptr - done) });
        size_t marks = 0;
        for (size_t i = 0; i < link.len; i++) {
            bool mark = in_set(link.ptr[i], ":.@");
            buf_printf(out, mark ? "[%c]" : "%c", link.ptr[i]);
            marks += mark;
        }
        bool address = memchr(link.ptr, '@', link.len) && !memchr(link.ptr, ':', link.len);
        bool has_room =
            marks > 1 || memchr(link.ptr, '/', link.len) || memchr(link.ptr, '?', link.len);
        if (known != NULL && !address && has_room && !is_known(link, *known))
            buf_puts(out, composed);
    }
    buf_append(out, (struct slice){ done, (size_t)(end - done) });
}

static bool is_block(int32_t point)
{
    static const int32_t ranges[][2] = {
        { 0x2580, 0x25FF },   { 0x26AA, 0x26AC },   { 0x2800, 0x28FF },   { 0x2B1B, 0x2B2F },
        { 0x1CC00, 0x1CEBF }, { 0x1F311, 0x1F315 }, { 0x1F532, 0x1F539 }, { 0x1F780, 0x1F7FF },
        { 0x1FB00, 0x1FBFF }, { 0xFFED, 0xFFEE },
    };
    for (size_t i = 0; point >= ranges[0][0] && i < COUNT(ranges); i++)
        if (point >= ranges[i][0] && point <= ranges[i][1])
            return true;
    return false;
}

/* What a line is drawn with. A picture of dots needs few different characters. */
struct palette {
    int32_t points[3];
    size_t count, blocks, dots;
    bool too_many;
};

static void palette_add(struct palette *palette, int32_t point)
{
    /* Rules, tables and sums are made of these, and they are too thin to scan. */
    bool thin = point <= ' ' || (point < 0x80 && in_set((char)point, "-_=|+:.,012345679")) ||
                (point >= 0x2500 && point < 0x2580);
    size_t i = 0;
    while (i < palette->count && palette->points[i] != point)
        i++;
    if (!thin && i == palette->count && !(palette->too_many |= i == COUNT(palette->points)))
        palette->points[palette->count++] = point;
    palette->dots += thin ? 0 : point < 0x80 ? 1 : 2;
    palette->blocks += is_block(point);
}

/* The smallest code is 11 dots wide, and one block can hold two. A bullet is not art. */
static bool is_art(struct slice line)
{
    struct palette palette = { 0 };
    while (line.len > 0)
        palette_add(&palette, utf8_next(&line));
    return palette.blocks >= 4 || (!palette.too_many && palette.dots >= 11);
}

static void add_lines(struct buf *out, struct slice untrusted_text, const struct slice *known)
{
    struct buf plain = { 0 };
    escape_append(&plain, untrusted_text);
    bool in_art = false;
    const char *end = buf_text(&plain) + plain.len;
    for (struct slice rest = buf_slice(&plain), line; slice_split(&rest, '\n', &line);) {
        bool art = is_art(line), said = art && in_art;
        if (!art)
            add_links(out, line, known);
        else if (!said)
            buf_puts(out, withheld);
        if (!said && line.ptr + line.len < end)
            buf_putc(out, '\n');
        in_art = art;
    }
    buf_free(&plain);
}

void inert_append(struct buf *out, struct slice untrusted_text, struct slice known)
{
    add_lines(out, untrusted_text, &known);
}

/* Up to the last whole word; but where a line might still be art, wait for more of it. */
size_t inert_settled(struct slice text)
{
    size_t settled = 0;
    struct palette palette = { 0 };
    for (struct slice rest = text; rest.len > 0;) {
        int32_t point = utf8_next(&rest);
        palette_add(&palette, point);
        if (point == '\n' || (point == ' ' && palette.too_many && palette.blocks == 0))
            settled = text.len - rest.len;
        if (point == '\n')
            palette = (struct palette){ 0 };
    }
    return settled;
}

static const char *lines_in(struct arena *arena, const char *untrusted_text,
                            const struct slice *known)
{
    struct buf text = { 0 };
    add_lines(&text, slice_of(untrusted_text), known);
    return arena_take(arena, &text);
}

const char *inert_text(const char *untrusted_text, struct slice known, struct arena *arena)
{
    return lines_in(arena, untrusted_text, &known);
}

const char *inert_passage(const char *untrusted_text, struct arena *arena)
{
    return lines_in(arena, untrusted_text, NULL);
}

const char *inert_line(const char *untrusted_text, struct arena *arena)
{
    return lines_in(arena, escape_line(untrusted_text, arena), NULL);
}

static bool is_local_output(const Pb__Message *message)
{
    return message->role != PB__MESSAGE__ROLE__USER && message->side != PB__SIDE__WEB;
}

void inert_add_known(struct buf *known, const Pb__Transcript *transcript)
{
    for (size_t i = 0; transcript != NULL && i < transcript->n_messages; i++) {
        struct slice rest = slice_of(transcript->messages[i]->text), link;
        while (!is_local_output(transcript->messages[i]) && known->len < 16 * KIB &&
               inert_next_link(&rest, &link))
            buf_printf(known, "%.*s\n", (int)link.len, link.ptr);
    }
}

const char *inert_message(const Pb__Message *message, struct slice known, struct arena *arena)
{
    return is_local_output(message) ? inert_text(message->text, known, arena) : message->text;
}
