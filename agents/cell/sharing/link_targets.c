/* People keep a hidden file in a synced folder, and link to it: ~/.netrc -> Sync/tokens. The file
 * is as secret under the one name as under the other. */
#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "agents/cell/sharing/survey.h"

/* Deep enough for ~/.config/PROGRAM/FILE. */
enum { LEVELS = 2 };

/* Other dot folders are not looked into: they are large, and link to ordinary folders. */
static const char *const key_folders[] = { ".ssh",  ".gnupg",  ".aws",    ".azure",
                                           ".kube", ".docker", ".config", ".password-store" };

struct link {
    const char *path, *target;
};

struct links {
    struct link *items;
    size_t count;
    struct arena *arena;
};

static void add_if_link(struct links *links, const char *path)
{
    struct stat info;
    char target[PATH_MAX];
    if (lstat(path, &info) != 0 || !S_ISLNK(info.st_mode) || realpath(path, target) == NULL)
        return;
    struct link link = { path, arena_strdup(links->arena, target) };
    ARENA_PUSH(links->arena, links->items, links->count, link);
}

/* Adds the links in `folder` whose names start with `prefix`, and those `levels` - 1 further down.
 */
static void add_links_in(struct links *links, const char *folder, const char *prefix, int levels)
{
    DIR *dir = opendir(folder);
    if (dir == NULL)
        return;
    for (struct dirent *item = readdir(dir); item != NULL; item = readdir(dir)) {
        const char *name = item->d_name;
        if (item->d_type == DT_REG || !slice_starts(slice_of(name), prefix))
            continue;
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
            continue;
        const char *path = arena_printf(links->arena, "%s/%s", folder, name);
        add_if_link(links, path);
        if (levels > 1 && item->d_type != DT_LNK)
            add_links_in(links, path, "", levels - 1);
    }
    closedir(dir);
}

/* These count even if the home itself is not shared. */
static void add_links_of_home(struct links *links)
{
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++)
        add_links_in(links, path_in(place, ""), "", 1);
    const char *home = getenv("HOME");
    if (home == NULL)
        return;
    add_links_in(links, home, ".", 1);
    for (size_t i = 0; i < COUNT(key_folders); i++)
        add_links_in(links, arena_printf(links->arena, "%s/%s", home, key_folders[i]), "", LEVELS);
}

/* What a .gitignore names is left out, since such a link is build output more often than not. */
static void add_links_of_survey(struct links *links, const struct survey *survey)
{
    for (size_t i = 0; i < survey->count; i++) {
        const struct entry *entry = survey->entries[i];
        if (entry->withholding == SHOWN || entry->withholding == WITHHELD_BY_GITIGNORE)
            continue;
        if (S_ISLNK(entry->mode))
            add_if_link(links, entry->path);
        bool is_dot = strrchr(entry->path, '/')[1] == '.';
        if (is_dot && entry->withholding == WITHHELD_CREDENTIAL)
            add_links_in(links, entry->path, "", LEVELS);
    }
}

static int compare_targets(const void *a, const void *b)
{
    const struct link *one = a;
    const struct link *other = b;
    return strcmp(one->target, other->target);
}

/* A shared folder itself stays, as the person chose it. Gives whether any was withheld. */
static bool withhold_targets(struct survey *survey, const struct links *links)
{
    bool any = false;
    for (size_t i = 0; i < survey->count; i++) {
        struct entry *entry = survey->entries[i];
        if (entry->withholding != SHOWN || entry->root_len == 0)
            continue;
        struct link wanted = { .target = entry->path };
        const struct link *link =
            bsearch(&wanted, links->items, links->count, sizeof wanted, compare_targets);
        if (link == NULL || withhold_is_overruled(entry->rules, entry->path))
            continue;
        entry->withholding = WITHHELD_LINK_TARGET;
        entry->link = link->path;
        any = true;
    }
    return any;
}

/* A survey lists nothing inside a withheld folder. A folder comes before all that it holds, so one
 * pass finds every such entry. */
static void drop_contents_of_withheld(struct survey *survey)
{
    bool *dropped = xcalloc(survey->count, sizeof *dropped);
    size_t *new_place = xcalloc(survey->count, sizeof *new_place);
    size_t kept = 0;
    for (size_t i = 0; i < survey->count; i++) {
        struct entry *entry = survey->entries[i];
        if (dropped[i] || entry->withholding != SHOWN) {
            for (size_t child = 0; child < entry->children; child++)
                dropped[entry->first_child + child] = true;
            entry->children = 0;
        }
        if (dropped[i])
            continue;
        new_place[i] = kept;
        survey->entries[kept] = entry;
        kept++;
    }
    survey->count = kept;
    for (size_t i = 0; i < kept; i++) {
        struct entry *entry = survey->entries[i];
        entry->first_child = entry->children > 0 ? new_place[entry->first_child] : 0;
    }
    free(dropped);
    free(new_place);
}

void survey_withhold_link_targets(struct survey *survey, struct arena *arena)
{
    struct links links = { .arena = arena };
    add_links_of_home(&links);
    add_links_of_survey(&links, survey);
    if (links.count == 0)
        return;
    qsort(links.items, links.count, sizeof *links.items, compare_targets);
    if (withhold_targets(survey, &links))
        drop_contents_of_withheld(survey);
}
