#include "ipc/attached.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/utf8.h"

static int is_listed(const struct dirent *entry)
{
    return entry->d_name[0] != '.' && utf8_valid(slice_of(entry->d_name));
}

bool attached_list(const char *folder, struct string_list *names, struct arena *arena,
                   struct error *err)
{
    *names = (struct string_list){ 0 };
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_listed, alphasort);
    if (count < 0 && errno != ENOENT)
        return fail_errno(err, ERR_STORE,
                          "The attached files cannot be listed. Check the folder's permissions.",
                          folder);
    for (int i = 0; i < count; i++) {
        ARENA_PUSH(arena, names->items, names->count, arena_strdup(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

bool attached_names(const char *folder, struct string_list *names, struct arena *arena,
                    struct error *err)
{
    return attached_list(arena_printf(arena, "%s/" ATTACHED_READINGS, folder), names, arena, err);
}

Pb__Reading *attached_reading(const char *folder, const char *untrusted_name, struct arena *arena,
                              struct error *err)
{
    if (strchr(untrusted_name, '/') != NULL) {
        error_set(err, ERR_NOT_FOUND, "No such file is attached to that conversation.", "");
        return NULL;
    }
    const char *path = arena_printf(arena, "%s/" ATTACHED_READINGS "/%s", folder, untrusted_name);
    struct buf bytes = { 0 };
    Pb__Reading *reading = NULL;
    if (file_read(path, WIRE_MAX, &bytes, err))
        reading = codec_decode(&pb__reading__descriptor, buf_slice(&bytes), arena, err);
    buf_free(&bytes);
    return reading;
}
