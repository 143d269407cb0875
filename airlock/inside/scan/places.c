#include "airlock/inside/scan/places.h"

#include "airlock/inside/scan/window.h"

/* Most slots are empty, so that most of a file's windows cost one load. */
enum { SLOT_BITS_MIN = 14, HASH_BITS = 64 };

struct places places_of(const int32_t *letters, size_t count, size_t width, struct arena *arena)
{
    unsigned bits = SLOT_BITS_MIN;
    while (((size_t)1 << bits) < count)
        bits++;
    struct places places = { .first = arena_alloc(arena, sizeof(uint32_t) << bits),
                             .next = arena_alloc(arena, sizeof(uint32_t) * (count + 1)),
                             .hashes = arena_alloc(arena, sizeof(uint64_t) * (count + 1)),
                             .width = width,
                             .shift = HASH_BITS - bits };
    struct window window = window_of(width);
    for (size_t place = 1; place <= count; place++)
        places.hashes[place] = window_add(&window, letters[place - 1]);

    /* Linked from the back, so that a match with no disguise comes first. */
    size_t unbroken = 0; /* letters from `start` up to the next 0 */
    for (size_t left = count; left > 0; left--) {
        size_t start = left - 1;
        if (letters[start] == 0)
            unbroken = 0;
        else
            unbroken++;
        if (unbroken < width)
            continue;
        uint32_t place = (uint32_t)(start + width);
        uint32_t *list = places_list(&places, places.hashes[place]);
        places.next[place] = *list;
        *list = place;
    }
    return places;
}
