#include "agents/inside/index/vectors.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/pages.h"

/* An entry of a block is the passage's id, and then the sketch, in words of 64 bits. */
enum { WORD_BITS = 64, WORD_BYTES = 8, SKETCH_WORDS_MAX = DIMENSIONS_MAX / WORD_BITS };
/* So that a block lies in one page, and is read without a copy. */
enum { BLOCK_BYTES = PAGE_BYTES - 100 };

static size_t sketch_words(size_t dimensions)
{
    return (dimensions + WORD_BITS - 1) / WORD_BITS;
}

static size_t entry_bytes(size_t dimensions)
{
    return (1 + sketch_words(dimensions)) * WORD_BYTES;
}

static void make_sketch(uint64_t sketch[static SKETCH_WORDS_MAX], struct vector vector)
{
    memset(sketch, 0, SKETCH_WORDS_MAX * sizeof *sketch);
    for (size_t i = 0; i < vector.dimensions; i++)
        if (vector.values[i] > 0)
            sketch[i / WORD_BITS] |= UINT64_C(1) << (i % WORD_BITS);
}

/* Gives the block that took it. */
static int64_t add_sketch(struct database *index, int64_t passage, struct vector vector)
{
    uint64_t entry[1 + SKETCH_WORDS_MAX] = { (uint64_t)passage };
    make_sketch(entry + 1, vector);
    size_t size = entry_bytes(vector.dimensions);
    struct buf entries = { 0 };
    int64_t block = 1;
    sqlite3_stmt *last = database_query(
        index, "SELECT block, entries FROM sketches ORDER BY block DESC LIMIT 1", "");
    if (database_step(index, last)) {
        block = sqlite3_column_int64(last, 0);
        if (database_bytes(last, 1).len + size <= BLOCK_BYTES)
            buf_append(&entries, database_bytes(last, 1));
        else
            block++;
    }
    sqlite3_reset(last);
    buf_append(&entries, (struct slice){ (const char *)entry, size });
    database_do(index, "REPLACE INTO sketches VALUES (?, ?)", "ib", block, buf_slice(&entries));
    buf_free(&entries);
    return block;
}

void vectors_add(struct database *index, int64_t passage, struct vector vector)
{
    float largest = 1e-30F;
    for (size_t i = 0; i < vector.dimensions; i++)
        largest = fmaxf(largest, fabsf(vector.values[i]));
    int8_t bytes[DIMENSIONS_MAX];
    for (size_t i = 0; i < vector.dimensions; i++)
        bytes[i] = (int8_t)lrintf(vector.values[i] / largest * INT8_MAX);
    int64_t block = add_sketch(index, passage, vector);
    database_do(index, "INSERT INTO vectors VALUES (?, ?, ?)", "iib", passage, block,
                (struct slice){ (const char *)bytes, vector.dimensions });
}

static int64_t passage_of(const char *entry)
{
    int64_t passage;
    memcpy(&passage, entry, sizeof passage);
    return passage;
}

static void remove_sketches(struct database *index, int64_t block, size_t size, int64_t first,
                            int64_t last)
{
    struct buf kept = { 0 };
    sqlite3_stmt *row =
        database_query(index, "SELECT entries FROM sketches WHERE block = ?", "i", block);
    struct slice rest = database_step(index, row) ? database_bytes(row, 0) : slice_of("");
    for (; rest.len >= size; rest = slice_skip(rest, size))
        if (passage_of(rest.ptr) < first || passage_of(rest.ptr) > last)
            buf_append(&kept, (struct slice){ rest.ptr, size });
    sqlite3_reset(row);
    if (kept.len > 0)
        database_do(index, "REPLACE INTO sketches VALUES (?, ?)", "ib", block, buf_slice(&kept));
    else
        database_do(index, "DELETE FROM sketches WHERE block = ?", "i", block);
    buf_free(&kept);
}

void vectors_remove(struct database *index, int64_t first, int64_t last)
{
    sqlite3_stmt *row = database_query(
        index, "SELECT DISTINCT block, length(bytes) FROM vectors WHERE passage BETWEEN ? AND ?",
        "ii", first, last);
    while (database_step(index, row)) {
        size_t size = entry_bytes((size_t)sqlite3_column_int64(row, 1));
        remove_sketches(index, sqlite3_column_int64(row, 0), size, first, last);
    }
    database_do(index, "DELETE FROM vectors WHERE passage BETWEEN ? AND ?", "ii", first, last);
}

