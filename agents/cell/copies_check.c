/* Compares the copier's list with the originals, and with the copies. */
#include <fcntl.h>
#include <string.h>

#include "agents/cell/plan.h"
#include "base/files.h"
#include "ipc/copy_list.h"

#define LIST_MAX (256 * MIB)

static bool was_made_by(struct slice first_record, struct string_list command)
{
    struct buf lines = { 0 };
    for (size_t i = 0; i < command.count; i++)
        buf_printf(&lines, "%s\n", command.items[i]);
    bool same = slice_equal(first_record, buf_slice(&lines));
    buf_free(&lines);
    return same;
}

/* The last mount that covers the path is the one that shows. NULL if the cell makes it itself. */
static const struct bind *bind_of(const struct plan *plan, const char *inside)
{
    for (size_t i = plan->bind_count; i > 0; i--)
        if (path_within(inside, plan->binds[i - 1].inside))
            return &plan->binds[i - 1];
    return NULL;
}

/* The list names a folder's files together. Looking a name up in an open folder takes a fraction
 * of the time of a whole path. */
struct check {
    const char *files;   /* where the copies are */
    struct slice folder; /* as the cell has it */
    int originals;       /* that folder on the host, or -1 */
    int copies;          /* and among the copies */
};

static int open_folder(struct plan *plan, const char *start, struct slice rest)
{
    const char *path = arena_printf(&plan->arena, "%s%.*s", start, (int)rest.len, rest.ptr);
    return open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
}

static void close_folders(struct check *check)
{
    fd_close(&check->originals);
    fd_close(&check->copies);
}

static void enter_folder(struct plan *plan, struct check *check, struct slice folder)
{
    if (slice_equal(folder, check->folder))
        return;
    close_folders(check);
    check->folder = folder;
    check->copies = open_folder(plan, check->files, folder);
    const struct bind *bind = bind_of(plan, arena_text(&plan->arena, folder));
    if (bind != NULL)
        check->originals =
            open_folder(plan, bind->source, slice_skip(folder, strlen(bind->inside)));
}

static bool is_current(struct plan *plan, struct check *check, struct slice untrusted_record)
{
    struct slice stamp;
    if (!slice_split(&untrusted_record, ' ', &stamp))
        return false;
    const char *inside = arena_text(&plan->arena, untrusted_record);
    const struct bind *bind = bind_of(plan, inside);
    if (bind == NULL)
        return true;
    const char *name = strrchr(inside, '/') + 1; /* it has one, since a mount covers it */
    enter_folder(plan, check, (struct slice){ inside, (size_t)(name - inside) });

    struct stat original;
    int result;
    if (strcmp(inside, bind->inside) == 0) /* a mount follows its source's link */
        result = stat(bind->source, &original);
    else
        result = fstatat(check->originals, name, &original, AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH);
    if (result != 0)
        return slice_equal(stamp, slice_of(STAMP_OF_NOTHING));
    if (!slice_equal(stamp, slice_of(copy_stamp(&original, &plan->arena))))
        return false;
    if (!S_ISREG(original.st_mode))
        return true;

    /* A power cut can leave a copy empty. */
    struct stat copy;
    if (fstatat(check->copies, name, &copy, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    return copy.st_size == original.st_size;
}

bool copies_are_current(struct plan *plan, const char *folder, struct string_list command)
{
    struct buf untrusted_list = { 0 };
    struct error none_yet;
    bool current =
        file_read(plan_join(plan, folder, COPY_LIST), LIST_MAX, &untrusted_list, &none_yet);
    struct slice rest = buf_slice(&untrusted_list);
    struct slice record;
    if (current)
        current = slice_split(&rest, '\0', &record) && was_made_by(record, command);
    struct check check = { .files = plan_join(plan, folder, COPY_FILES),
                           .originals = -1,
                           .copies = -1 };
    while (current && slice_split(&rest, '\0', &record))
        current = is_current(plan, &check, record);
    close_folders(&check);
    buf_free(&untrusted_list);
    return current;
}
