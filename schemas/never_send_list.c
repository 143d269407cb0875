/* Reads the never-send list. */
#include "schemas/never_send_list.h"

#include <sodium.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

static bool parse_list(struct slice file, struct never_send_list *list, struct error *err)
{
    const size_t entry_size = sizeof(struct never_send_entry);
    /* The key is shorter than an entry, so it is what the whole entries leave over. */
    if (file.len % entry_size != sizeof list->key)
        return fail(err, ERR_FILE,
                    "The never-send list is damaged. Run `airlock never-send clear`, and add its "
                    "entries again.");
    list->count = file.len / entry_size;
    list->entries = xcalloc(list->count + 1, entry_size);
    memcpy(list->key, file.ptr, sizeof list->key);
    memcpy(list->entries, file.ptr + sizeof list->key, list->count * entry_size);
    return true;
}

bool never_send_load(const char *folder, struct never_send_list *list, struct error *err)
{
    const size_t limit = sizeof list->key + NEVER_SEND_ENTRIES * sizeof(struct never_send_entry);
    *list = (struct never_send_list){ 0 };
    struct buf file = { 0 };
    char *path = xasprintf("%s/list", folder);
    bool ok;
    if (file_read(path, limit, &file, err))
        ok = parse_list(buf_slice(&file), list, err);
    else
        ok = err->code == ERR_NOT_FOUND;
    free(path);
    buf_free(&file);
    return ok;
}

void never_send_hash(const struct never_send_list *list, struct slice folded,
                     uint8_t out[static NEVER_SEND_HASH])
{
    crypto_shorthash_siphashx24(out, (const uint8_t *)folded.ptr, folded.len, list->key);
}
