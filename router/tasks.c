#include "router/tasks.h"

#include "router/messages.h"

enum { REPLAY_MESSAGES = 2000, REPLAY_GROUNDS = 6, SCANNED_ANSWERS = 5000 };

/* When a conversation is too long to replay whole, its first replayed message would change with
 * every turn. But a model's cache is of use only while the prompt starts as it did. So the start
 * moves in steps, of up to half of what was read. This gives how many more to leave out. */
static size_t steady_start(struct store *store, struct message_range range, size_t read)
{
    size_t stored = messages_count(store, range);
    if (stored < read) /* the database has failed, and the next commit will say so */
        return 0;
    size_t older = stored - read;
    size_t step = 1;
    while (4 * step <= read)
        step *= 2;
    return (step - older % step) % step;
}

/* An unfinished answer counts only if the person replied to it. Otherwise a retry replaces it. */
static bool is_replayed(const Pb__Transcript *page, size_t i)
{
    if (!page->messages[i]->partial)
        return true;
    if (i + 1 == page->n_messages)
        return false;
    return page->messages[i + 1]->role == PB__MESSAGE__ROLE__USER;
}

/* Ids and times are left out. Ids count all messages, so they would tell the web side how many
 * local ones there were in between. */
static Pb__Message *for_the_agent(const Pb__Message *stored, struct arena *arena)
{
    Pb__Message *told = codec_new(&pb__message__descriptor, arena);
    told->role = stored->role;
    told->text = stored->text;
    told->side = stored->side;
    told->partial = stored->partial;
    told->grounds = stored->grounds;
    return told;
}

Pb__Task *task_new(struct store *store, const char *conversation, uint64_t before,
                   struct arena *arena)
{
    struct message_range range = { conversation, before, REPLAY_MESSAGES };
    Pb__Transcript page = messages_read(store, range, REPLAY_GROUNDS, arena);
    size_t first = 0;
    if (page.more)
        first = steady_start(store, range, page.n_messages);

    Pb__Task *task = codec_new(&pb__task__descriptor, arena);
    task->transcript_cut = page.more;
    for (size_t i = first; i < page.n_messages; i++) {
        if (!is_replayed(&page, i))
            continue;
        Pb__Message *told = for_the_agent(page.messages[i], arena);
        ARENA_PUSH(arena, task->transcript, task->n_transcript, told);
    }
    return task;
}

void task_add_local_message(Pb__Task *task, const char *text, struct arena *arena)
{
    Pb__Message *message = codec_new(&pb__message__descriptor, arena);
    message->role = PB__MESSAGE__ROLE__USER;
    message->side = PB__SIDE__LOCAL;
    message->text = text;
    ARENA_PUSH(arena, task->transcript, task->n_transcript, message);
}

/* An imported answer has no side, and is as private as a local one. */
#define LOCAL_ANSWERS                                                                              \
    "SELECT text, id AS position FROM messages WHERE side IS NOT 'web' AND role = 'assistant'"
#define REPLACED_ANSWERS "SELECT text, position FROM replaced_answers"

void work_add_local_answers(struct store *store, Pb__Work *work, struct arena *arena)
{
    sqlite3_stmt *rows = store_query(
        store, LOCAL_ANSWERS " UNION ALL " REPLACED_ANSWERS " ORDER BY position DESC LIMIT ?",
        INT(SCANNED_ANSWERS));
    size_t full = arena->used + PAGE_BYTES;
    while (arena->used < full && store_next(store, rows)) {
        const char *answer = column_text(rows, 0, arena);
        ARENA_PUSH(arena, work->local_texts, work->n_local_texts, answer);
    }
}
