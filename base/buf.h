/* Bytes travel with their length. A slice borrows them; a buffer owns them. */
#ifndef BASE_BUF_H
#define BASE_BUF_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

struct slice {
    const char *ptr;
    size_t len;
};

struct slice slice_of(const char *text);
bool slice_equal(struct slice a, struct slice b);
bool slice_starts(struct slice whole, const char *prefix);
bool slice_ends(struct slice whole, const char *suffix);
struct slice slice_skip(struct slice whole, size_t count);
/* Drops ASCII white space from both ends. */
struct slice slice_trim(struct slice whole);
/* Takes the part before the next separator off `rest`. False when nothing is left. */
bool slice_split(struct slice *rest, char separator, struct slice *part);
/* The same for a file that a person saved, whose lines may end in LF, CR LF or CR. */
bool slice_line(struct slice *rest, struct slice *line);

/* Starts as { 0 }. Once written to, it has a NUL after its last byte. */
struct buf {
    char *ptr;
    size_t len, cap;
};

void buf_append(struct buf *buf, struct slice bytes);
void buf_puts(struct buf *buf, const char *text);
void buf_putc(struct buf *buf, char byte);
PRINTF_LIKE(2, 3) void buf_printf(struct buf *buf, const char *format, ...);
/* Gives room for `count` more bytes; buf_commit() then says how many of them were filled. */
NEVER_NULL char *buf_reserve(struct buf *buf, size_t count);
void buf_commit(struct buf *buf, size_t count);
void buf_truncate(struct buf *buf, size_t len);
void buf_drop_front(struct buf *buf, size_t count);
/* Both borrow, until the next change. */
struct slice buf_slice(const struct buf *buf);
NEVER_NULL const char *buf_text(const struct buf *buf);
void buf_free(struct buf *buf);

#endif
