/* Slices and growing buffers. The arithmetic on lengths is done here, so that callers need none. */
#include "base/buf.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct slice slice_of(const char *text)
{
    return (struct slice){ text, strlen(text) };
}

bool slice_equal(struct slice a, struct slice b)
{
    if (a.len != b.len)
        return false;
    return a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0;
}

bool slice_starts(struct slice whole, const char *prefix)
{
    struct slice part = slice_of(prefix);
    if (part.len > whole.len)
        return false;
    struct slice start = { whole.ptr, part.len };
    return slice_equal(start, part);
}

bool slice_ends(struct slice whole, const char *suffix)
{
    struct slice part = slice_of(suffix);
    if (part.len > whole.len)
        return false;
    struct slice end = slice_skip(whole, whole.len - part.len);
    return slice_equal(end, part);
}

struct slice slice_skip(struct slice whole, size_t count)
{
    if (count >= whole.len)
        return slice_of("");
    return (struct slice){ whole.ptr + count, whole.len - count };
}

static bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

struct slice slice_trim(struct slice whole)
{
    while (whole.len > 0 && is_space(whole.ptr[0]))
        whole = slice_skip(whole, 1);
    while (whole.len > 0 && is_space(whole.ptr[whole.len - 1]))
        whole.len--;
    return whole;
}

bool slice_split(struct slice *rest, char separator, struct slice *part)
{
    if (rest->len == 0)
        return false;
    const char *end = memchr(rest->ptr, separator, rest->len);
    *part = *rest;
    if (end != NULL)
        part->len = (size_t)(end - rest->ptr);
    *rest = slice_skip(*rest, part->len + 1);
    return true;
}

bool slice_line(struct slice *rest, struct slice *line)
{
    if (rest->len == 0)
        return false;
    size_t len = 0;
    while (len < rest->len && rest->ptr[len] != '\n' && rest->ptr[len] != '\r')
        len++;
    *line = (struct slice){ rest->ptr, len };
    *rest = slice_skip(*rest, len);
    if (slice_starts(*rest, "\r\n"))
        *rest = slice_skip(*rest, 2);
    else
        *rest = slice_skip(*rest, 1);
    return true;
}

/* A new buffer starts with this much room to spare, so that a short text is allocated once. */
enum { SPARE_BYTES = 63 };

char *buf_reserve(struct buf *buf, size_t count)
{
    if (count > SIZE_MAX / 4 - buf->len) /* subtract: a sum could wrap */
        out_of_memory();
    if (buf->ptr == NULL || buf->len + count >= buf->cap) {
        size_t needed = buf->len + count + 1;
        buf->cap *= 2;
        if (buf->cap < needed)
            buf->cap = needed + SPARE_BYTES;
        buf->ptr = xreallocarray(buf->ptr, buf->cap, 1);
        buf->ptr[buf->len] = '\0';
    }
    return buf->ptr + buf->len;
}

void buf_commit(struct buf *buf, size_t count)
{
    assert(count < buf->cap - buf->len);
    buf->len += count;
    buf->ptr[buf->len] = '\0';
}

void buf_append(struct buf *buf, struct slice bytes)
{
    char *room = buf_reserve(buf, bytes.len);
    if (bytes.len > 0)
        memcpy(room, bytes.ptr, bytes.len);
    buf_commit(buf, bytes.len);
}

void buf_puts(struct buf *buf, const char *text)
{
    buf_append(buf, slice_of(text));
}

void buf_putc(struct buf *buf, char byte)
{
    *buf_reserve(buf, 1) = byte;
    buf_commit(buf, 1);
}

void buf_printf(struct buf *buf, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int len = vsnprintf(NULL, 0, format, args);
    va_end(args);
    assert(len >= 0);
    char *room = buf_reserve(buf, (size_t)len);
    va_start(args, format);
    vsnprintf(room, (size_t)len + 1, format, args);
    va_end(args);
    buf_commit(buf, (size_t)len);
}

void buf_truncate(struct buf *buf, size_t len)
{
    if (len < buf->len) {
        buf->len = len;
        buf->ptr[len] = '\0';
    }
}

void buf_drop_front(struct buf *buf, size_t count)
{
    struct slice kept = slice_skip(buf_slice(buf), count);
    if (kept.len > 0)
        memmove(buf->ptr, kept.ptr, kept.len);
    buf_truncate(buf, kept.len);
}

struct slice buf_slice(const struct buf *buf)
{
    return (struct slice){ buf_text(buf), buf->len };
}

const char *buf_text(const struct buf *buf)
{
    if (buf->ptr == NULL)
        return "";
    return buf->ptr;
}

void buf_free(struct buf *buf)
{
    free(buf->ptr);
    *buf = (struct buf){ 0 };
}