int64_t vectors_missing(struct database *index)
{
    return database_number(
        index, "SELECT sum(passages - embedded) FROM documents WHERE embedded < passages", "");
}

struct nearby {
    int64_t passage;
    unsigned distance; /* in how many bits its sketch differs from the query's */
};

/* The nearest so far. When twice as many as are wanted have gathered, the farther half goes. */
struct shortlist {
    uint64_t query[SKETCH_WORDS_MAX];
    size_t words;
    struct nearby *items;
    size_t count, wanted;
    unsigned too_far;
};

static int by_distance(const void *left, const void *right)
{
    const struct nearby *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    return a->passage < b->passage ? -1 : 1;
}

static int by_id(const void *left, const void *right)
{
    const int64_t *a = left, *b = right;
    return *a < *b ? -1 : 1;
}

static void trim(struct shortlist *list)
{
    if (list->count <= list->wanted)
        return;
    qsort(list->items, list->count, sizeof *list->items, by_distance);
    list->count = list->wanted;
    list->too_far = list->items[list->count - 1].distance;
}

/* Counting bits is one instruction on every x86-64 processor that can run a model. */
#ifdef __x86_64__
__attribute__((target_clones("popcnt", "default")))
#endif
static void
scan_block(struct shortlist *list, struct slice entries)
{
    size_t size = (1 + list->words) * WORD_BYTES;
    for (size_t at = 0; at + size <= entries.len; at += size) {
        const char *entry = entries.ptr + at;
        unsigned distance = 0;
        for (size_t i = 0; i < list->words; i++) {
            uint64_t word;
            memcpy(&word, entry + (1 + i) * WORD_BYTES, sizeof word);
            distance += (unsigned)__builtin_popcountll(word ^ list->query[i]);
        }
        if (distance >= list->too_far)
            continue;
        list->items[list->count++] = (struct nearby){ passage_of(entry), distance };
        if (list->count == 2 * list->wanted)
            trim(list);
    }
}

struct neighbours vectors_near(struct database *index, struct vector query, size_t wanted,
                               struct arena *arena)
{
    struct shortlist list = { .words = sketch_words(query.dimensions),
                              .items = arena_alloc(arena, 2 * wanted * sizeof *list.items),
                              .wanted = wanted,
                              .too_far = DIMENSIONS_MAX + 1 };
    make_sketch(list.query, query);
    sqlite3_stmt *row = database_query(index, "SELECT entries FROM sketches", "");
    while (database_step(index, row))
        scan_block(&list, database_bytes(row, 0));
    trim(&list);
    struct neighbours found = { arena_alloc(arena, wanted * sizeof *found.passages), list.count };
    for (size_t i = 0; i < list.count; i++)
        found.passages[i] = list.items[i].passage;
    qsort(found.passages, found.count, sizeof *found.passages, by_id);
    return found;
}

bool vectors_read(struct database *index, int64_t passage, float *values, size_t dimensions)
{
    sqlite3_stmt *row =
        database_query(index, "SELECT bytes FROM vectors WHERE passage = ?", "i", passage);
    if (!database_step(index, row))
        return false;
    struct slice bytes = database_bytes(row, 0);
    if (bytes.len != dimensions)
        return false;
    for (size_t i = 0; i < dimensions; i++)
        values[i] = (int8_t)bytes.ptr[i];
    vector_normalize(values, dimensions);
    return true;
}

bool vector_centre(struct database *index, float *values, size_t dimensions)
{
    float centre[DIMENSIONS_MAX];
    sqlite3_stmt *row = database_query(index, "SELECT centre FROM about", "");
    bool fits = dimensions > 0 && dimensions <= DIMENSIONS_MAX && database_step(index, row) &&
                database_bytes(row, 0).len == dimensions * sizeof *centre;
    if (fits)
        memcpy(centre, database_bytes(row, 0).ptr, dimensions * sizeof *centre);
    sqlite3_reset(row);
    if (!fits)
        return false;
    vector_normalize(values, dimensions);
    for (size_t i = 0; i < dimensions; i++)
        values[i] -= centre[i];
    vector_normalize(values, dimensions);
    return true;
}

void vector_normalize(float *values, size_t dimensions)
{
    float length = sqrtf(vector_product(values, values, dimensions));
    float scale = length > 0 ? 1 / length : 0;
    for (size_t i = 0; i < dimensions; i++)
        values[i] *= scale;
}

float vector_product(const float *a, const float *b, size_t dimensions)
{
    float sum = 0;
    for (size_t i = 0; i < dimensions; i++)
        sum += a[i] * b[i];
    return sum;
}
