/* An exchange has two steps: all that is old moves out, and then all that is new moves in. Either
 * can be repeated. One small file says which step is due by its name, and holds the name of the
 * folder for what is set aside. */
#include "base/exchange.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"

/* No backup can hold a folder called run, so none can bring a step of its own. */
#define STEP_FOLDER path_in(PLACE_STATE, EXCHANGE_FOLDER "/run")
#define STEP_OUT path_in(PLACE_STATE, EXCHANGE_FOLDER "/run/out")
#define STEP_IN path_in(PLACE_STATE, EXCHANGE_FOLDER "/run/in")

enum { RETRY_MS = 10 };

bool exchange_covers(const char *name)
{
    static const char *const others[] = { ".",       "..",          "run",           "index",
                                          "index.*", "service.log", EXCHANGE_FOLDER, "replaced-*" };
    for (size_t i = 0; i < COUNT(others); i++)
        if (fnmatch(others[i], name, 0) == 0)
            return false;
    return true;
}

static bool cannot_finish(const char *path, struct error *err)
{
    return fail_errno(err, ERR_STORE,
                      "A restore could not be finished, but nothing was deleted. Check that the "
                      "disk has room and can be written to. The next command goes on with it.",
                      path);
}

static bool exists(const char *path)
{
    struct stat found;
    return lstat(path, &found) == 0;
}

/* What is in the way, such as a folder that an open window made again, is kept under a new name. */
static bool set_aside(const char *path, const char *aside, const char *name, struct arena *arena,
                      struct error *err)
{
    if (!folder_make(aside, err))
        return false;
    const char *target = arena_printf(arena, "%s/%s", aside, name);
    while (exists(target))
        target = arena_printf(arena, "%s~", target);
    if (rename(path, target) != 0)
        return cannot_finish(path, err);
    return true;
}

static int is_covered(const struct dirent *entry)
{
    return exchange_covers(entry->d_name);
}

static bool list_covered(const char *folder, struct string_list *names, struct arena *arena,
                         struct error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_covered, alphasort);
    if (count < 0)
        return cannot_finish(folder, err);
    for (int i = 0; i < count; i++) {
        ARENA_PUSH(arena, names->items, names->count, arena_strdup(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return true;
}

static bool move_out(enum place place, const char *aside, struct arena *arena, struct error *err)
{
    struct string_list names = { 0 };
    if (!list_covered(path_in(place, ""), &names, arena, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!set_aside(path_in(place, name), path_in(place, aside), name, arena, err))
            return false;
    }
    return file_sync_parent(path_in(place, aside), err);
}

static bool move_in(enum place place, const char *aside, struct arena *arena, struct error *err)
{
    const char *fresh = path_in(place, EXCHANGE_FOLDER);
    struct string_list names = { 0 };
    if (!list_covered(fresh, &names, arena, err))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        const char *target = path_in(place, name);
        if (exists(target) && !set_aside(target, path_in(place, aside), name, arena, err))
            return false;
        if (rename(arena_printf(arena, "%s/%s", fresh, name), target) != 0)
            return cannot_finish(target, err);
    }
    return file_sync_parent(fresh, err);
}

typedef bool mover(enum place place, const char *aside, struct arena *arena, struct error *err);

static bool take_step(const char *step, mover *move, struct error *err)
{
    struct arena arena = { 0 };
    struct buf aside = { 0 };
    bool ok = file_read(step, KIB, &aside, err);
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++)
        ok = move(place, buf_text(&aside), &arena, err);
    buf_free(&aside);
    arena_free(&arena);
    return ok;
}

static bool take_due_steps(struct error *err)
{
    if (exists(STEP_OUT)) {
        if (!take_step(STEP_OUT, move_out, err))
            return false;
        if (rename(STEP_OUT, STEP_IN) != 0)
            return cannot_finish(STEP_IN, err);
        if (!file_sync_parent(STEP_IN, err))
            return false;
    }
    if (!exists(STEP_IN))
        return true;
    if (!take_step(STEP_IN, move_in, err))
        return false;
    if (unlink(STEP_IN) != 0)
        return cannot_finish(STEP_IN, err);
    return file_sync_parent(STEP_IN, err);
}

bool exchange_is_pending(void)
{
    return exists(STEP_OUT) || exists(STEP_IN);
}

/* The state's folder goes last, since it is the sign that there is something to clear away. */
void exchange_abandon(void)
{
    struct error later; /* the next program to start tries again */
    if (exchange_is_pending())
        return;
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++)
        if (!folder_remove(path_in(place, EXCHANGE_FOLDER), &later))
            return;
}

static bool finish(struct error *err)
{
    if (!take_due_steps(err))
        return false;
    exchange_abandon();
    return true;
}

static int open_lock(void)
{
    return open(path_in(PLACE_STATE, ""), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool cannot_lock(struct error *err)
{
    return fail_errno(err, ERR_STORE, "The state folder cannot be locked. Keep it on a local disk.",
                      path_in(PLACE_STATE, ""));
}

bool exchange_lock(int *lock, struct error *err)
{
    *lock = open_lock();
    if (*lock < 0 || flock(*lock, LOCK_EX) != 0)
        return cannot_lock(err);
    return finish(err);
}

bool exchange_begin(struct error *err)
{
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++)
        if (!folder_remove(path_in(place, EXCHANGE_FOLDER), err))
            return false;
    if (!folder_make(STEP_FOLDER, err))
        return false;
    return folder_make(path_in(PLACE_CONFIG, EXCHANGE_FOLDER), err);
}

/* The new files must be on the disk before the promise to use them is. */
static bool sync_place(enum place place, struct error *err)
{
    int fd = open(path_in(place, ""), O_RDONLY | O_CLOEXEC);
    bool ok = syncfs(fd) == 0;
    if (!ok)
        error_errno(err, ERR_STORE,
                    "The restored files could not be written, so nothing was changed. Check the "
                    "disk.",
                    path_in(place, ""));
    fd_close(&fd);
    return ok;
}

bool exchange_commit(const char *aside, struct error *err)
{
    if (!sync_place(PLACE_CONFIG, err) || !sync_place(PLACE_STATE, err))
        return false;
    if (!file_replace(STEP_OUT, slice_of(aside), err))
        return false;
    return finish(err);
}

/* Whoever holds the lock may be waiting for us to stop. So we wait only while files are on the
 * move, which needs nothing of us. */
static bool settle_if_free(int lock, struct error *err)
{
    while (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return cannot_lock(err);
        if (!exchange_is_pending())
            return true;
        clock_sleep(RETRY_MS);
    }
    return finish(err);
}

bool exchange_settle(struct error *err)
{
    if (!exists(path_in(PLACE_STATE, EXCHANGE_FOLDER)))
        return true;
    int lock = open_lock();
    bool ok = settle_if_free(lock, err);
    fd_close(&lock);
    return ok;
}
