#include "agents/inside/reader/mailbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/reader/kind.h"
#include "agents/inside/reader/mail_headers.h"

/* Most messages are short, so the window starts small and grows. */
#define WINDOW_MIN (8 * KIB)
#define WINDOW_MAX (256 * KIB)

/* Where the first message starts whose line break before it lies below `until`, or 0. */
static size_t find_start(struct slice bytes, size_t until)
{
    static const char mark[] = "\nFrom ";
    size_t at = 0;
    while (at < until) {
        const char *found = memmem(bytes.ptr + at, bytes.len - at, mark, strlen(mark));
        if (found == NULL)
            return 0;
        at = (size_t)(found - bytes.ptr) + 1;
        if (at <= until && mail_starts_with_envelope(slice_skip(bytes, at)))
            return at;
    }
    return 0;
}

size_t mailbox_first_length(struct slice bytes)
{
    size_t next = find_start(bytes, bytes.len);
    if (next == 0)
        return bytes.len;
    return next;
}

/* Short only at the end of the file. */
static bool read_window(int fd, int64_t offset, size_t size, struct buf *window)
{
    buf_truncate(window, 0);
    while (window->len < size) {
        size_t wanted = size - window->len;
        ssize_t got = pread(fd, buf_reserve(window, wanted), wanted, offset + (int64_t)window->len);
        if (got == 0)
            break;
        if (got > 0)
            buf_commit(window, (size_t)got);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

bool mailbox_is(int fd, struct reading_hints hints)
{
    struct buf window = { 0 };
    bool is = false;
    if (read_window(fd, 0, WINDOW_MIN, &window)) {
        struct slice start = buf_slice(&window);
        if (slice_starts(start, UTF8_BOM))
            start = slice_skip(start, strlen(UTF8_BOM));
        is = slice_starts(start, "From ") && kind_of_text(start, hints) == KIND_MAILBOX;
    }
    buf_free(&window);
    return is;
}

/* Where the message at `offset` ends, or -1. */
static int64_t find_end(int fd, int64_t offset, struct buf *window)
{
    size_t size = WINDOW_MIN;
    while (read_window(fd, offset, size, window)) {
        if (window->len < size)
            return offset + (int64_t)mailbox_first_length(buf_slice(window));
        /* A line near the window's end is judged in the next, which shows what follows it. */
        size_t judged = size - MAIL_ENVELOPE_VIEW;
        size_t next = find_start(buf_slice(window), judged);
        if (next > 0)
            return offset + (int64_t)next;
        offset += (int64_t)judged;
        if (size < WINDOW_MAX)
            size *= 2;
    }
    return -1;
}

bool mailbox_next(int fd, int64_t *position, struct file_part *message)
{
    struct buf window = { 0 };
    int64_t end = find_end(fd, *position, &window);
    int failure = errno;
    buf_free(&window);
    if (end < 0) {
        errno = failure;
        return false;
    }
    errno = 0;
    if (end == *position)
        return false;
    *message = (struct file_part){ fd, *position, end - *position };
    *position = end;
    return true;
}
