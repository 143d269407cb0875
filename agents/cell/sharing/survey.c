#include "agents/cell/sharing/survey.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

#include "agents/cell/sharing/cleared.h"
#include "agents/cell/sharing/content.h"
#include "base/fetched.h"
#include "base/files.h"

enum { NAMES_MAX = 2000000, PATH_LEN_MAX = 3000 }; /* bubblewrap adds to a path */
/* A file's times are coarse. So soon after one change, another may leave them as they are. */
enum { SETTLING_SECONDS = 3 };

struct walk {
    struct survey *survey;
    struct arena *arena;
    struct string_list roots;
    struct string_list fetched;  /* those of the roots that are accounts' folders */
    struct withhold_rules rules; /* before any ignore file */
    struct cleared cleared;
    time_t began;
};

static int compare_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void sort_texts(struct string_list *texts)
{
    if (texts->count > 0)
        qsort((void *)texts->items, texts->count, sizeof *texts->items, compare_text);
}

static uint64_t nanoseconds(struct timespec time)
{
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

static struct entry *add_entry(struct walk *walk, const char *path, const struct stat *info,
                               const struct withhold_rules *rules)
{
    struct entry *entry = arena_alloc(walk->arena, sizeof *entry);
    *entry = (struct entry){ .path = path,
                             .mode = info->st_mode,
                             .device = info->st_dev,
                             .inode = info->st_ino,
                             .links = info->st_nlink,
                             .size = info->st_size,
                             .modified = nanoseconds(info->st_mtim),
                             .changed = nanoseconds(info->st_mtim) + nanoseconds(info->st_ctim),
                             .rules = rules };
    ARENA_PUSH(walk->arena, walk->survey->entries, walk->survey->count, entry);
    return entry;
}

static bool is_root(const struct walk *walk, const char *path)
{
    return bsearch((const void *)&path, (const void *)walk->roots.items, walk->roots.count,
                   sizeof path, compare_text) != NULL;
}

static const char *join(struct arena *arena, const char *folder, const char *name)
{
    char *path = arena_alloc(arena, strlen(folder) + strlen(name) + 2);
    stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
    return path;
}

/* Whether this withholds the entry, whatever the person has said of it. */
static bool is_final(const struct entry *entry, enum withholding withholding)
{
    if (withhold_is_guess(withholding))
        return !withhold_is_overruled(entry->rules, entry->path);
    return withholding != SHOWN;
}

/* Lists a folder, and learns from the names whether it may be shown, and under which rules. */
static enum withholding read_folder(struct walk *walk, struct entry *folder, DIR *dir,
                                    struct string_list *paths)
{
    bool has_rules = false;
    for (;;) {
        errno = 0; /* only this tells a failure from the end of the folder */
        const struct dirent *item = readdir(dir);
        if (item == NULL)
            break;
        enum withholding marked = withhold_by_marker(dirfd(dir), item->d_name);
        if (is_final(folder, marked))
            return marked;
        if (withhold_is_rules_file(item->d_name))
            has_rules = true;
        if (strcmp(item->d_name, ".") != 0 && strcmp(item->d_name, "..") != 0)
            ARENA_PUSH(walk->arena, paths->items, paths->count,
                       join(walk->arena, folder->path, item->d_name));
    }
    if (errno != 0 || faccessat(dirfd(dir), ".", X_OK, AT_EACCESS) != 0)
        return WITHHELD_NO_ACCESS;
    sort_texts(paths);
    if (!has_rules)
        return SHOWN;
    struct withhold_rules *rules = arena_copy(walk->arena, folder->rules, sizeof *rules);
    folder->rules = rules;
    if (!withhold_rules_enter(rules, folder->path, walk->arena))
        return WITHHELD_BAD_RULES;
    return SHOWN;
}

/* Asking such a drive for a name sends that name off this machine. */
static bool is_remote(const char *path)
{
    /* FUSE, NFS, SMB in three versions, 9P, Ceph, AFS, Coda, and the automounter. */
    static const uint32_t kinds[] = { 0x65735546, 0x6969,     0x517B,     0xFF534D42, 0xFE534D42,
                                      0x01021997, 0x00C36400, 0x5346414F, 0x73757245, 0x0187 };
    struct statfs drive;
    if (statfs(path, &drive) != 0)
        return true;
    for (size_t i = 0; i < COUNT(kinds); i++)
        if ((uint32_t)drive.f_type == kinds[i])
            return true;
    return false;
}

static enum withholding judge_child(const struct entry *folder, const char *path,
                                    const struct stat *info)
{
    bool is_folder = S_ISDIR(info->st_mode);
    if (is_folder && info->st_dev != folder->device && is_remote(path))
        return WITHHELD_REMOTE;
    enum withholding by_rules = withhold_check(folder->rules, path, info);
    if (by_rules != SHOWN)
        return by_rules;
    if (is_folder && strlen(path) > PATH_LEN_MAX)
        return WITHHELD_TOO_DEEP;
    return SHOWN;
}

static void judge_content(struct walk *walk, struct entry *file, const struct stat *info)
{
    if (file->size == 0)
        return;
    file->cleared = cleared_holds(&walk->cleared, file);
    if (file->cleared)
        return;
    enum withholding verdict = content_judge(file->path, file->size);
    if (is_final(file, verdict))
        file->withholding = verdict;
    if (verdict == SHOWN && llabs(walk->began - info->st_ctime) >= SETTLING_SECONDS) {
        file->cleared = true;
        walk->survey->newly_cleared++;
    }
}

static void add_child(struct walk *walk, struct entry *folder, DIR *dir, const char *path)
{
    struct stat info = { 0 };
    size_t len = strlen(folder->path);
    bool known = fstatat(dirfd(dir), path + len + 1, &info, AT_SYMLINK_NOFOLLOW) == 0;
    if (!known && errno == ENOENT)
        return;
    if (is_root(walk, path)) /* it gets an entry of its own */
        return;
    struct entry *child = add_entry(walk, path, &info, folder->rules);
    child->root_len = folder->root_len > 0 ? folder->root_len : len;
    child->fetched = folder->fetched;
    if (known)
        child->withholding = judge_child(folder, path, &info);
    else
        child->withholding = WITHHELD_NO_ACCESS;
    if (entry_is_shared_file(child))
        judge_content(walk, child, &info);
    folder->children++;
}

static void open_folder(struct walk *walk, struct entry *folder)
{
    folder->first_child = walk->survey->count;
    int fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    DIR *dir = NULL;
    if (fd >= 0)
        dir = fdopendir(fd);
    if (dir == NULL) {
        folder->withholding = WITHHELD_NO_ACCESS;
        fd_close(&fd);
        return;
    }
    struct string_list paths = { 0 };
    folder->withholding = read_folder(walk, folder, dir, &paths);
    if (folder->withholding == SHOWN)
        for (size_t i = 0; i < paths.count; i++)
            add_child(walk, folder, dir, paths.items[i]);
    closedir(dir);
}

/* A shared folder is under the ignore files above it, but is not itself withheld by them or by a
 * dot: the person chose it. */
static void add_root(struct walk *walk, const char *path)
{
    struct withhold_rules *rules = arena_copy(walk->arena, &walk->rules, sizeof *rules);
    enum withholding withholding = SHOWN;
    struct stat info = { 0 };
    for (const char *end = path; withholding == SHOWN && *end != '\0';) {
        char *above = arena_text(walk->arena, (struct slice){ path, (size_t)(end - path) });
        end = strchrnul(end + 1, '/');
        char *step = arena_text(walk->arena, (struct slice){ path, (size_t)(end - path) });
        if (lstat(step, &info) != 0)
            withholding = errno == EACCES ? WITHHELD_NO_ACCESS : WITHHELD_MISSING;
        else if (!withhold_rules_enter(rules, above, walk->arena))
            withholding = WITHHELD_BAD_RULES;
        else if (S_ISLNK(info.st_mode))
            withholding = WITHHELD_MISSING;
        else
            withholding = withhold_always(rules, step, &info);
    }
    struct entry *root = add_entry(walk, path, &info, rules);
    root->withholding = withholding;
}

/* It lies in Airlock's own folder, and no ignore file above that is about it. */
static void add_fetched_root(struct walk *walk, const char *path)
{
    struct stat info = { 0 };
    if (lstat(path, &info) != 0) /* its account has just been removed */
        return;
    struct withhold_rules *rules = arena_copy(walk->arena, &walk->rules, sizeof *rules);
    struct entry *root = add_entry(walk, path, &info, rules);
    root->fetched = true;
}

static void add_any_root(struct walk *walk, const char *path)
{
    for (size_t i = 0; i < walk->fetched.count; i++) {
        if (strcmp(walk->fetched.items[i], path) == 0) {
            add_fetched_root(walk, path);
            return;
        }
    }
    add_root(walk, path);
}

static struct string_list find_roots(const struct settings *settings, struct string_list fetched,
                                     struct arena *arena)
{
    struct string_list listed = settings_list(settings, "local.folders"), roots = { 0 };
    for (size_t i = 0; i < listed.count; i++) {
        char real[PATH_MAX];
        const char *path = realpath(listed.items[i], real) ? real : listed.items[i];
        if (path[0] == '/' && path[1] != '\0')
            ARENA_PUSH(arena, roots.items, roots.count, arena_strdup(arena, path));
    }
    for (size_t i = 0; i < fetched.count; i++)
        ARENA_PUSH(arena, roots.items, roots.count, fetched.items[i]);
    sort_texts(&roots);
    return roots;
}

static bool obey_permissions(struct error *err)
{
    struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3, 0 };
    struct __user_cap_data_struct held[_LINUX_CAPABILITY_U32S_3] = { 0 };
    if (syscall(SYS_capget, &header, held) != 0)
        return fail_errno(err, ERR_WALL, "Root's rights could not be given up.", "capget");
    held[0].effective &= ~(1U << CAP_DAC_OVERRIDE | 1U << CAP_DAC_READ_SEARCH);
    if (syscall(SYS_capset, &header, held) != 0)
        return fail_errno(err, ERR_WALL, "Root's rights could not be given up.", "capset");
    return true;
}

