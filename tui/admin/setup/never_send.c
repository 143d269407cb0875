/* Adds to and removes from the never-send list. Each batch of changes reads the whole file under a
 * lock, and replaces it. */
#include "tui/admin/setup/never_send.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/utf8.h"
#include "ipc/worker_call.h"
#include "schemas/never_send_list.h"

enum { ENTRY_BYTES = 1000, LETTERS_MIN = 2 };
/* A cell and a write to the disk cost far more than an entry does, so many entries share them. */
enum { BATCH_ENTRIES = 1000 };

/* Adds `typed` with its forms, or removes it if there are none. */
struct change {
    struct never_send_form typed;
    struct never_send_forms forms;
};

static const char *folder(void)
{
    return path_in(PLACE_STATE, "never-send");
}

static const char *list_path(void)
{
    return path_in(PLACE_STATE, "never-send/list");
}

/* False if there is too little in `form` to look for. */
static bool hash_of(const struct never_send_list *list, struct never_send_form form,
                    uint8_t out[static NEVER_SEND_HASH])
{
    struct buf folded = { 0 };
    if (form.is_name)
        buf_puts(&folded, NEVER_SEND_NAME_MARK);
    size_t letters = 0;
    struct slice rest = slice_of(form.text);
    while (rest.len > 0 && letters < NEVER_SEND_LETTERS) {
        int32_t letter = letter_folded(utf8_next(&rest));
        if (letter != 0) {
            utf8_put(&folded, letter);
            letters++;
        }
    }
    bool enough = letters >= LETTERS_MIN;
    if (enough)
        never_send_hash(list, buf_slice(&folded), out);
    buf_free(&folded);
    return enough;
}

static void take_out(struct never_send_list *list, const uint8_t typed[static NEVER_SEND_HASH])
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (memcmp(list->entries[i].typed, typed, NEVER_SEND_HASH) == 0)
            continue;
        list->entries[kept] = list->entries[i];
        kept++;
    }
    list->count = kept;
}

static bool remove_from(struct never_send_list *list, const char *text, struct error *err)
{
    size_t before = list->count;
    uint8_t typed[NEVER_SEND_HASH];
    if (hash_of(list, (struct never_send_form){ text, .is_name = false }, typed))
        take_out(list, typed);
    if (hash_of(list, (struct never_send_form){ text, .is_name = true }, typed))
        take_out(list, typed);
    if (list->count == before)
        return fail(err, ERR_NOT_FOUND, "That is not on the list. Type it as it was added.");
    return true;
}

static bool holds(const struct never_send_list *list, const struct never_send_entry *entry)
{
    for (size_t i = 0; i < list->count; i++)
        if (memcmp(&list->entries[i], entry, sizeof *entry) == 0)
            return true;
    return false;
}

static bool add_to(struct never_send_list *list, const uint8_t typed[static NEVER_SEND_HASH],
                   struct never_send_forms forms, struct error *err)
{
    struct never_send_entry entry;
    memcpy(entry.typed, typed, NEVER_SEND_HASH);
    size_t before = list->count;
    for (size_t i = 0; i < forms.count; i++) {
        if (!hash_of(list, forms.items[i], entry.normalized))
            memcpy(entry.normalized, entry.typed, NEVER_SEND_HASH);
        if (holds(list, &entry))
            continue;
        if (list->count == NEVER_SEND_ENTRIES) {
            list->count = before; /* an entry has all of its forms, or none */
            return fail(err, ERR_LIMIT, "The list holds 10,000 entries at most. Remove one first.");
        }
        list->entries[list->count] = entry;
        list->count++;
    }
    return true;
}

static bool store(const struct never_send_list *list, struct error *err)
{
    struct buf file = { 0 };
    size_t size = list->count * sizeof *list->entries;
    buf_append(&file, (struct slice){ (const char *)list->key, sizeof list->key });
    buf_append(&file, (struct slice){ (const char *)list->entries, size });
    bool ok = file_replace(list_path(), buf_slice(&file), err);
    buf_free(&file);
    return ok;
}

static bool apply(struct never_send_list *list, const struct change *change, struct error *err)
{
    uint8_t hash[NEVER_SEND_HASH];
    if (!hash_of(list, change->typed, hash))
        return fail(err, ERR_USAGE, "An entry needs two letters or digits at least.");
    if (change->forms.count == 0)
        return remove_from(list, change->typed.text, err);
    return add_to(list, hash, change->forms, err);
}

/* Stops at the first change that fails. Those before it are stored, and counted onto `done`. */
static bool change_list(struct never_send_list *list, const struct change *changes, size_t count,
                        size_t *done, struct error *err)
{
    if (sodium_init() < 0)
        return fail(err, ERR_FAILED, "This machine gave no random numbers. Try again.");
    if (list->count == 0)
        randombytes_buf(list->key, sizeof list->key);
    list->entries = xreallocarray(list->entries, NEVER_SEND_ENTRIES, sizeof *list->entries);
    size_t applied = 0;
    while (applied < count && apply(list, &changes[applied], err))
        applied++;
    if (applied > 0 && !store(list, err))
        return false;
    *done += applied;
    return applied == count;
}

