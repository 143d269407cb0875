/* The router only hands text over. It is ranked in the cell, where hostile text may be parsed. */
#include "router/recall.h"

#include <ctype.h>

#include "base/utf8.h"

#define EARLIER_BYTES (256 * KIB) /* of the latest messages, and as much again of older ones */
#define MESSAGE_BYTES (8 * KIB)
#define PAGES_BYTES (2 * MIB)
enum { MESSAGES_SEARCHED = 20000, CLUES = 4, CLUE_BYTES_MIN = 4, CLUE_BYTES_MAX = 40 };

/* clang-format off */

/* Those of other conversations than ?1 that were written on the local side, or imported. */
#define SELECT_EARLIER                                                                             \
    "SELECT messages.id, conversation, title, time, role = 'assistant', text"                      \
    " FROM messages JOIN conversations ON conversations.id = conversation"                         \
    " WHERE conversation != ?1 AND messages.side IS NOT 'web' AND NOT partial"
#define NEWEST_FIRST " ORDER BY messages.id DESC"

/* clang-format on */

static void add_notes(Pb__Task *task, struct store *store, struct arena *arena)
{
    sqlite3_stmt *rows = store_query(store,
                                     "SELECT iif(outward = '', text, outward), outward != '' "
                                     "FROM notes WHERE NOT waiting ORDER BY rowid DESC",
                                     NO_VALUES);
    while (store_next(store, rows)) {
        Pb__StoredNote *note = codec_new(&pb__stored_note__descriptor, arena);
        note->text = column_text(rows, 0, arena);
        note->shareable = sqlite3_column_int(rows, 1);
        ARENA_PUSH(arena, task->notes, task->n_notes, note);
    }
}

/* Gives the id of the last message that it added, if it had no room for more, and otherwise 0. */
static uint64_t add_earlier(Pb__Task *task, struct store *store, sqlite3_stmt *rows,
                            struct arena *arena)
{
    size_t full = arena->used + EARLIER_BYTES;
    while (store_next(store, rows)) {
        Pb__Recollection *message = codec_new(&pb__recollection__descriptor, arena);
        message->chat = column_text(rows, 1, arena);
        message->title = column_text(rows, 2, arena);
        message->time = sqlite3_column_int64(rows, 3);
        if (sqlite3_column_int(rows, 4) != 0)
            message->role = PB__MESSAGE__ROLE__ASSISTANT;
        message->text = arena_text(arena, utf8_prefix(column_slice(rows, 5), MESSAGE_BYTES));
        ARENA_PUSH(arena, task->earlier, task->n_earlier, message);
        if (arena->used >= full)
            return column_number(rows, 0);
    }
    return 0;
}

static struct slice take_word(struct slice *rest)
{
    struct slice word = { rest->ptr, 0 };
    while (word.len < rest->len) {
        unsigned char byte = (unsigned char)word.ptr[word.len];
        if (isascii(byte) && !isalnum(byte))
            break;
        word.len++;
    }
    *rest = slice_skip(*rest, word.len + 1);
    return word;
}

/* The longest words of the question, as patterns for LIKE. Long words tend to be the rare ones. A
 * place that is left over gets "", which matches no message. */
static void find_clues(const char *question, const char *clues[static CLUES], struct arena *arena)
{
    struct slice longest[CLUES] = { 0 };
    struct slice rest = utf8_prefix(slice_of(question), MESSAGE_BYTES);
    while (rest.len > 0) {
        struct slice word = utf8_prefix(take_word(&rest), CLUE_BYTES_MAX);
        size_t shortest = 0;
        for (size_t i = 1; i < CLUES; i++)
            if (longest[i].len < longest[shortest].len)
                shortest = i;
        if (word.len >= CLUE_BYTES_MIN && word.len > longest[shortest].len)
            longest[shortest] = word;
    }
    for (size_t i = 0; i < CLUES; i++) {
        clues[i] = "";
        if (longest[i].len > 0)
            clues[i] = arena_printf(arena, "%%%.*s%%", (int)longest[i].len, longest[i].ptr);
    }
}

static void add_other_chats(Pb__Task *task, struct store *store, const char *conversation,
                            struct arena *arena)
{
    sqlite3_stmt *latest = store_query(store, SELECT_EARLIER NEWEST_FIRST, TEXT(conversation));
    uint64_t reached = add_earlier(task, store, latest, arena);
    if (reached == 0 || task->n_transcript == 0)
        return;
    const char *clues[CLUES];
    find_clues(task->transcript[task->n_transcript - 1]->text, clues, arena);
    sqlite3_stmt *older = store_query(
        store,
        SELECT_EARLIER
        " AND messages.id BETWEEN ?2 - ?3 AND ?2 - 1"
        " AND (text LIKE ?4 OR text LIKE ?5 OR text LIKE ?6 OR text LIKE ?7)" NEWEST_FIRST,
        TEXT(conversation), INT(reached), INT(MESSAGES_SEARCHED), TEXT(clues[0]), TEXT(clues[1]),
        TEXT(clues[2]), TEXT(clues[3]));
    add_earlier(task, store, older, arena);
}

static void add_pages(Pb__Task *task, struct store *store, const char *conversation,
                      struct arena *arena)
{
    sqlite3_stmt *rows = store_query(
        store,
        "SELECT url, title, date, text FROM pages WHERE conversation = ? ORDER BY rowid DESC",
        TEXT(conversation));
    size_t full = arena->used + PAGES_BYTES;
    while (arena->used < full && store_next(store, rows)) {
        Pb__Source *page = codec_new(&pb__source__descriptor, arena);
        page->kind = PB__SOURCE__KIND__PAGE;
        page->path = column_text(rows, 0, arena);
        page->title = column_text(rows, 1, arena);
        page->date = column_text(rows, 2, arena);
        page->text = column_text(rows, 3, arena);
        ARENA_PUSH(arena, task->pages, task->n_pages, page);
    }
}

void recall_for(Pb__Task *task, struct store *store, const char *conversation, struct arena *arena)
{
    add_notes(task, store, arena);
    if (task->kind != PB__TASK__KIND__ANSWER)
        return;
    add_other_chats(task, store, conversation, arena);
    add_pages(task, store, conversation, arena);
}
