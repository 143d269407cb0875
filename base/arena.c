/* An arena is a list of blocks. Memory is cut from the newest block, and all are freed together. */
#include "base/arena.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef AIRLOCK_SANITIZE
enum { BLOCK_SIZE = 0 }; /* a block for each allocation, so that ASan sees every overrun */
#else
enum { BLOCK_SIZE = 4000 };
#endif

struct arena_block {
    struct arena_block *next;
    size_t used, size;
    alignas(max_align_t) char bytes[];
};

/* Where the next allocation in this block would start, aligned for any type. */
static size_t next_start(const struct arena_block *block)
{
    const size_t alignment = alignof(max_align_t);
    return (block->used + alignment - 1) / alignment * alignment;
}

static void add_block(struct arena *arena, size_t size)
{
    size_t room = BLOCK_SIZE;
    if (size > room)
        room = size;
    struct arena_block *block = xcalloc(1, sizeof *block + room);
    block->next = arena->blocks;
    block->size = room;
    arena->blocks = block;
}

void *arena_alloc(struct arena *arena, size_t size)
{
    if (size > SIZE_MAX / 4) /* so that no sum below can wrap */
        out_of_memory();
    if (arena->blocks == NULL || next_start(arena->blocks) + size > arena->blocks->size)
        add_block(arena, size);
    struct arena_block *block = arena->blocks;
    size_t start = next_start(block);
    block->used = start + size;
    arena->used += size;
    return block->bytes + start;
}

void *arena_copy(struct arena *arena, const void *bytes, size_t size)
{
    void *copy = arena_alloc(arena, size);
    if (size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

char *arena_text(struct arena *arena, struct slice bytes)
{
    char *copy = arena_alloc(arena, bytes.len + 1);
    if (bytes.len > 0)
        memcpy(copy, bytes.ptr, bytes.len);
    return copy;
}

char *arena_take(struct arena *arena, struct buf *buf)
{
    char *text = arena_text(arena, buf_slice(buf));
    buf_free(buf);
    return text;
}

char *arena_strdup(struct arena *arena, const char *text)
{
    return arena_text(arena, slice_of(text));
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int len = vasprintf(&text, format, args);
    va_end(args);
    if (len < 0)
        out_of_memory();
    char *copy = arena_strdup(arena, text);
    free(text);
    return copy;
}

/* The capacity is never stored: an array is full when its count is zero or a power of two. */
void *arena_grow(struct arena *arena, void *items, size_t count, size_t size)
{
    if (count == 0)
        return arena_alloc(arena, size);
    bool is_full = (count & (count - 1)) == 0;
    if (!is_full)
        return items;
    void *larger = arena_alloc(arena, 2 * count * size);
    memcpy(larger, items, count * size);
    return larger;
}

void arena_adopt(struct arena *arena, struct arena *other)
{
    struct arena_block **end = &other->blocks;
    while (*end != NULL)
        end = &(*end)->next;
    *end = arena->blocks;
    *arena = (struct arena){ other->blocks, arena->used + other->used };
    *other = (struct arena){ 0 };
}

void arena_free(struct arena *arena)
{
    while (arena->blocks != NULL) {
        struct arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->used = 0;
}

void *arena_growable(struct arena *arena, const void *items, size_t count, size_t size)
{
    size_t room = 1; /* arena_grow() takes it to be a power of two */
    while (room < count)
        room *= 2;
    void *moved = arena_alloc(arena, room * size);
    if (count > 0)
        memcpy(moved, items, count * size);
    return moved;
}
