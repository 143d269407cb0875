#include "agents/inside/index/postings.h"

#include <math.h>
#include <stdlib.h>

struct shards postings_begin(struct database *index, struct arena *arena)
{
    struct shards shards = { 0 };
    sqlite3_stmt *row =
        database_query(index, "SELECT id, passages FROM shards ORDER BY id DESC", "");
    while (database_step(index, row)) {
        intmax_t id = sqlite3_column_int64(row, 0);
        struct shard *shard = arena_alloc(arena, sizeof *shard);
        shard->query = arena_printf(
            arena, "SELECT rowid, times(words_%jd) FROM words_%jd WHERE words_%jd MATCH ?", id, id,
            id);
        shard->passages = sqlite3_column_int64(row, 1);
        shards.passages += shard->passages;
        ARENA_PUSH(arena, shards.items, shards.count, shard);
    }
    return shards;
}

static void add_rows(struct database *index, const char *query, const char *term,
                     struct postings *postings, struct arena *arena)
{
    sqlite3_stmt *row = database_query(index, query, "t", term);
    while (database_step(index, row)) {
        postings->items =
            arena_grow(arena, postings->items, postings->count, sizeof *postings->items);
        postings->items[postings->count++] =
            (struct posting){ sqlite3_column_int64(row, 0), sqlite3_column_int(row, 1) };
    }
}

static void reverse(struct posting *items, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        struct posting first = items[i];
        items[i] = items[count - 1 - i];
        items[count - 1 - i] = first;
    }
}

/* Each shard gives its rows in order, and has higher ids than the next. So turning each one's rows
 * round, and then all of them, sorts the list. */
struct postings postings_in_text(struct database *index, struct shards shards, const char *term,
                                 size_t enough, struct arena *arena)
{
    struct postings postings = { 0 };
    int64_t searched = 0;
    for (size_t i = 0; i < shards.count && postings.count < enough; i++) {
        size_t before = postings.count;
        add_rows(index, shards.items[i]->query, term, &postings, arena);
        if (postings.count > before)
            reverse(postings.items + before, postings.count - before);
        searched += shards.items[i]->passages;
    }
    reverse(postings.items, postings.count);
    if (searched > 0)
        postings.share = fmin(1, (double)postings.count / (double)searched);
    return postings;
}

struct postings postings_in_names(struct database *index, const char *term, struct arena *arena)
{
    struct postings postings = { 0 };
    add_rows(index, "SELECT rowid, times(names) FROM names WHERE names MATCH ?", term, &postings,
             arena);
    return postings;
}

static int by_id(const void *left, const void *right)
{
    const struct posting *a = left, *b = right;
    return (a->id > b->id) - (a->id < b->id);
}

int postings_times(struct postings postings, int64_t id)
{
    if (postings.count == 0)
        return 0;
    struct posting wanted = { .id = id };
    const struct posting *found =
        bsearch(&wanted, postings.items, postings.count, sizeof wanted, by_id);
    return found != NULL ? found->times : 0;
}

static int by_document(const void *left, const void *right)
{
    int64_t wanted = *(const int64_t *)left;
    int64_t document = ((const struct posting *)right)->id / PASSAGES_PER_DOCUMENT;
    return (wanted > document) - (wanted < document);
}

bool postings_in_document(struct postings postings, int64_t document)
{
    if (postings.count == 0)
        return false;
    return bsearch(&document, postings.items, postings.count, sizeof *postings.items,
                   by_document) != NULL;
}

double postings_rarity(struct postings postings, struct shards shards)
{
    double all = (double)shards.passages;
    double holding = postings.share * all;
    return log(1 + (all - holding + 0.5) / (holding + 0.5));
}

double postings_weight(int times)
{
    const double saturation = 1.2;
    return times * (saturation + 1) / (times + saturation);
}
