#include "base/fetched.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/utf8.h"

enum { NAME_CHARS_MAX = 40 };

bool account_name_valid(const char *name)
{
    struct slice text = slice_of(name);
    if (!utf8_valid(text) || text.len == 0 || utf8_count(text) > NAME_CHARS_MAX)
        return false;
    if (name[0] == '-' || slice_trim(text).len != text.len)
        return false;
    for (size_t i = 0; i < text.len; i++)
        if ((uint8_t)name[i] < ' ' || strchr("/.\x7F", name[i]) != NULL)
            return false;
    return true;
}

const char *fetched_folder(const char *name, struct arena *arena)
{
    return arena_printf(arena, "%s/%s", path_in(PLACE_STATE, FETCHED_FOLDER), name);
}

static void add_if_folder(struct string_list *folders, const char *path, struct arena *arena)
{
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode))
        ARENA_PUSH(arena, folders->items, folders->count, path);
}

struct string_list fetched_shown(struct arena *arena)
{
    static const char *const parts[] = { FETCHED_MAIL, FETCHED_CALENDAR };
    struct string_list folders = { 0 };
    char top[PATH_MAX];
    if (realpath(path_in(PLACE_STATE, FETCHED_FOLDER), top) == NULL)
        return folders;
    struct dirent **entries = NULL;
    int count = scandir(top, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = entries[i]->d_name;
        for (size_t j = 0; account_name_valid(name) && j < COUNT(parts); j++)
            add_if_folder(&folders, arena_printf(arena, "%s/%s/%s", top, name, parts[j]), arena);
        free(entries[i]);
    }
    free((void *)entries);
    return folders;
}

const char *fetched_origin(const char *path, struct arena *arena)
{
    char top[PATH_MAX];
    if (realpath(path_in(PLACE_STATE, FETCHED_FOLDER), top) == NULL || !path_within(path, top))
        return path;
    struct slice rest = slice_skip(slice_of(path), strlen(top));
    struct slice nothing, name, part;
    slice_split(&rest, '/', &nothing);
    if (!slice_split(&rest, '/', &name) || !slice_split(&rest, '/', &part))
        return path;
    return arena_printf(arena, "Your %s: %s", arena_text(arena, part), arena_text(arena, name));
}
