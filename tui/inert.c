#include "tui/inert.h"

#include <ctype.h>
#include <string.h>

#include "base/utf8.h"
#include "tui/plain.h"

static const char composed[] = " [made up here: it could carry your data]";
static const char withheld[] = "[picture withheld: it could be a code to scan]";

/* These need no // to be live. */
static const char *const schemes[] = { "http",   "https", "ftp",  "file", "mailto", "tel",
                                       "sms",    "data",  "news", "man",  "magnet", "javascript",
                                       "callto", "sip",   "geo",  "xmpp", "ipfs",   "ipns" };
/* A bare name is a link only with these, so that Budget.xlsx stays a file. */
static const char *const endings[] = {
    "com", "net", "org",  "edu", "gov", "info", "biz", "io", "co", "me", "dev", "app",
    "xyz", "top", "site", "uk",  "de",  "fr",   "ru",  "cn", "eu", "us", "ly",  "example"
};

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

static bool is_host(struct slice name, char next)
{
    while (name.len > 0 && name.ptr[name.len - 1] == '.')
        next = name.ptr[--name.len];
    const char *dot = memrchr(name.ptr, '.', name.len);
    if (dot == NULL || dot == name.ptr)
        return false;
    struct slice ending = slice_skip(name, (size_t)(dot - name.ptr) + 1);
    bool numbers = !is_letter(ending.ptr[0]); /* an address has more dots than 3.5/5 has */
    if (numbers)
        return next == '/' && memchr(name.ptr, '.', (size_t)(dot - name.ptr)) != NULL;
    return next == '/' || (name.len > 4 && strncasecmp(name.ptr, "www.", 4) == 0) ||
           is_listed(ending, endings, COUNT(endings));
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
    return !in_path && is_host(name, in_set(next, "?#:") && more ? '/' : next);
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
        for (size_t i = 0; i < link.len; i++)
            if (in_set(link.ptr[i], ":.@"))
                buf_printf(out, "[%c]", link.ptr[i]);
            else
                buf_putc(out, link.ptr[i]);
        bool address = memchr(link.ptr, '@', link.len) && !memchr(link.ptr, ':', link.len);
        if (known != NULL && !address && !is_known(link, *known))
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

static const char dark_letters[] = "#@XMW%&$8BHN";

/* The smallest code is 11 dots wide, and one character can hold two. A bullet is not art. */
static bool is_art(struct slice line)
{
    size_t blocks = 0, dark = 0, other = 0;
    while (line.len > 0) {
        int32_t point = utf8_next(&line);
        blocks += is_block(point);
        if (point > ' ')
            *(point < 0x80 && in_set((char)point, dark_letters) ? &dark : &other) += 1;
    }
    return blocks >= 4 || (dark >= 7 && other <= dark / 4);
}

static void add_lines(struct buf *out, struct slice untrusted_text, const struct slice *known)
{
    struct buf plain = { 0 };
    plain_append(&plain, untrusted_text);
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

/* Up to the last whole word; but from a word that might be art, wait for the end of its line. */
size_t inert_settled(struct slice text)
{
    size_t settled = 0;
    bool waiting = false, all_dark = true, empty = true;
    for (struct slice rest = text; rest.len > 0;) {
        int32_t point = utf8_next(&rest);
        if (point != ' ' && point != '\n') {
            waiting |= is_block(point);
            all_dark &=
                point < 0x80 && (in_set((char)point, dark_letters) || !isalnum(point & 0x7F));
            empty = false;
            continue;
        }
        waiting = point != '\n' && (waiting || (all_dark && !empty && settled == 0));
        settled = waiting ? settled : text.len - rest.len;
        all_dark = empty = true;
    }
    return settled;
}

const char *inert_line(const char *untrusted_text, struct arena *arena)
{
    struct buf text = { 0 };
    add_lines(&text, slice_of(plain_line(untrusted_text, arena)), NULL);
    const char *line = arena_text(arena, buf_slice(&text));
    buf_free(&text);
    return line;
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
    if (!is_local_output(message))
        return message->text;
    struct buf text = { 0 };
    inert_append(&text, slice_of(message->text), known);
    const char *copy = arena_text(arena, buf_slice(&text));
    buf_free(&text);
    return copy;
}
