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
    const char *fresh[2], *aside[2]; /* for each place */
    int lock;
    struct error *err;
};

static bool cannot_restore(struct restoring *r, const char *path)
{
    return fail_errno(r->err, ERR_STORE,
                      "The restore could not be finished, but nothing was deleted. Check the disk, "
                      "and restore again.",
                      path);
}

static bool check_keys(struct restoring *r)
{
    static const char *const names[] = { "person/connect",        "person/sign",
                                         "router/connect",        "router/sign",
                                         "public/person-connect", "public/router-connect" };
    for (size_t i = 0; i < COUNT(names); i++)
        if (access(arena_printf(r->call->arena, "%s/keys/%s", r->fresh[PLACE_STATE], names[i]),
                   R_OK) != 0)
            return fail_with(r->err, ERR_FILE,
                             "That backup lacks a key, so nothing was changed. Use another.", "%s",
                             names[i]);
    return true;
}

static bool check_log(struct restoring *r, struct verdict *verdict)
{
    const char *state = r->fresh[PLACE_STATE];
    struct log_keys keys;
    sqlite3 *log = NULL;
    bool ok =
        log_keys_load(&keys, state, r->err) &&
        log_open_file(&log, arena_printf(r->call->arena, "%s/" DATABASE_NAME, state), r->err) &&
        verify_log(log, (struct log_trust){ &keys, NULL }, verdict, r->err);
    if (ok)
        stored_check_pages(log, verdict);
    sqlite3_close(log);
    if (ok && verdict->problem != NULL && option(r->call, "unverified") == NULL)
        return fail_with(r->err, ERR_FAILED,
                         "The backup's audit log does not verify, so nothing was changed. Use "
                         "another backup, or add --unverified.",
                         "%s", verdict_words(verdict, r->call->arena));
    return ok;
}

/* With the supervisor's own lock, no command can start the service until we are done. */
static bool hold_service(struct restoring *r)
{
    const char *path = path_in(PLACE_STATE, "run/lock");
    if (!folder_make(path_in(PLACE_STATE, "run"), r->err))
        return false;
    for (int tries = 0; tries < STOP_TRIES; tries++) {
        if (!service_stop(r->err))
            return false;
        r->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (fcntl(r->lock, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) == 0)
            return true;
        fd_close(&r->lock);
    }
    return cannot_restore(r, path);
}

static bool move(struct restoring *r, const char *from, const char *to, const char *name)
{
    const char *source = arena_printf(r->call->arena, "%s/%s", from, name);
    struct stat found;
    if (lstat(source, &found) != 0)
        return errno == ENOENT || cannot_restore(r, source);
    return folder_make(to, r->err) &&
           (rename(source, arena_printf(r->call->arena, "%s/%s", to, name)) == 0 ||
            cannot_restore(r, source));
}

static bool move_all_but_keys(struct restoring *r, const char *from, const char *to)
{
    DIR *folder = opendir(from);
    bool ok = folder != NULL || cannot_restore(r, from);
    for (const struct dirent *entry; ok && (entry = readdir(folder)) != NULL;)
        if (archive_covers(entry->d_name) && strcmp(entry->d_name, "keys") != 0)
            ok = move(r, from, to, entry->d_name);
    if (folder != NULL)
        closedir(folder);
    return ok;
}

static bool sync_places(struct restoring *r)
{
    bool ok = true;
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++) {
        int fd = open(path_in(place, ""), O_RDONLY | O_CLOEXEC);
        ok = syncfs(fd) == 0 || cannot_restore(r, path_in(place, ""));
        fd_close(&fd);
    }
    return ok;
}

/* The keys go first and come last. So after a crash nothing starts on a mix of two homes. */
static bool exchange(struct restoring *r)
{
    const char *state = path_in(PLACE_STATE, "");
    bool ok = move(r, state, r->aside[PLACE_STATE], "keys");
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++)
        ok = move_all_but_keys(r, path_in(place, ""), r->aside[place]);
    /* Only now, since the two places may be one folder. */
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++)
        ok = move_all_but_keys(r, r->fresh[place], path_in(place, ""));
    return ok && sync_places(r) && move(r, r->fresh[PLACE_STATE], state, "keys") &&
           file_sync_parent(path_in(PLACE_STATE, "keys"), r->err);
}

static bool prepare(struct restoring *r, int *turn)
{
    char day[32] = "", id[ID_CHARS + 1];
    strftime(day, sizeof day, "%F", localtime(&(time_t){ time(NULL) }));
    id_random(id);
    bool ok = folder_make(path_in(PLACE_STATE, ""), r->err) &&
              (flock(*turn = open(path_in(PLACE_STATE, ""), O_RDONLY | O_CLOEXEC), LOCK_EX) == 0 ||
               cannot_restore(r, path_in(PLACE_STATE, "")));
    for (enum place place = PLACE_CONFIG; ok && place <= PLACE_STATE; place++) {
        r->fresh[place] = path_in(place, "restoring");
        r->aside[place] = path_in(place, arena_printf(r->call->arena, "replaced-%s-%.6s", day, id));
        ok = folder_remove(r->fresh[place], r->err) && folder_make(r->fresh[place], r->err);
    }
    return ok;
}

static void tell(struct restoring *r, const struct verdict *verdict)
{
    json_t *kept = json_array();
    r->call->result = json_pack("{sI sb so}", "records", (json_int_t)verdict->head.seq, "verified",
                                verdict->problem == NULL, "replaced", kept);
    say(r->call, "Restored. %s\n", verdict_words(verdict, r->call->arena));
    for (size_t i = 0; i < COUNT(r->aside); i++) {
        if (access(r->aside[i], F_OK) != 0)
            continue;
        const char *path = escape_line(r->aside[i], r->call->arena);
        json_array_append_new(kept, json_string(path));
        say(r->call, "What it replaced is kept, until you delete it, in %s\n", path);
    }
    say(r->call, "A backup holds no model and no shared folder. Check them with: airlock doctor\n");
}

bool restore_command(struct invocation *call, struct error *err)
{
    struct restoring r = { .call = call, .lock = -1, .err = err };
    struct verdict verdict;
    struct error unimportant;
    int turn = -1; /* one restore at a time */
    bool ok = prepare(&r, &turn) && archive_unpack(call->args[0], r.fresh, err) && check_keys(&r) &&
              check_log(&r, &verdict) && hold_service(&r) && exchange(&r);
    for (size_t i = 0; i < COUNT(r.fresh); i++)
        ok = (r.fresh[i] == NULL || folder_remove(r.fresh[i], ok ? err : &unimportant)) && ok;
    fd_close(&r.lock);
    fd_close(&turn);
    if (ok)
        tell(&r, &verdict);
    return ok;
}
