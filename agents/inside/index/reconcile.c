#include "agents/inside/index/reconcile.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/index/documents.h"
#include "agents/inside/reader/kind.h"
#include "base/files.h"
#include "base/utf8.h"

/* No answer waits for a larger file. */
#define QUICK_BYTES_MAX (8 * MIB)

/* A row of the table `files`. */
struct known_file {
    const char *path;
    struct manifest_record record;
    int64_t id;
    int state, waits;
    bool away, doubted, is_mailbox;
    bool claimed; /* by a file of the manifest */
};

/* The ways to tell that a file of the manifest may be one that is known, surest first. */
enum likeness { SAME_INODE, SAME_TIME_AND_NAME, SAME_PATH, SAME_TIME, LIKENESSES };

struct work {
    struct database *index;
    struct arena *arena;
    struct shared_files shared;
    struct shared_file **places; /* folders where a drive may have been */
    size_t place_count;
    struct known_file **loose; /* rows that no file of the manifest matches exactly */
    size_t loose_count;
    bool removed_a_name;
};

static void read_manifest(struct work *work, struct slice manifest)
{
    while (manifest.len > sizeof(struct manifest_record)) {
        struct shared_file *file = arena_alloc(work->arena, sizeof *file);
        memcpy(&file->record, manifest.ptr, sizeof file->record);
        file->path = manifest.ptr + sizeof file->record;
        file->place = work->shared.count;
        manifest = slice_skip(manifest, sizeof file->record + strlen(file->path) + 1);
        if (file->record.kind == MANIFEST_FILE)
            ARENA_PUSH(work->arena, work->shared.files, work->shared.count, file);
        else
            ARENA_PUSH(work->arena, work->places, work->place_count, file);
    }
}

/* From a text to anything. Starts as { arena }. */
struct table {
    struct arena *arena;
    void *tree; /* tsearch()'s; hsearch() looks at only the first few letters of a path */
};

struct pair {
    const char *key;
    void *value;
};

static int by_key(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;
    return strcmp(a->key, b->key);
}

/* The first value for a key stays. */
static void table_put(struct table *table, const char *key, void *value)
{
    struct pair *pair = arena_copy(table->arena, &(struct pair){ key, value }, sizeof *pair);
    if (tsearch(pair, &table->tree, by_key) == NULL)
        out_of_memory();
}

static void *table_get(const struct table *table, const char *key)
{
    struct pair *const *found = tfind(&(struct pair){ .key = key }, &table->tree, by_key);
    return found != NULL ? (*found)->value : NULL;
}

static void leave_to_the_arena(void *pair)
{
    (void)pair;
}

static void table_free(struct table *table)
{
    tdestroy(table->tree, leave_to_the_arena);
}

static struct known_file read_row(sqlite3_stmt *row)
{
    return (struct known_file){
        .id = sqlite3_column_int64(row, 0),
        .path = (const char *)sqlite3_column_text(row, 1),
        .record = { .root_len = sqlite3_column_int64(row, 2),
                    .size = sqlite3_column_int64(row, 3),
                    .device = sqlite3_column_int64(row, 4),
                    .inode = sqlite3_column_int64(row, 5),
                    .modified = sqlite3_column_int64(row, 6),
                    .changed = sqlite3_column_int64(row, 7) },
        .state = sqlite3_column_int(row, 8),
        .waits = sqlite3_column_int(row, 9),
        .away = sqlite3_column_int(row, 10),
        .doubted = sqlite3_column_int(row, 11),
        .is_mailbox = sqlite3_column_int(row, 12),
    };
}

static bool is_worth_another_try(int state)
{
    if (state == PB__READING__PROBLEM__NEEDS_GNUMERIC)
        return access("/usr/bin/ssconvert", X_OK) == 0;
    if (state == PB__READING__PROBLEM__NEEDS_ABIWORD)
        return access("/usr/bin/abiword", X_OK) == 0;
    if (state == PB__READING__PROBLEM__NEEDS_LIBHEIF)
        return access("/usr/bin/heif-convert", X_OK) == 0;
    if (state != PB__READING__PROBLEM__NEEDS_TESSERACT)
        return state == FILE_NOT_OPENED;
    return access("/usr/bin/tesseract", X_OK) == 0 || access("/usr/local/bin/tesseract", X_OK) == 0;
}

static int by_inode_and_path(const void *left, const void *right)
{
    const struct shared_file *a = *(struct shared_file *const *)left;
    const struct shared_file *b = *(struct shared_file *const *)right;
    if (a->record.inode != b->record.inode)
        return a->record.inode < b->record.inode ? -1 : 1;
    return strcmp(a->path, b->path);
}

