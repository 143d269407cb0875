#include "agents/inside/index/nearby.h"

/* Below this, opening the index a second time costs more than it saves. */
enum { PASSAGES_FOR_A_THREAD = 100000 };

static void scan_snapshot(struct database *index, void *context)
{
    struct nearby_scan *scan = context;
    scan->found = vectors_near(index, scan->query, scan->wanted, &scan->arena);
}

static void *run_thread(void *context)
{
    struct nearby_scan *scan = context;
    scan->whole = database_read(scan_snapshot, scan);
    return NULL;
}

void nearby_begin(struct nearby_scan *scan, struct vector query, size_t wanted, int64_t passages)
{
    *scan = (struct nearby_scan){ .query = query, .wanted = wanted };
    if (passages >= PASSAGES_FOR_A_THREAD)
        scan->has_thread = pthread_create(&scan->thread, NULL, run_thread, scan) == 0;
}

struct neighbours nearby_finish(struct nearby_scan *scan, struct database *index,
                                struct arena *arena)
{
    if (scan->has_thread)
        pthread_join(scan->thread, NULL);
    arena_adopt(arena, &scan->arena);
    if (scan->whole)
        return scan->found;
    return vectors_near(index, scan->query, scan->wanted, arena);
}
