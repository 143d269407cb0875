/* Adds to and removes from the never-send list. Each change reads the whole file under a lock, and
 * replaces it. */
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

static const char *folder(void)
{
    return path_in(PLACE_STATE, "never-send");
}

static const char *list_path(void)
{
    return path_in(PLACE_STATE, "never-send/list");
}

/* False if there is too little in `text` to look for. */
static bool hash_of(const struct never_send_list *list, const char *text,
                    uint8_t out[static NEVER_SEND_HASH])
{
    struct buf folded = { 0 };
    size_t letters = 0;
    struct slice rest = slice_of(text);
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

/* Whether the entry was there. */
static bool take_out(struct never_send_list *list, const struct never_send_entry *entry)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        if (memcmp(list->entries[i].typed, entry->typed, NEVER_SEND_HASH) == 0)
            continue;
        list->entries[kept] = list->entries[i];
        kept++;
    }
    bool was_there = kept < list->count;
    list->count = kept;
    return was_there;
}

static bool store(const struct never_send_list *list, const struct never_send_entry *added,
                  struct error *err)
{
    struct buf file = { 0 };
    buf_append(&file, (struct slice){ (const char *)list->key, sizeof list->key });
    buf_append(&file, (struct slice){ (const char *)list->entries, list->count * sizeof *added });
    if (added != NULL)
        buf_append(&file, (struct slice){ (const char *)added, sizeof *added });
    bool ok = file_replace(list_path(), buf_slice(&file), err);
    buf_free(&file);
    return ok;
}

/* Adds `typed` with its normalized spelling, or removes it if that is NULL. */
static bool change_list(struct never_send_list *list, const char *typed, const char *normal,
                        struct error *err)
{
    struct never_send_entry entry;
    if (sodium_init() < 0)
        return fail(err, ERR_FAILED, "This machine gave no random numbers. Try again.");
    if (list->count == 0)
        randombytes_buf(list->key, sizeof list->key);
    if (!hash_of(list, typed, entry.typed))
        return fail(err, ERR_USAGE, "An entry needs two letters or digits at least.");
    bool was_there = take_out(list, &entry);
    if (normal == NULL) {
        if (!was_there)
            return fail(err, ERR_NOT_FOUND, "That is not on the list. Type it as it was added.");
        return store(list, NULL, err);
    }
    if (list->count == NEVER_SEND_ENTRIES)
        return fail(err, ERR_LIMIT, "The list holds 10,000 entries at most. Remove one first.");
    if (!hash_of(list, normal, entry.normalized))
        memcpy(entry.normalized, entry.typed, NEVER_SEND_HASH);
    return store(list, &entry, err);
}

static bool change(const char *typed, const char *normal, struct error *err)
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
    ok = change_list(&list, typed, normal, err);
out:
    free(list.entries);
    fd_close(&lock);
    return ok;
}

bool never_send_add(const char *entry, struct error *err)
{
    if (strlen(entry) > ENTRY_BYTES || !utf8_valid(slice_of(entry)))
        return fail(err, ERR_USAGE,
                    "An entry is UTF-8 text of 1,000 bytes at most: a name or a number.");
    struct arena arena = { 0 };
    Pb__Work work = PB__WORK__INIT;
    work.text = entry; /* in a draft, "14 March 1985" or "Grey Harbour" is spelled another way */
    const Pb__Worked *normal = worker_call("bare", &work, &arena, err);
    bool ok = false;
    if (normal != NULL)
        ok = change(entry, normal->text, err);
    arena_free(&arena);
    return ok;
}

bool never_send_remove(const char *entry, struct error *err)
{
    return change(entry, NULL, err);
}

bool never_send_count(size_t *count, struct error *err)
{
    struct never_send_list list;
    bool ok = never_send_load(folder(), &list, err);
    *count = list.count;
    free(list.entries);
    return ok;
}

bool never_send_clear(struct error *err)
{
    if (unlink(list_path()) != 0 && errno != ENOENT)
        return fail_errno(err, ERR_FILE, "The never-send list could not be removed.", list_path());
    return true;
}
