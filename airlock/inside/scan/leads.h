/* Asking the index which stretches of the files share a print with the scanned text. */
#ifndef AIRLOCK_LEADS_H
#define AIRLOCK_LEADS_H

#include <sqlite3.h>

#include "airlock/inside/scan/letters.h"
#include "airlock/inside/scan/unstyled.h"

enum lead_kind { LEAD_IDENTIFIER, LEAD_RUN, LEAD_UNSTYLED_RUN, LEAD_KINDS };

/* A print of the scanned text. It is of `count` letters from `first`, which for LEAD_UNSTYLED_RUN
 * are those of the unstyled text. */
struct lead {
    uint32_t print, first;
    uint32_t next; /* the next with the same slot, counted from 1 */
    uint8_t kind, count;
    uint16_t followed; /* how often; it stops counting at its highest value */
};

/* The caller frees `at`. */
struct leads {
    struct lead *at;
    size_t count, room;
    uint32_t *slots;
    unsigned shift;
};

struct leads leads_of(const struct letters *letters, const struct unstyled *unstyled,
                      struct arena *arena);

struct follower {
    /* False once nothing is to be gained from another stretch that has this print. */
    bool (*wants)(void *context, const struct lead *lead);
    /* `kinds` says which kinds of lead led here. The text is valid UTF-8. */
    void (*compare)(void *context, const char *path, struct slice text,
                    const bool kinds[static LEAD_KINDS]);
    void *context;
    int64_t deadline_ms;
};

/* False unless every lead was followed. */
MUST_CHECK bool leads_follow(struct leads *leads, sqlite3 *index, const struct follower *follower);

#endif
