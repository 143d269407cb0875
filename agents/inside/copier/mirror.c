/* Keeps a folder of copies in step with the originals. A running cell may be using a copy, so each
 * is replaced whole and never written in place. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "agents/inside/copier/copier.h"
#include "base/files.h"
#include "ipc/copy_list.h"

#define FOLDER "/airlock-copies"
#define FILES FOLDER "/" COPY_FILES
#define LIST FOLDER "/" COPY_LIST
#define UNFINISHED FOLDER "/unfinished"
#define LIST_MAX (256 * MIB)
#define STEP_BYTES (256 * MIB)

static _Noreturn void give_up(const char *path)
{
    printf("%s: %s", path, strerror(errno));
    unlink(UNFINISHED);
    exit(1);
}

static const char *copy_of(struct copier *copier, const char *path)
{
    return arena_printf(&copier->arena, FILES "%s", path);
}

static void remove_copy(const char *copy)
{
    struct error err;
    if (unlink(copy) != 0 && errno != ENOENT && !folder_remove(copy, &err))
        give_up(copy);
}

/* False if it was wanted already. */
static bool keep(struct copier *copier, const char *path)
{
    return g_hash_table_add(copier->kept, arena_strdup(&copier->arena, path));
}

/* Gives whether the last list had the same record. */
static bool record(struct copier *copier, const char *stamp, const char *path)
{
    const char *line = arena_printf(&copier->arena, "%s %s", stamp, path);
    buf_puts(&copier->list, line);
    buf_putc(&copier->list, '\0');
    return g_hash_table_contains(copier->earlier, line);
}

static void mirror_folder(struct copier *copier, const char *path)
{
    const char *copy = copy_of(copier, path);
    struct stat info;
    if (!keep(copier, path) || (lstat(copy, &info) == 0 && S_ISDIR(info.st_mode)))
        return;
    remove_copy(copy);
    if (mkdir(copy, 0700) != 0)
        give_up(copy);
}

static void put_in_place(const char *copy)
{
    if (rename(UNFINISHED, copy) == 0)
        return;
    remove_copy(copy); /* a folder stood there */
    if (rename(UNFINISHED, copy) != 0)
        give_up(copy);
}

/* Gives the link's target. */
static const char *mirror_link(struct copier *copier, const char *path, const struct stat *info)
{
    char target[PATH_MAX] = { 0 };
    if (readlink(path, target, sizeof target - 1) < 0)
        give_up(path);
    if (keep(copier, path)) {
        record(copier, copy_stamp(info, &copier->arena), path);
        if (symlink(target, UNFINISHED) != 0)
            give_up(path);
        put_in_place(copy_of(copier, path));
    }
    return arena_strdup(&copier->arena, target);
}

/* Within one file system the first call may share blocks on the disk, but never pages in memory. */
static bool copy_bytes(int from, int to)
{
    ssize_t moved = 1;
    while (moved > 0)
        moved = copy_file_range(from, NULL, to, NULL, STEP_BYTES, 0);
    while (moved != 0) {
        moved = sendfile(to, from, NULL, STEP_BYTES);
        if (moved < 0)
            return false;
    }
    return true;
}

/* The time is kept, since Python compares it with that in its compiled files. */
static void write_copy(const char *path, const struct stat *info, const char *copy)
{
    int from = open(path, O_RDONLY | O_CLOEXEC);
    int to = open(UNFINISHED, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, info->st_mode & 0700);
    const struct timespec times[] = { info->st_mtim, info->st_mtim };
    if (from < 0 || to < 0 || !copy_bytes(from, to))
        give_up(path);
    if (futimens(to, times) != 0 || close(to) != 0)
        give_up(path);
    close(from);
    put_in_place(copy);
}

static void mirror_file(struct copier *copier, const char *path, const struct stat *info)
{
    if (access(path, R_OK) != 0 || !keep(copier, path))
        return;
    const char *copy = copy_of(copier, path);
    bool unchanged = record(copier, copy_stamp(info, &copier->arena), path);
    struct stat old;
    if (!unchanged || lstat(copy, &old) != 0 || old.st_size != info->st_size)
        write_copy(path, info, copy);
    copy_needs_of(copier, path);
}

