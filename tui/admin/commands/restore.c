/* Unpack beside the home, check, stop the service, carry the log over, then exchange the two. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <time.h>
#include <unistd.h>

#include "base/exchange.h"
#include "base/files.h"
#include "base/history.h"
#include "ipc/accounts.h"
#include "tui/admin/backup/archive.h"
#include "tui/admin/backup/carry.h"
#include "tui/admin/backup/sealing.h"
#include "tui/admin/commands/commands.h"
#include "tui/kit/command.h"
#include "tui/kit/escape.h"
#include "tui/kit/passphrase.h"
#include "tui/kit/phrases.h"
#include "tui/kit/service.h"

enum { STOP_TRIES = 20 };

struct restoring {
    struct invocation *call;
    const char *fresh[2]; /* for each place: where the backup is unpacked */
    const char *aside;    /* the name of the folders that keep what it replaces */
    int backup;
    int turn;         /* locked, so that one restore runs at a time */
    int service_lock; /* the supervisor's */
    int store_lock;   /* the router's */
    char passphrase[PASSPHRASE_MAX];
    struct verdict verdict;
    struct carried carried;
    struct error *err;
};

static bool cannot_restore(struct restoring *self, const char *path)
{
    return fail_errno(self->err, ERR_STORE,
                      "The restore could not be done, and nothing was deleted. Check the disk, and "
                      "try again.",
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

/* A router may outlive a killed supervisor by a moment, and could still add to the log. */
static bool wait_for_router(struct restoring *self)
{
    const char *store = path_in(PLACE_STATE, "store");
    self->store_lock = open(store, O_RDONLY | O_CLOEXEC);
    if (self->store_lock >= 0 && flock(self->store_lock, LOCK_EX) != 0)
        return cannot_restore(self, store);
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
        self->service_lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
        if (fcntl(self->service_lock, F_SETLK, &(struct flock){ .l_type = F_WRLCK }) == 0)
            return wait_for_router(self);
        fd_close(&self->service_lock);
    }
    return cannot_restore(self, path);
}

static bool wait_for_turn(struct restoring *self)
{
    if (!folder_make(path_in(PLACE_STATE, ""), self->err))
        return false;
    return exchange_lock(&self->turn, self->err);
}

static const char *name_for_aside(struct arena *arena)
{
    time_t now = time(NULL);
    char day[32] = "";
    strftime(day, sizeof day, "%F", localtime(&now));
    char id[ID_CHARS + 1];
    id_random(id);
    return arena_printf(arena, "replaced-%s-%.6s", day, id);
}

/* Nothing of the present home is touched until the backup has passed its checks. */
static bool unpack_and_exchange(struct restoring *self, const char *passphrase)
{
    const char *unpacked = self->fresh[PLACE_STATE];
    if (!exchange_begin(self->err))
        return false;
    if (!archive_unpack(self->backup, passphrase, self->fresh, self->err))
        return false;
    if (!check_keys(self))
        return false;
    if (!check_log(self, &self->verdict))
        return false;
    if (!history_mark(unpacked, self->err))
        return false;
    if (!hold_service(self))
        return false;
    if (!carry_log(unpacked, &self->verdict, &self->carried, self->err))
        return false;
    return exchange_commit(self->aside, self->err);
}

static json_t *tell_of_aside(struct restoring *self)
{
    json_t *folders = json_array();
    for (enum place place = PLACE_CONFIG; place <= PLACE_STATE; place++) {
        if (access(path_in(place, self->aside), F_OK) != 0)
            continue;
        const char *path = escape_line(path_in(place, self->aside), self->call->arena);
        json_array_append_new(folders, json_string(path));
        say(self->call, "What it replaced is kept, until you delete it, in %s\n", path);
    }
    return folders;
}

static void tell_of_log(struct restoring *self)
{
    struct invocation *call = self->call;
    const struct carried *carried = &self->carried;
    const char *records = counted(carried->records, "record", call->arena);
    if (carried->complete) {
        say(call, "It keeps all that was recorded since the backup: %s.\n", records);
        return;
    }
    say(call, "The log since the backup is not here, or is damaged. So what left the house in that "
              "time may be missing from it.\n");
    if (carried->records > 0)
        say(call, "Recovered from the log that was here: %s of what left.\n", records);
    if (carried->withdrawn > 0)
        say(call, "Withdrawn, in case it was sent since: %s. Make again any that you need.\n",
            counted(carried->withdrawn, "waiting draft", call->arena));
    if (carried->watches_ended > 0)
        say(call,
            "The backup's watches are ended, in case you had ended them since. Sign again any "
            "that you need: airlock watch list\n");
}

static void tell(struct restoring *self)
{
    const struct verdict *verdict = &self->verdict;
    say(self->call, "Restored. %s\n", verdict_words(verdict, self->call->arena));
    tell_of_log(self);
    if (account_names(self->call->arena).count > 0)
        say(self->call, "Its accounts are fetched afresh, even any that you had removed since. See "
                        "them with: airlock accounts\n");
    json_t *folders = tell_of_aside(self);
    say(self->call,
        "A backup holds no model and no shared folder. Check them with: airlock doctor\n");
    self->call->result = json_pack(
        "{sI sb so sb sI sI}", "records", (json_int_t)verdict->head.seq, "verified",
        verdict->problem == NULL, "replaced", folders, "complete", self->carried.complete, "kept",
        (json_int_t)self->carried.records, "withdrawn", (json_int_t)self->carried.withdrawn);
    json_object_set_new(self->call->result, "watches_ended",
                        json_integer((json_int_t)self->carried.watches_ended));
}

static bool restore(struct restoring *self, const char *path)
{
    self->backup = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (self->backup < 0)
        return fail_errno(self->err, ERR_FILE, "That backup cannot be opened. Check its name.",
                          path);
    const char *passphrase = NULL;
    if (sealing_is_used(self->backup)) {
        if (!input_passphrase("This backup's passphrase: ", self->passphrase, self->err))
            return false;
        passphrase = self->passphrase;
    }
    if (!wait_for_turn(self))
        return false;
    if (!unpack_and_exchange(self, passphrase)) {
        exchange_abandon();
        return false;
    }
    tell(self);
    return true;
}

static bool is_intact(sqlite3 *log)
{
    struct verdict verdict;
    struct error lost_keys;
    if (!verify_home(log, NULL, &verdict, &lost_keys))
        return false;
    stored_check_pages(log, &verdict);
    return verdict.problem == NULL;
}

/* Starting over is no way to be rid of a log. A newer release's is not damaged either. */
static bool may_start_over(struct restoring *self)
{
    sqlite3 *log = NULL;
    bool opened = log_open_file(&log, path_in(PLACE_STATE, DATABASE_NAME), self->err);
    const char *newer =
        log_lookup(log, self->call->arena,
                   "SELECT 1 FROM pragma_user_version WHERE user_version > %d", AIRLOCK_SCHEMA);
    bool intact = opened && is_intact(log);
    sqlite3_close(log);
    if (intact)
        return fail(self->err, ERR_POLICY,
                    "Airlock's database is intact, so it was left as it is. To erase a "
                    "conversation, use: airlock forget");
    return newer[0] == '\0'; /* else opening it has said why not */
}

/* The mark goes last, so that after a crash the home still asks for this. */
static bool set_history_aside(struct restoring *self)
{
    static const char *const names[] = { "store", "unsent", "scratch", "attached", HISTORY_MARK };
    const char *aside = path_in(PLACE_STATE, self->aside);
    if (!folder_make(aside, self->err))
        return false;
    for (size_t i = 0; i < COUNT(names); i++) {
        const char *path = path_in(PLACE_STATE, names[i]);
        const char *target = arena_printf(self->call->arena, "%s/%s", aside, names[i]);
        if (rename(path, target) != 0 && errno != ENOENT)
            return cannot_restore(self, path);
    }
    return file_sync_parent(aside, self->err);
}

static bool start_over(struct restoring *self)
{
    if (!wait_for_turn(self))
        return false;
    if (!may_start_over(self))
        return false;
    if (!hold_service(self))
        return false;
    if (!set_history_aside(self))
        return false;
    say(self->call, "Airlock starts over, with no conversations and a new audit log. The new log "
                    "says nothing of what left before today. Open it with: airlock\n");
    self->call->result = json_pack("{so}", "replaced", tell_of_aside(self));
    return true;
}

bool restore_command(struct invocation *call, struct error *err)
{
    bool starts_over = option(call, "start-over") != NULL;
    if (starts_over == (call->arg_count == 1))
        return wrong_usage(call, err, "Name one backup, or else give --start-over.");
    struct restoring self = {
        .call = call,
        .fresh = { path_in(PLACE_CONFIG, EXCHANGE_FOLDER), path_in(PLACE_STATE, EXCHANGE_FOLDER) },
        .aside = name_for_aside(call->arena),
        .backup = -1,
        .turn = -1,
        .service_lock = -1,
        .store_lock = -1,
        .err = err,
    };
    bool ok = starts_over ? start_over(&self) : restore(&self, call->args[0]);
    sodium_memzero(self.passphrase, sizeof self.passphrase);
    fd_close(&self.backup);
    fd_close(&self.store_lock);
    fd_close(&self.service_lock);
    fd_close(&self.turn);
    return ok;
}
