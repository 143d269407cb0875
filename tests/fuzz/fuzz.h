/* What the libFuzzer targets share. Each defines fuzz_one(), and states its properties with
 * assert(). */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#undef NDEBUG
#include <assert.h>
#include <string.h>

#include "base/arena.h"
#include "base/utf8.h"

/* The arena is freed afterwards. */
static void fuzz_one(struct slice input, struct arena *arena);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct arena arena = { 0 };
    fuzz_one((struct slice){ (const char *)data, size }, &arena);
    arena_free(&arena);
    return 0;
}

/* Written out apart from the product's own lists: valid UTF-8, with no control but those in
 * `allowed`, and nothing that turns the direction of text. */
static inline void assert_only_text(struct slice text, const char *allowed)
{
    while (text.len > 0) {
        int32_t point = utf8_next(&text);
        assert(point >= ' ' || (point > 0 && strchr(allowed, point) != NULL));
        assert(point < 0x7F || point > 0x9F);
        assert(point != 0x061C && point != 0x200E && point != 0x200F);
        assert((point < 0x2028 || point > 0x202E) && (point < 0x2066 || point > 0x2069));
    }
}

#endif