/* A link to a folder is only copied as a link, or one to /usr would bring all of that. */
static void mirror_tree(struct copier *copier, const char *folder, const struct stat *info)
{
    if (!g_hash_table_add(copier->walked, arena_strdup(&copier->arena, folder)))
        return;
    mirror_folder(copier, folder);
    record(copier, copy_stamp(info, &copier->arena), folder);
    GDir *listing = g_dir_open(folder, 0, NULL);
    if (listing == NULL)
        return; /* the agent could not have read it either */
    for (const char *name = g_dir_read_name(listing); name != NULL;
         name = g_dir_read_name(listing)) {
        const char *path = arena_printf(&copier->arena, "%s/%s", folder, name);
        struct stat entry;
        if (lstat(path, &entry) != 0 || is_never_needed(path))
            continue;
        if (S_ISDIR(entry.st_mode))
            mirror_tree(copier, path, &entry);
        else if (S_ISREG(entry.st_mode))
            mirror_file(copier, path, &entry);
        else if (S_ISLNK(entry.st_mode) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            mirror_path(copier, path);
        else if (S_ISLNK(entry.st_mode))
            mirror_link(copier, path, &entry);
    }
    g_dir_close(listing);
}

static const char *parent_of(struct copier *copier, const char *path)
{
    const char *slash = strrchr(path, '/');
    if (slash == NULL)
        return "";
    return arena_text(&copier->arena, (struct slice){ path, (size_t)(slash - path) });
}

/* Follows the path a name at a time, as the kernel would, and copies the links and folders on the
 * way. Gives the path without links, or NULL if it leads nowhere. */
static const char *follow(struct copier *copier, const char *path)
{
    enum { LINKS_MAX = 40 };
    const char *reached = "";
    struct slice rest = slice_of(path);
    struct slice name;
    int links = 0;
    while (links < LINKS_MAX && slice_split(&rest, '/', &name)) {
        if (name.len == 0 || slice_equal(name, slice_of(".")))
            continue;
        if (slice_equal(name, slice_of(".."))) {
            reached = parent_of(copier, reached);
            continue;
        }
        const char *next =
            arena_printf(&copier->arena, "%s/%.*s", reached, (int)name.len, name.ptr);
        struct stat info;
        if (strcmp(next, "/proc") == 0 || strcmp(next, FOLDER) == 0)
            return NULL;
        if (lstat(next, &info) != 0) {
            if (keep(copier, next)) { /* so that we run again when it is installed */
                record(copier, STAMP_OF_NOTHING, next);
                remove_copy(copy_of(copier, next));
            }
            return NULL;
        }
        if (S_ISDIR(info.st_mode))
            mirror_folder(copier, next);
        if (!S_ISLNK(info.st_mode)) {
            reached = next;
            continue;
        }
        const char *target = mirror_link(copier, next, &info);
        links++;
        if (target[0] == '/')
            reached = "";
        rest = slice_of(
            arena_printf(&copier->arena, "%s/%s", target, arena_text(&copier->arena, rest)));
    }
    return links < LINKS_MAX ? reached : NULL;
}

void mirror_path(struct copier *copier, const char *path)
{
    const char *real = follow(copier, path);
    struct stat info;
    if (real == NULL || lstat(real, &info) != 0)
        return;
    if (S_ISDIR(info.st_mode))
        mirror_tree(copier, real, &info);
    else if (S_ISREG(info.st_mode))
        mirror_file(copier, real, &info);
}

void mirror_begin(struct copier *copier, char **argv)
{
    copier->earlier = g_hash_table_new(g_str_hash, g_str_equal);
    copier->kept = g_hash_table_new(g_str_hash, g_str_equal);
    copier->walked = g_hash_table_new(g_str_hash, g_str_equal);
    struct buf earlier = { 0 };
    struct error none_yet;
    if (!file_read(LIST, LIST_MAX, &earlier, &none_yet))
        buf_truncate(&earlier, 0);
    struct slice rest = buf_slice(&earlier);
    struct slice line;
    while (slice_split(&rest, '\0', &line))
        g_hash_table_add(copier->earlier, arena_text(&copier->arena, line));
    buf_free(&earlier);

    /* If we are cut short, the old list would no longer say what the copies are. */
    remove_copy(LIST);
    remove_copy(UNFINISHED);
    mirror_folder(copier, "");
    for (char **word = argv; *word != NULL; word++)
        buf_printf(&copier->list, "%s\n", *word);
    buf_putc(&copier->list, '\0');
}

void mirror_end(struct copier *copier)
{
    char *roots[] = { (char *)FILES, NULL };
    FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT, NULL);
    if (tree == NULL)
        give_up(FILES);
    for (const FTSENT *entry = fts_read(tree); entry != NULL; entry = fts_read(tree)) {
        bool is_wanted = g_hash_table_contains(copier->kept, entry->fts_path + strlen(FILES));
        if (!is_wanted && entry->fts_info != FTS_D && remove(entry->fts_path) != 0)
            give_up(entry->fts_path);
    }
    fts_close(tree);
    struct error err;
    if (!file_replace_quickly(LIST, buf_slice(&copier->list), &err))
        give_up(LIST);
}
