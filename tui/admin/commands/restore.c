/* Unpack beside the home, check, stop the service, then exchange the two by renaming. */
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "tui/admin/audit/verify.h"
#include "tui/admin/backup/archive.h"
#include "tui/admin/commands/commands.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"
#include "tui/kit/phrases.h"
#include "tui/kit/service.h"

enum { STOP_TRIES = 20 };

struct restoring {
    struct invocation *call;
    const char *fresh[2]; /* for each place: where the backup is unpacked */
    const char *aside[2]; /* for each place: where what it replaces is kept */
    int turn;             /* locked, so that one restore runs at a time */
    int lock;             /* the supervisor's */
    struct error *err;
};

static bool cannot_restore(struct restoring *self, const char *path)
{
    return fail_errno(self->err, ERR_STORE,
                      "The restore could not be finished, but nothing was deleted. Check the disk, "
                      "and restore again.",
                      path);
}

static bool check_keys(struct restoring *self)
{
    static const char *const names[] = { "person/connect",        "person/sign",
                                         "router/connect",        "router/sign",
                                         "public/person-connect", "public/router-connect" };
    for (size_t i = 0; i < COUNT(names); i++)
        if (access(
                arena_printf(self->call->arena, "%s/keys/%s", self->fresh[PLACE_STATE], names[i]),
                R_OK) != 0)
            return fail_with(self->err, ERR_FILE,
                             "That backup lacks a key, so nothing was changed. Use another.", "%s",
                             names[i]);
    return true;
}

static bool verify_unpacked(struct restoring *self, struct verdict *verdict)
{
    const char *state = self->fresh[PLACE_STATE];
    struct log_keys keys;
    if (!log_keys_load(&keys, state, self->err))
        return false;
    const char *path = arena_printf(self->call->arena, "%s/" DATABASE_NAME, state);
    sqlite3 *log = NULL;
    bool ok = log_open_file(&log, path, self->err);
    if (ok)
        ok = verify_log(log, (struct log_trust){ .keys = &keys }, verdict, self->err);
    if (ok)
        stored_check_pages(log, verdict);
    sqlite3_close(log);
    return ok;
}

static bool check_log(struct restoring *self, struct verdict *verdict)
{
    if (!verify_unpacked(self, verdict))
        return false;
    if (verdict->problem != NULL && option(self->call, "unverified") == NULL)
        return fail_with(self->err, ERR_FAILED,
                         "The backup's audit log does not verify, so nothing was changed. Use "
                         "another backup, or add --unverified.",
                         "%s", verdict_words(verdict, self->call->arena));
    return true;
}

/* With the supervisor's own lock, no command can start the service until we are done. */
static bool hold_service(struct restoring *self)
{
    const char *path = path_in(PLACE_STATE, "run/lock");
    if (!folder_make(path_in(PLACE_STATE, "run"), self->err))
        return false;
    for (int tries = 0; tries < STOP_TRIES; tries++) {
        if (!service_stop(self->err))
            return false;
        self->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (fcntl(self->lock, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) == 0)
            return true;
        fd_close(&self->lock);
    }
    return cannot_restore(self, path);
}

/* It is no failure if `from` has nothing of that name. */
static bool move(struct restoring *self, const char *from, const char *to, const char *name)
{
    const char *source = arena_printf(self->call->arena, "%s/%s", from, name);
    const char *target = arena_printf(self->call->arena, "%s/%s", to, name);
    struct stat found;
    if (lstat(source, &found) != 0) {
        if (errno == ENOENT)
            return true;
        return cannot_restore(self, source);
    }
    if (!folder_make(to, self->err))
        return false;
    if (rename(source, target) != 0)
        return cannot_restore(self, source);
    return true;
}

static bool move_all_but_keys(struct restoring *self, const char *from, const char *to)
{
    DIR *folder = opendir(from);
    if (folder == NULL)
        return cannot_restore(self, from);
    bool ok = true;
    while (ok) {
        const struct dirent *entry = readdir(folder);
        if (entry == NULL)
            break;
        if (archive_covers(entry->d_name) && strcmp(entry->d_name, "keys") != 0)
            ok = move(self, from, to, entry->d_name);
    }
    closedir(folder);
    return ok;
}

