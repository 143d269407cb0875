/* Memory with one owner and one lifetime: a message, a request or a job. Starts as { 0 }. */
#ifndef BASE_ARENA_H
#define BASE_ARENA_H

#include "base/buf.h"

struct arena {
    struct arena_block *blocks;
    size_t used; /* bytes handed out, for callers that enforce a cap */
};

/* The memory is zeroed. */
NEVER_NULL void *arena_alloc(struct arena *arena, size_t size);
NEVER_NULL void *arena_copy(struct arena *arena, const void *bytes, size_t size);
NEVER_NULL char *arena_text(struct arena *arena, struct slice bytes);
/* Copies the text that `buf` holds, and frees `buf`. */
NEVER_NULL char *arena_take(struct arena *arena, struct buf *buf);
NEVER_NULL char *arena_strdup(struct arena *arena, const char *text);
NEVER_NULL PRINTF_LIKE(2, 3) char *arena_printf(struct arena *arena, const char *format, ...);
NEVER_NULL void *arena_grow(struct arena *arena, void *items, size_t count, size_t size);
/* Moves all that `other` holds into `arena`. */
void arena_adopt(struct arena *arena, struct arena *other);
void arena_free(struct arena *arena);

/* Strings that an arena owns. Starts as { 0 }, and grows with ARENA_PUSH. */
struct string_list {
    const char **items;
    size_t count;
};

/* Appends to an array that began empty and has only ever grown this way. */
#define ARENA_PUSH(arena, items, count, item)                                                      \
    ((items) = arena_grow(arena, (void *)(items), count, sizeof(__typeof__(*(items)))),            \
     (items)[count] = (item), (count)++)

/* Moves an array that was made in another way, such as by the codec, to one that can be pushed to.
 */
void *arena_growable(struct arena *arena, const void *items, size_t count, size_t size);
#define ARENA_LET_GROW(arena, items, count)                                                        \
    ((items) = arena_growable(arena, (const void *)(items), count, sizeof(__typeof__(*(items)))))

#endif