static bool change_file(const struct change *changes, size_t count, size_t *done, struct error *err)
{
    if (!folder_make(folder(), err))
        return false;
    struct never_send_list list = { 0 };
    bool ok = false;
    int lock = open(folder(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0 || flock(lock, LOCK_EX) != 0) {
        error_errno(err, ERR_FILE, "The never-send list could not be opened.", folder());
        goto out;
    }
    if (!never_send_load(folder(), &list, err))
        goto out;
    ok = change_list(&list, changes, count, done, err);
out:
    free(list.entries);
    fd_close(&lock);
    return ok;
}

static bool check_entry(const char *text, struct error *err)
{
    if (strlen(text) > ENTRY_BYTES || !utf8_valid(slice_of(text)))
        return fail(err, ERR_USAGE,
                    "An entry is UTF-8 text of 1,000 bytes at most: a name or a number.");
    return true;
}

/* A draft spells "14 March 1985" or "Grey Harbour" another way, and `normal` is that spelling. */
static struct change addition(struct never_send_form entry, const char *normal, struct arena *arena)
{
    struct change change = { .typed = entry };
    struct never_send_form in_a_draft = { normal, entry.is_name };
    ARENA_PUSH(arena, change.forms.items, change.forms.count, in_a_draft);
    return change;
}

bool never_send_add_forms(struct never_send_form entry, never_send_former *former,
                          struct error *err)
{
    if (!check_entry(entry.text, err))
        return false;
    struct arena arena = { 0 };
    Pb__Work work = PB__WORK__INIT;
    work.text = entry.text;
    const Pb__Worked *normal = worker_call("bare", &work, &arena, err);
    bool ok = false;
    if (normal != NULL) {
        struct change change = addition(entry, normal->text, &arena);
        if (former != NULL) {
            former(entry.text, &change.forms, &arena);
            former(normal->text, &change.forms, &arena);
        }
        size_t done = 0;
        ok = change_file(&change, 1, &done, err);
    }
    arena_free(&arena);
    return ok;
}

/* Adds at least one of `entries`, or fails. */
static bool add_batch(struct string_list entries, size_t *done, struct arena *arena,
                      struct error *err)
{
    struct buf lines = { 0 };
    size_t count = 0;
    while (count < entries.count && count < BATCH_ENTRIES) {
        if (!check_entry(entries.items[count], err))
            break;
        buf_printf(&lines, "%s\n", entries.items[count]);
        count++;
    }
    if (count == 0)
        return false;

    Pb__Work work = PB__WORK__INIT;
    work.kind = PB__WORK__KIND__NORMALIZE_LINES;
    work.text = arena_take(arena, &lines);
    const Pb__Worked *normal = worker_call("bare", &work, arena, err);
    if (normal == NULL)
        return false;
    if (normal->n_lines == 0 || normal->n_lines > count)
        return fail(err, ERR_PROTOCOL, "The entries could not be read. Try again.");

    struct change *changes = arena_alloc(arena, normal->n_lines * sizeof *changes);
    for (size_t i = 0; i < normal->n_lines; i++) {
        struct never_send_form entry = { .text = entries.items[i] };
        changes[i] = addition(entry, normal->lines[i], arena);
    }
    return change_file(changes, normal->n_lines, done, err);
}

bool never_send_add_lines(struct string_list lines, size_t *done, struct error *err)
{
    bool ok = true;
    *done = 0;
    while (ok && *done < lines.count) {
        struct arena arena = { 0 };
        struct string_list rest = { lines.items + *done, lines.count - *done };
        ok = add_batch(rest, done, &arena, err);
        arena_free(&arena);
    }
    return ok;
}

bool never_send_remove_lines(struct string_list lines, size_t *done, struct error *err)
{
    struct change *changes = xcalloc(lines.count, sizeof *changes);
    for (size_t i = 0; i < lines.count; i++)
        changes[i].typed.text = lines.items[i];
    *done = 0;
    bool ok = change_file(changes, lines.count, done, err);
    free(changes);
    return ok;
}

bool never_send_add(const char *entry, struct error *err)
{
    return never_send_add_forms((struct never_send_form){ .text = entry }, NULL, err);
}

bool never_send_remove(const char *entry, struct error *err)
{
    size_t done;
    return never_send_remove_lines((struct string_list){ &entry, 1 }, &done, err);
}

static int typed_order(const void *a, const void *b)
{
    const struct never_send_entry *first = a;
    const struct never_send_entry *second = b;
    return memcmp(first->typed, second->typed, NEVER_SEND_HASH);
}

/* The forms of one entry count once. */
bool never_send_count(size_t *count, struct error *err)
{
    struct never_send_list list;
    *count = 0;
    if (!never_send_load(folder(), &list, err))
        return false;
    if (list.count > 0)
        qsort(list.entries, list.count, sizeof *list.entries, typed_order);
    for (size_t i = 0; i < list.count; i++)
        if (i == 0 || typed_order(&list.entries[i - 1], &list.entries[i]) != 0)
            (*count)++;
    free(list.entries);
    return true;
}

bool never_send_clear(struct error *err)
{
    if (unlink(list_path()) != 0 && errno != ENOENT)
        return fail_errno(err, ERR_FILE, "The never-send list could not be removed.", list_path());
    return true;
}
