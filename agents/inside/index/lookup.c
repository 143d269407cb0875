#include "agents/inside/index/lookup.h"

#include <string.h>

#include "agents/inside/index/attachments.h"
#include "agents/inside/index/document_row.h"
#include "agents/inside/index/postings.h"
#include "agents/inside/index/words.h"
#include "agents/inside/reader/reading.h"
#include "base/utf8.h"

struct document *document_from_row(sqlite3_stmt *row, struct arena *arena)
{
    struct document *document = arena_alloc(arena, sizeof *document);
    struct slice path = database_bytes(row, 1);
    size_t root_len = (size_t)sqlite3_column_int64(row, 2);
    document->id = sqlite3_column_int64(row, 0);
    document->path = utf8_repaired(arena, path);
    document->name = basename(document->path);
    if (root_len > 0)
        document->name = utf8_repaired(arena, slice_skip(path, root_len + 1));
    document->title = database_text(row, 3, arena);
    document->sender = database_text(row, 4, arena);
    document->date = sqlite3_column_int64(row, 5);
    document->shape = (Pb__Reading__Shape)sqlite3_column_int(row, 6);
    document->advert = sqlite3_column_int(row, 7);
    document->file = sqlite3_column_int64(row, 8);
    return document;
}

struct document_search {
    const struct document_filter *filter;
    struct documents *found;
    struct arena *arena;
};

static void read_documents(struct database *index, void *context)
{
    const struct document_search *search = context;
    const struct document_filter *filter = search->filter;
    struct documents *found = search->found;
    bool any_date = filter->from == 0 && filter->until == 0;
    *found = (struct documents){ 0 };
    sqlite3_stmt *row = database_query(
        index,
        SELECT_DOCUMENTS "WHERE shape = ? AND date >= ? AND date < ? AND "
                         "instr(lower(sender), lower(?)) ORDER BY date DESC, id DESC",
        "iiit", (int64_t)filter->shape, any_date ? INT64_MIN : filter->from,
        any_date ? INT64_MAX : filter->until, filter->sender != NULL ? filter->sender : "");
    for (; database_step(index, row); found->total++)
        if (found->count < filter->limit)
            ARENA_PUSH(search->arena, found->items, found->count,
                       document_from_row(row, search->arena));
}

static bool fits_filter(const struct document *document, const struct document_filter *filter)
{
    if (document->shape != filter->shape)
        return false;
    if (filter->sender != NULL && strcasestr(document->sender, filter->sender) == NULL)
        return false;
    if (filter->from == 0 && filter->until == 0)
        return true;
    return document->date >= filter->from && document->date < filter->until;
}

/* Puts it in its place by date. The oldest may then be past the limit. */
static void add_attached(struct document *document, size_t limit, struct documents *found,
                         struct arena *arena)
{
    size_t place = found->count;
    ARENA_PUSH(arena, found->items, found->count, document);
    for (; place > 0 && found->items[place - 1]->date < document->date; place--)
        found->items[place] = found->items[place - 1];
    found->items[place] = document;
    found->total++;
    if (found->count > limit)
        found->count = limit;
}

bool lookup_documents(const struct document_filter *filter, struct documents *found,
                      struct arena *arena)
{
    *found = (struct documents){ 0 };
    if (!database_read(read_documents, &(struct document_search){ filter, found, arena }))
        return false;
    struct attachments attachments = attachments_all();
    for (size_t i = 0; i < attachments.count; i++)
        if (fits_filter(&attachments.items[i]->document, filter))
            add_attached(&attachments.items[i]->document, filter->limit, found, arena);
    return true;
}

struct text_search {
    int64_t document;
    const char *path;
    struct slice passage;
    struct buf text;
};

static void append_passages(struct database *index, int64_t document, int64_t most,
                            struct buf *text)
{
    int64_t first = document * PASSAGES_PER_DOCUMENT;
    sqlite3_stmt *row =
        database_query(index, "SELECT text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id",
                       "ii", first, first + most - 1);
    while (database_step(index, row))
        buf_append(text, database_bytes(row, 0));
}

static void append_document(struct database *index, int64_t document, struct buf *text)
{
    append_passages(index, document, PASSAGES_PER_DOCUMENT, text);
}

static void read_document(struct database *index, void *context)
{
    struct text_search *search = context;
    buf_truncate(&search->text, 0);
    if (database_number(index, "SELECT 1 FROM usable WHERE id = ?", "i", search->document))
        append_document(index, search->document, &search->text);
}

/* NULL if nothing was found. */
static const char *find_text(void (*read)(struct database *index, void *context),
                             struct text_search search, struct arena *arena)
{
    const char *text = NULL;
    if (database_read(read, &search) && search.text.len > 0)
        text = utf8_repaired(arena, buf_slice(&search.text));
    buf_free(&search.text);
    return text;
}

const char *lookup_text(int64_t document, struct arena *arena)
{
    const struct attachment *attachment = attachment_by_id(document);
    if (attachment != NULL)
        return attachment->text;
    return find_text(read_document, (struct text_search){ .document = document }, arena);
}

static void read_head(struct database *index, void *context)
{
    enum { HEAD_PASSAGES = 6 };
    struct text_search *search = context;
    buf_truncate(&search->text, 0);
    append_passages(index, search->document, HEAD_PASSAGES, &search->text);
}