static bool sync_places(struct restoring *self)
{
    bool ok = true;
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++) {
        int fd = open(path_in(place, ""), O_RDONLY | O_CLOEXEC);
        if (syncfs(fd) != 0)
            ok = cannot_restore(self, path_in(place, ""));
        fd_close(&fd);
    }
    return ok;
}

/* The keys go first and come last. So after a crash nothing starts on a mix of two homes. */
static bool exchange(struct restoring *self)
{
    const char *state = path_in(PLACE_STATE, "");
    if (!move(self, state, self->aside[PLACE_STATE], "keys"))
        return false;
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++)
        if (!move_all_but_keys(self, path_in(place, ""), self->aside[place]))
            return false;
    /* Only now, since the two places may be one folder. */
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++)
        if (!move_all_but_keys(self, self->fresh[place], path_in(place, "")))
            return false;
    if (!sync_places(self))
        return false;
    if (!move(self, self->fresh[PLACE_STATE], state, "keys"))
        return false;
    return file_sync_parent(path_in(PLACE_STATE, "keys"), self->err);
}

static bool wait_for_turn(struct restoring *self)
{
    const char *state = path_in(PLACE_STATE, "");
    if (!folder_make(state, self->err))
        return false;
    self->turn = open(state, O_RDONLY | O_CLOEXEC);
    if (flock(self->turn, LOCK_EX) != 0)
        return cannot_restore(self, state);
    return true;
}

static bool prepare_folders(struct restoring *self)
{
    time_t now = time(NULL);
    char day[32] = "";
    strftime(day, sizeof day, "%F", localtime(&now));
    char id[ID_CHARS + 1];
    id_random(id);
    const char *aside = arena_printf(self->call->arena, "replaced-%s-%.6s", day, id);
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++) {
        self->fresh[place] = path_in(place, "restoring");
        self->aside[place] = path_in(place, aside);
        if (!folder_remove(self->fresh[place], self->err)) /* a crash may have left one */
            return false;
        if (!folder_make(self->fresh[place], self->err))
            return false;
    }
    return true;
}

/* Nothing of the present home is touched until the backup has passed its checks. */
static bool restore(struct restoring *self, const char *backup, struct verdict *verdict)
{
    if (!wait_for_turn(self))
        return false;
    if (!prepare_folders(self))
        return false;
    if (!archive_unpack(backup, self->fresh, self->err))
        return false;
    if (!check_keys(self))
        return false;
    if (!check_log(self, verdict))
        return false;
    if (!hold_service(self))
        return false;
    return exchange(self);
}

static void tell(struct restoring *self, const struct verdict *verdict)
{
    json_t *kept = json_array();
    self->call->result = json_pack("{sI sb so}", "records", (json_int_t)verdict->head.seq,
                                   "verified", verdict->problem == NULL, "replaced", kept);
    say(self->call, "Restored. %s\n", verdict_words(verdict, self->call->arena));
    for (size_t i = 0; i < COUNT(self->aside); i++) {
        if (access(self->aside[i], F_OK) != 0)
            continue;
        const char *path = escape_line(self->aside[i], self->call->arena);
        json_array_append_new(kept, json_string(path));
        say(self->call, "What it replaced is kept, until you delete it, in %s\n", path);
    }
    say(self->call,
        "A backup holds no model and no shared folder. Check them with: airlock doctor\n");
}

bool restore_command(struct invocation *call, struct error *err)
{
    struct restoring self = { .call = call, .turn = -1, .lock = -1, .err = err };
    struct verdict verdict;
    bool ok = restore(&self, call->args[0], &verdict);
    for (size_t i = 0; i < COUNT(self.fresh); i++) {
        struct error later; /* the first failure is the one to tell of */
        if (self.fresh[i] != NULL && !folder_remove(self.fresh[i], ok ? err : &later))
            ok = false;
    }
    fd_close(&self.lock);
    fd_close(&self.turn);
    if (ok)
        tell(&self, &verdict);
    return ok;
}
