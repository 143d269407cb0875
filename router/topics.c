#include "router/topics.h"

#include "base/utf8.h"

/* clang-format off */

/* One that was moved into another conversation is left out, since its copies count there. */
#define STARTED_BY_ITS_DRAFTS                                                                      \
    "SELECT id FROM conversations WHERE topic = ?1 AND id != ?1 AND moved_into IS NULL"
/* The side of a message is where it was written, and that never changes. So nothing that was written
 * on the local side can be among these. */
#define TOPIC_MESSAGES                                                                             \
    "messages WHERE side = 'web'"                                                                  \
    " AND (conversation = ?1 OR (conversation IN (" STARTED_BY_ITS_DRAFTS ") AND NOT carried))"

/* clang-format on */

uint32_t topic_count_messages(struct store *store, const char *local)
{
    sqlite3_stmt *count = store_query(store, "SELECT count(*) FROM " TOPIC_MESSAGES, TEXT(local));
    return (uint32_t)store_number(store, count);
}

/* Only the words are copied: no steps, no sources, and no mark of a move. */
void topic_carry(struct store *store, const char *local, uint32_t count, const char *web)
{
    store_run(store,
              "INSERT INTO messages (conversation, role, side, time, partial, carried, text) "
              "SELECT ?2, role, side, time, partial, 1, text FROM " TOPIC_MESSAGES
              " ORDER BY time, id LIMIT ?3",
              TEXT(local), TEXT(web), INT(count));
}

struct string_list topic_texts(struct store *store, const char *local, size_t bytes,
                               struct arena *arena)
{
    sqlite3_stmt *rows = store_query(
        store, "SELECT text FROM " TOPIC_MESSAGES " ORDER BY time DESC, id DESC", TEXT(local));
    struct string_list texts = { 0 };
    while (store_next(store, rows)) {
        struct slice whole = column_slice(rows, 0);
        struct slice part = utf8_prefix(whole, bytes);
        ARENA_PUSH(arena, texts.items, texts.count, arena_text(arena, part));
        if (part.len < whole.len)
            break;
        bytes -= part.len;
    }
    return texts;
}
