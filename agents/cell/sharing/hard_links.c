/* Landlock's rules are about files and not names, so a shared name would open a withheld file too.
 */
#include <fts.h>
#include <stdlib.h>

#include "agents/cell/sharing/survey.h"

static int compare_identity(const void *a, const void *b)
{
    const struct entry *x = *(struct entry *const *)a, *y = *(struct entry *const *)b;
    if (x->device != y->device)
        return x->device < y->device ? -1 : 1;
    return (x->inode > y->inode) - (x->inode < y->inode);
}

static bool same_file(const struct survey *linked, size_t a, size_t b)
{
    if (b >= linked->count)
        return false;
    const struct entry *one = linked->entries[a];
    const struct entry *other = linked->entries[b];
    return one->device == other->device && one->inode == other->inode;
}

/* `linked` is sorted, so the names of one file stand together. Fewer than it has links means that
 * it has a name outside what is shared. */
static bool has_name_elsewhere(const struct survey *linked)
{
    for (size_t i = 0; i < linked->count; i += linked->entries[i]->links)
        if (!same_file(linked, i, i + linked->entries[i]->links - 1))
            return true;
    return false;
}

static void withhold_names_of(const struct survey *linked, const struct stat *info)
{
    const struct entry *key = &(struct entry){ .device = info->st_dev, .inode = info->st_ino };
    struct entry **found =
        (struct entry **)bsearch((const void *)&key, (void *)linked->entries, linked->count,
                                 sizeof(void *), compare_identity);
    if (found == NULL || (*found)->withholding != SHOWN)
        return;
    size_t at = (size_t)(found - linked->entries), first = at;
    while (first > 0 && same_file(linked, at, first - 1))
        first--;
    for (size_t i = first; same_file(linked, at, i); i++)
        linked->entries[i]->withholding = WITHHELD_HARD_LINK;
}

static bool is_shared_root(const struct survey *roots, const struct stat *info)
{
    for (size_t i = 0; i < roots->count; i++)
        if (roots->entries[i]->inode == info->st_ino && roots->entries[i]->device == info->st_dev)
            return true;
    return false;
}

static void search_withheld(const struct survey *linked, const struct survey *roots,
                            const char **withheld)
{
    FTS *tree = fts_open((char *const *)withheld, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    if (tree == NULL)
        out_of_memory();
    for (FTSENT *item = fts_read(tree); item != NULL; item = fts_read(tree)) {
        if (item->fts_info == FTS_D && is_shared_root(roots, item->fts_statp))
            fts_set(tree, item, FTS_SKIP);
        if (item->fts_info == FTS_F && item->fts_statp->st_nlink > 1)
            withhold_names_of(linked, item->fts_statp);
    }
    fts_close(tree);
}

void survey_withhold_hard_links(struct survey *survey, struct arena *arena)
{
    struct survey linked = { 0 }, roots = { 0 };
    struct string_list withheld = { 0 };
    for (size_t i = 0; i < survey->count; i++) {
        struct entry *entry = survey->entries[i];
        if (entry->fetched) /* its other name is its fetcher's, which can link to nothing else */
            continue;
        if (entry->withholding != SHOWN)
            ARENA_PUSH(arena, withheld.items, withheld.count, entry->path);
        else if (S_ISREG(entry->mode) && entry->links > 1)
            ARENA_PUSH(arena, linked.entries, linked.count, entry);
        else if (entry->root_len == 0)
            ARENA_PUSH(arena, roots.entries, roots.count, entry);
    }
    if (linked.count == 0)
        return;
    qsort((void *)linked.entries, linked.count, sizeof(void *), compare_identity);
    for (enum place place = PLACE_CONFIG; place <= PLACE_DATA; place++)
        ARENA_PUSH(arena, withheld.items, withheld.count, path_in(place, "."));
    ARENA_PUSH(arena, withheld.items, withheld.count, NULL);
    if (has_name_elsewhere(&linked))
        search_withheld(&linked, &roots, withheld.items);
}
