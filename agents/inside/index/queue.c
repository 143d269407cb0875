#include "agents/inside/index/queue.h"

#include <stdlib.h>

static bool is_costly(const struct shared_file *file)
{
    return file->record.size > (int64_t)MIB;
}

/* Small files first, and of those the newest, since a question is most often about one of them. */
static int by_urgency(const void *left, const void *right)
{
    const struct shared_file *a = *(struct shared_file *const *)left;
    const struct shared_file *b = *(struct shared_file *const *)right;
    if (is_costly(a) != is_costly(b))
        return is_costly(a) ? 1 : -1;
    if (a->record.modified != b->record.modified)
        return a->record.modified > b->record.modified ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

static void fill(struct queue *queue, struct shared_files shared, int waits, struct arena *arena)
{
    *queue = (struct queue){ .waits = waits };
    for (size_t i = 0; i < shared.count; i++)
        if (shared.files[i]->waits == waits)
            ARENA_PUSH(arena, queue->files, queue->count, shared.files[i]);
    if (queue->count > 0)
        qsort((void *)queue->files, queue->count, sizeof(void *), by_urgency);
}

struct shared_file *queue_next(struct queue *queue, struct shared_files shared, int last_waits,
                               struct arena *arena)
{
    if (queue->waits == 0)
        fill(queue, shared, FILE_PENDING, arena);
    for (;;) {
        while (queue->next < queue->count) {
            struct shared_file *file = queue->files[queue->next++];
            if (file->waits == queue->waits)
                return file;
        }
        if (queue->waits >= last_waits)
            return NULL;
        fill(queue, shared, queue->waits + 1, arena);
    }
}

struct shared_file *queue_next_message(struct queue *queue)
{
    if (queue->waits == FILE_AWAITS_OCR || queue->next == queue->count)
        return NULL;
    struct shared_file *file = queue->files[queue->next];
    if (file->waits != queue->waits || is_costly(file) || !slice_ends(slice_of(file->path), ".eml"))
        return NULL;
    queue->next++;
    return file;
}