const char *lookup_head(int64_t document, struct arena *arena)
{
    const char *head = find_text(read_head, (struct text_search){ .document = document }, arena);
    return head != NULL ? head : "";
}

#define DOCUMENTS_OF_FILE                                                                          \
    "SELECT documents.id, waits, is_mailbox FROM files CROSS JOIN documents ON file = files.id "   \
    "WHERE path = ? AND NOT away AND NOT doubted ORDER BY documents.id"

/* Where the passage's first words stand. They must lie in one passage of the index, so few are
 * taken.
 */
static struct postings places_of_start(struct database *index, struct slice passage,
                                       struct arena *arena)
{
    enum { START_BYTES = 40 };
    struct buf words = { 0 };
    words_fold(&words, words_prefix(passage, START_BYTES));
    const char *phrase = arena_printf(arena, "\"%s\"", arena_take(arena, &words));
    return postings_in_text(index, postings_begin(index, arena), phrase, SIZE_MAX, arena);
}

/* Of a mailbox, only the messages that may hold the passage are read. */
static void read_around(struct database *index, void *context)
{
    struct text_search *search = context;
    struct buf *text = &search->text;
    struct arena arena = { 0 };
    struct postings places = { 0 };
    buf_truncate(text, 0);
    if (database_number(index, "SELECT is_mailbox FROM files WHERE path = ?", "t", search->path))
        places = places_of_start(index, search->passage, &arena);
    sqlite3_stmt *row = database_query(index, DOCUMENTS_OF_FILE, "t", search->path);
    while (text->len == 0 && database_step(index, row)) {
        int64_t document = sqlite3_column_int64(row, 0);
        if (sqlite3_column_int(row, 2) && !postings_in_document(places, document))
            continue;
        append_document(index, document, text);
        if (memmem(buf_text(text), text->len, search->passage.ptr, search->passage.len) == NULL)
            buf_truncate(text, 0);
    }
    arena_free(&arena);
}

const char *lookup_text_around(const char *path, struct slice passage, struct arena *arena)
{
    const struct attachment *attachment = attachment_by_path(path);
    if (attachment != NULL &&
        memmem(attachment->text, strlen(attachment->text), passage.ptr, passage.len) != NULL)
        return attachment->text;
    return find_text(read_around, (struct text_search){ .path = path, .passage = passage }, arena);
}

static void read_file(struct database *index, void *context)
{
    struct text_search *search = context;
    struct buf *text = &search->text;
    buf_truncate(text, 0);
    sqlite3_stmt *row = database_query(index, DOCUMENTS_OF_FILE, "t", search->path);
    while (database_step(index, row) && sqlite3_column_int(row, 1) == 0) {
        if (text->len > READING_TEXT_MAX) {
            buf_puts(text, "\n[The rest of this mailbox is left out. Search it instead.]\n");
            return;
        }
        if (text->len > 0)
            buf_puts(text, "\n---\n\n");
        append_document(index, sqlite3_column_int64(row, 0), text);
    }
}

bool lookup_file_text(const char *path, struct buf *text)
{
    const struct attachment *attachment = attachment_by_path(path);
    if (attachment != NULL) {
        buf_puts(text, attachment->text);
        return true;
    }
    struct text_search search = { .path = path };
    bool found = database_read(read_file, &search) && search.text.len > 0;
    if (found)
        buf_append(text, buf_slice(&search.text));
    buf_free(&search.text);
    return found;
}

struct name_search {
    bool only_unreadable;
    size_t limit;
    struct file_names found;
    struct arena *arena;
};

static void read_names(struct database *index, void *context)
{
    struct name_search *search = context;
    struct file_names *found = &search->found;
    *found = (struct file_names){ 0 };
    sqlite3_stmt *row = database_query(
        index, "SELECT path FROM files WHERE NOT away AND (problem != '' OR NOT ?) ORDER BY path",
        "i", (int64_t)search->only_unreadable);
    while (found->count < search->limit && database_step(index, row))
        ARENA_PUSH(search->arena, found->paths, found->count,
                   arena_text(search->arena, database_bytes(row, 0)));
}

struct file_names lookup_files(bool only_unreadable, size_t limit, struct arena *arena)
{
    struct name_search search = { .only_unreadable = only_unreadable,
                                  .limit = limit,
                                  .arena = arena };
    if (!database_read(read_names, &search))
        return (struct file_names){ 0 };
    return search.found;
}

static void read_counts(struct database *index, void *context)
{
    struct index_counts *counts = context;
    sqlite3_stmt *row = database_query(index,
                                       "SELECT count(*), sum(waits > 0 AND NOT away),"
                                       "    sum(problem != '' AND NOT away), sum(away) FROM files",
                                       "");
    if (!database_step(index, row))
        return;
    counts->files = sqlite3_column_int64(row, 0);
    counts->waiting = sqlite3_column_int64(row, 1);
    counts->unreadable = sqlite3_column_int64(row, 2);
    counts->away = sqlite3_column_int64(row, 3);
}

bool lookup_counts(struct index_counts *counts)
{
    *counts = (struct index_counts){ 0 };
    return database_read(read_counts, counts);
}