bool survey_take(struct survey *out, const struct settings *settings, struct arena *arena,
                 struct error *err)
{
    *out = (struct survey){ 0 };
    struct walk walk = { out, arena, .fetched = fetched_shown(arena), .began = time(NULL) };
    walk.roots = find_roots(settings, walk.fetched, arena);
    if (!obey_permissions(err))
        return false;
    if (walk.roots.count == 0)
        return true;
    withhold_rules_init(&walk.rules, settings_list(settings, "local.shown"), arena);
    walk.cleared = cleared_load();
    for (size_t i = 0, next = 0; i < walk.roots.count; i++) {
        if (i == 0 || strcmp(walk.roots.items[i], walk.roots.items[i - 1]) != 0)
            add_any_root(&walk, walk.roots.items[i]);
        for (; next < out->count && out->count <= NAMES_MAX; next++)
            if (out->entries[next]->withholding == SHOWN && S_ISDIR(out->entries[next]->mode))
                open_folder(&walk, out->entries[next]);
    }
    buf_free(&walk.cleared.file);
    if (out->count > NAMES_MAX)
        return fail_with(err, ERR_LIMIT,
                         "The shared folders hold too many files. Share fewer, or name the large "
                         "ones in a .airlockignore file.",
                         "the limit is %d", NAMES_MAX);
    survey_withhold_link_targets(out, arena);
    survey_withhold_hard_links(out, arena);
    return true;
}