static struct shared_file *find_sorted(struct shared_file **sorted, size_t count,
                                       const struct known_file *known)
{
    struct shared_file *wanted = &(struct shared_file){ known->path, known->record, .id = 0 };
    struct shared_file **found = bsearch((const void *)&wanted, (const void *)sorted, count,
                                         sizeof(void *), by_inode_and_path);
    return found != NULL ? *found : NULL;
}

/* Nearly all files are as they were, and nothing is written for those. */
static void match_unchanged(struct work *work)
{
    size_t count = work->shared.count;
    struct shared_file **sorted = arena_alloc(work->arena, (count + 1) * sizeof(void *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = work->shared.files[i];
    qsort((void *)sorted, count, sizeof(void *), by_inode_and_path);
    sqlite3_stmt *row =
        database_query(work->index,
                       "SELECT id, path, root_len, size, device, inode, modified, changed, state,"
                       "    waits, away, doubted, is_mailbox FROM files",
                       "");
    while (database_step(work->index, row)) {
        struct known_file known = read_row(row);
        if (known.path == NULL)
            known.path = "";
        struct shared_file *file = find_sorted(sorted, count, &known);
        bool same = file != NULL && memcmp(&file->record, &known.record, sizeof known.record) == 0;
        if (same && !known.away && !is_worth_another_try(known.state)) {
            file->id = known.id;
            file->state = known.state;
            file->waits = known.waits;
            continue;
        }
        known.path = arena_strdup(work->arena, known.path);
        ARENA_PUSH(work->arena, work->loose, work->loose_count,
                   arena_copy(work->arena, &known, sizeof known));
    }
}

/* The ending can decide how a file is read. */
static const char *ending_of(const char *path)
{
    const char *dot = strrchr(basename(path), '.');
    return dot != NULL ? dot : "";
}

static const char *key_of(enum likeness likeness, const char *path,
                          const struct manifest_record *record, struct arena *arena)
{
    intmax_t size = record->size;
    intmax_t modified = record->modified;
    switch (likeness) {
    case SAME_INODE:
        return arena_printf(arena, "%jd %jd %jd %s", size, modified, (intmax_t)record->inode,
                            ending_of(path));
    case SAME_TIME_AND_NAME:
        return arena_printf(arena, "%jd %jd %s", size, modified, basename(path));
    case SAME_TIME:
        return arena_printf(arena, "%jd %jd %s", size, modified, ending_of(path));
    default:
        return path;
    }
}

static int first_wait(const struct shared_file *file)
{
    if (kind_claimed((struct reading_hints){ .name = file->path }) == KIND_IMAGE)
        return FILE_AWAITS_OCR;
    return file->record.size > (int64_t)QUICK_BYTES_MAX ? FILE_SLOW : FILE_PENDING;
}

static void write_name(struct work *work, const struct shared_file *file)
{
    const char *name = basename(file->path);
    if (file->record.root_len > 0)
        name = file->path + file->record.root_len;
    database_do(work->index, "INSERT INTO names (rowid, text) VALUES (?, ?)", "it", file->id, name);
}

static void remove_name(struct work *work, int64_t file)
{
    database_do(work->index, "DELETE FROM names WHERE rowid = ?", "i", file);
    work->removed_a_name = true;
}

static void write_row(struct work *work, const struct shared_file *file, bool doubted)
{
    const struct manifest_record *record = &file->record;
    database_do(work->index,
                "UPDATE files SET path = ?, root_len = ?, size = ?, device = ?, inode = ?,"
                "    modified = ?, changed = ?, waits = ?, doubted = ?, away = 0 WHERE id = ?",
                "tiiiiiiiii", file->path, record->root_len, record->size, record->device,
                record->inode, record->modified, record->changed, (int64_t)file->waits,
                (int64_t)doubted, file->id);
}

/* Renaming a file changes its `changed`, but renaming a folder above it does not. */
static bool is_surely_the_same(const struct known_file *known, const struct shared_file *file,
                               enum likeness likeness)
{
    if (likeness != SAME_INODE)
        return false;
    if (known->record.changed == file->record.changed)
        return true;
    if (kind_claimed((struct reading_hints){ .name = file->path }) == KIND_PDF)
        return false; /* it may have gained or lost a password */
    return file->record.size > (int64_t)DIGEST_INPUT_MAX;
}

static void claim(struct work *work, struct known_file *known, struct shared_file *file,
                  enum likeness likeness)
{
    known->claimed = true;
    file->id = known->id;
    file->state = known->state;
    file->waits = known->waits;
    bool doubted = known->doubted;
    if (!is_surely_the_same(known, file, likeness)) {
        /* A mailbox grows all day, so its messages stay in use until it has been gone through. */
        bool grew = known->is_mailbox && likeness == SAME_PATH;
        doubted = !grew;
        file->waits = grew ? first_wait(file) : FILE_PENDING;
    }
    write_row(work, file, doubted);
    if (strcmp(known->path, file->path) != 0 || known->record.root_len != file->record.root_len) {
        remove_name(work, file->id);
        write_name(work, file);
    }
}

static bool may_be_claimed(const struct known_file *known, const struct shared_file *file)
{
    if (known == NULL || known->claimed || is_worth_another_try(known->state))
        return false;
    return known->is_mailbox || known->record.size == file->record.size;
}

static void match_alike(struct work *work, enum likeness likeness)
{
    struct arena keys = { 0 };
    struct table alike = { .arena = work->arena };
    for (size_t i = 0; i < work->loose_count; i++) {
        struct known_file *known = work->loose[i];
        if (!known->claimed)
            table_put(&alike, key_of(likeness, known->path, &known->record, &keys), known);
    }
    for (size_t i = 0; i < work->shared.count; i++) {
        struct shared_file *file = work->shared.files[i];
        if (file->id != 0)
            continue;
        struct known_file *known =
            table_get(&alike, key_of(likeness, file->path, &file->record, &keys));
        if (may_be_claimed(known, file))
            claim(work, known, file, likeness);
    }
    table_free(&alike);
    arena_free(&keys);
}

static void note_absent(struct work *work, struct shared_file *place)
{
    if (place->waits != 0)
        return;
    place->waits = FILE_SLOW; /* for a folder, this only means that it has been noted */
    ARENA_PUSH(work->arena, work->shared.absent, work->shared.absent_count,
               utf8_repaired(work->arena, slice_of(place->path)));
}

/* A drive that is unmounted leaves no folder, or an empty one that is on another device. */
static struct shared_file *place_of_drive(struct work *work, const struct table *places,
                                          const struct known_file *known)
{
    char *path = arena_strdup(work->arena, known->path);
    for (char *end = strchr(path, '\0'); end != NULL; end = strrchr(path, '/')) {
        *end = '\0';
        struct shared_file *place = table_get(places, path);
        if (place == NULL)
            continue;
        bool missing = place->record.kind == MANIFEST_MISSING_FOLDER;
        if (missing || place->record.device != known->record.device)
            return place;
    }
    return NULL;
}

static void settle_unclaimed(struct work *work)
{
    struct table places = { .arena = work->arena };
    for (size_t i = 0; i < work->place_count; i++) {
        table_put(&places, work->places[i]->path, work->places[i]);
        if (work->places[i]->record.kind == MANIFEST_MISSING_FOLDER)
            note_absent(work, work->places[i]);
    }
    for (size_t i = 0; i < work->loose_count; i++) {
        const struct known_file *known = work->loose[i];
        if (known->claimed)
            continue;
        struct shared_file *place = place_of_drive(work, &places, known);
        if (place != NULL) {
            note_absent(work, place);
            database_do(work->index, "UPDATE files SET away = 1 WHERE id = ? AND NOT away", "i",
                        known->id);
        } else {
            documents_doom_file(work->index, known->id);
            remove_name(work, known->id);
            database_do(work->index, "DELETE FROM files WHERE id = ?", "i", known->id);
        }
    }
    table_free(&places);
}

static void add_new(struct work *work, struct shared_file *file)
{
    const struct manifest_record *record = &file->record;
    file->waits = first_wait(file);
    database_do(work->index,
                "INSERT INTO files (path, root_len, size, device, inode, modified, changed, waits)"
                "    VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                "tiiiiiii", file->path, record->root_len, record->size, record->device,
                record->inode, record->modified, record->changed, (int64_t)file->waits);
    file->id = sqlite3_last_insert_rowid(work->index->db);
    write_name(work, file);
}

struct shared_files reconcile(struct database *index, struct slice manifest, struct arena *arena)
{
    struct work work = { .index = index, .arena = arena };
    read_manifest(&work, manifest);
    match_unchanged(&work);
    for (enum likeness likeness = 0; work.loose_count > 0 && likeness < LIKENESSES; likeness++)
        match_alike(&work, likeness);
    settle_unclaimed(&work);
    for (size_t i = 0; index->status == SQLITE_OK && i < work.shared.count; i++)
        if (work.shared.files[i]->id == 0)
            add_new(&work, work.shared.files[i]);
    if (work.removed_a_name) /* FTS5 keeps deleted words until then */
        database_run(index, "INSERT INTO names (names) VALUES ('optimize')");
    return work.shared;
}
