#include "ipc/accounts.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/fetched.h"
#include "base/files.h"
#include "base/paths.h"

#define STORED_MAX MIB
#define RESERVE_BYTES (64 * MIB)

enum account_file { FILE_ACCOUNT, FILE_SECRET, FILE_STATE, FILE_LOCK };

static const struct {
    const char *folder, *before, *after;
} files[] = {
    [FILE_ACCOUNT] = { "accounts", "", "" },
    [FILE_SECRET] = { "secrets", "account-", "" },
    [FILE_STATE] = { FETCHED_FOLDER, "", ".state" },
    [FILE_LOCK] = { FETCHED_FOLDER, "", ".lock" },
};

static const char *const causes[] = {
    [FETCH_PROBLEM(NO_PROBLEM)] = "",
    [FETCH_PROBLEM(NOT_STARTED)] = "The fetch could not begin.",
    [FETCH_PROBLEM(UNREACHABLE)] =
        "The server could not be reached. Check your connection, and the server's name.",
    [FETCH_PROBLEM(CERTIFICATE)] = "The server's certificate did not pass the check, so no "
                                   "password was sent. Check the server's name.",
    [FETCH_PROBLEM(NO_ENCRYPTION)] =
        "No encrypted connection could be made, so no password was sent. Check the port.",
    [FETCH_PROBLEM(LOGIN)] = "The server refused the login. It or the password may be mistyped. "
                             "Most providers also want an app password, not your usual one.",
    [FETCH_PROBLEM(NEEDS_LOGIN)] = "The calendar wants a user name and a password.",
    [FETCH_PROBLEM(NO_MAILBOX)] = "The server has no mailbox of that name.",
    [FETCH_PROBLEM(CUT_OFF)] =
        "The fetch broke off before it was done. Nothing is lost, and the next one does the rest.",
    [FETCH_PROBLEM(DISK_FULL)] = "The disk is full, or nearly, so fetching has stopped. Nothing is "
                                 "lost. Free some space, and the next fetch does the rest.",
    [FETCH_PROBLEM(NOT_A_CALENDAR)] =
        "What came was not a whole calendar, so it was not kept. Use the address that your "
        "calendar gives for subscribing, or the CalDAV address of one calendar.",
    [FETCH_PROBLEM(TOO_LARGE)] = "The calendar is over its size limit, so it was not kept.",
    [FETCH_PROBLEM(MOVED)] =
        "The calendar is now at another host, and Airlock does not go there unasked.",
    [FETCH_PROBLEM(NO_MBSYNC)] =
        "Fetching mail needs the program mbsync. Install the package isync.",
    [FETCH_PROBLEM(NOT_STORED)] = "What came could not be stored. Check that Airlock's state "
                                  "folder is writable, and has room.",
    [FETCH_PROBLEM(REFUSED)] =
        "The server did not give the calendar. Its address may be mistyped, or have changed.",
};

/* The account's own screen offers these as choices, so it shows only the cause. */
static const char *const cures[COUNT(causes)] = {
    [FETCH_PROBLEM(NOT_STARTED)] = "Type /health, or run: airlock doctor",
    [FETCH_PROBLEM(CERTIFICATE)] =
        "For your own server, name its authority under Settings, or add it with --ca FILE.",
    [FETCH_PROBLEM(LOGIN)] = "Give it under Settings, or with: airlock accounts password NAME",
    [FETCH_PROBLEM(NEEDS_LOGIN)] = "Give them under Settings, or add it with --user USER.",
    [FETCH_PROBLEM(NO_MAILBOX)] = "Remove the account, and add it with another.",
    [FETCH_PROBLEM(TOO_LARGE)] =
        "Raise that under Settings, or remove it and add it with a higher --megabytes.",
    [FETCH_PROBLEM(MOVED)] =
        "If you trust it, go to Settings, or run: airlock accounts sync NAME --follow HOST",
    [FETCH_PROBLEM(REFUSED)] = "Correct it under Settings, or remove it and add it again.",
};

static const char *path_of(enum account_file file, const char *name)
{
    char *below =
        xasprintf("%s/%s%s%s", files[file].folder, files[file].before, name, files[file].after);
    const char *path = path_in(PLACE_STATE, below);
    free(below);
    return path;
}

struct string_list account_names(struct arena *arena)
{
    struct string_list names = { 0 };
    struct dirent **entries = NULL;
    int count =
        scandir(path_in(PLACE_STATE, files[FILE_ACCOUNT].folder), &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        if (account_name_valid(entries[i]->d_name))
            ARENA_PUSH(arena, names.items, names.count, arena_strdup(arena, entries[i]->d_name));
        free(entries[i]);
    }
    free((void *)entries);
    return names;
}

static void *load(const char *path, const ProtobufCMessageDescriptor *type, struct arena *arena)
{
    struct buf bytes = { 0 };
    struct error unread;
    void *message = NULL;
    if (file_read(path, STORED_MAX, &bytes, &unread))
        message = codec_decode(type, buf_slice(&bytes), arena, &unread);
    buf_free(&bytes);
    return message;
}

static void *damaged(const char *name, struct error *err)
{
    error_set(err, ERR_STORE, "That account's files are damaged. Remove it, and add it again.",
              name);
    return NULL;
}

bool account_exists(const char *name)
{
    return account_name_valid(name) && access(path_of(FILE_ACCOUNT, name), F_OK) == 0;
}

Pb__Account *account_load(const char *name, struct arena *arena, struct error *err)
{
    if (!account_exists(name)) {
        error_set(err, ERR_NOT_FOUND, "No account has that name. See: airlock accounts list", name);
        return NULL;
    }
    Pb__Account *account = load(path_of(FILE_ACCOUNT, name), &pb__account__descriptor, arena);
    if (account == NULL || strcmp(account->name, name) != 0)
        return damaged(name, err);
    return account;
}

Pb__AccountSecret *account_secret(const char *name, struct arena *arena, struct error *err)
{
    Pb__AccountSecret *secret =
        load(path_of(FILE_SECRET, name), &pb__account_secret__descriptor, arena);
    if (secret == NULL)
        return damaged(name, err);
    return secret;
}

Pb__FetchState *account_state(const char *name, struct arena *arena)
{
    Pb__FetchState *state = load(path_of(FILE_STATE, name), &pb__fetch_state__descriptor, arena);
    if (state == NULL)
        state = codec_new(&pb__fetch_state__descriptor, arena);
    if (accounts_disk_is_full()) { /* there may have been no room to write that down */
        state->problem = FETCH_PROBLEM(DISK_FULL);
        state->detail = "";
    }
    return state;
}

const char *account_cause(const Pb__FetchState *state)
{
    return causes[state->problem];
}

const char *account_trouble(const Pb__FetchState *state, struct arena *arena)
{
    const char *cure = cures[state->problem];
    if (cure == NULL)
        return account_cause(state);
    return arena_printf(arena, "%s %s", account_cause(state), cure);
}

bool accounts_disk_is_full(void)
{
    struct statvfs disk;
    if (statvfs(path_in(PLACE_STATE, FETCHED_FOLDER), &disk) != 0)
        return false;
    if (disk.f_blocks == 0) /* this kind of drive does not say */
        return false;
    return (uint64_t)disk.f_bavail * disk.f_frsize < RESERVE_BYTES;
}

bool account_lock(const char *name, int *fd, struct error *err)
{
    const char *path = path_of(FILE_LOCK, name);
    if (!folder_make(path_in(PLACE_STATE, FETCHED_FOLDER), err))
        return false;
    *fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0600);
    if (*fd >= 0 && flock(*fd, LOCK_EX) == 0)
        return true;
    error_errno(err, ERR_STORE, "The account could not be locked. Check that the disk has room.",
                path);
    fd_close(fd);
    return false;
}

static bool store(enum account_file file, const char *name, const void *message, struct error *err)
{
    if (!folder_make(path_in(PLACE_STATE, files[file].folder), err))
        return false;
    struct buf bytes = { 0 };
    codec_encode(message, &bytes);
    bool ok = file_replace(path_of(file, name), buf_slice(&bytes), err);
    buf_free(&bytes);
    return ok;
}

bool account_store(const Pb__Account *account, const Pb__AccountSecret *secret, struct error *err)
{
    if (!store(FILE_SECRET, account->name, secret, err))
        return false;
    return store(FILE_ACCOUNT, account->name, account, err);
}

bool account_store_state(const char *name, const Pb__FetchState *state, struct error *err)
{
    return store(FILE_STATE, name, state, err);
}

static bool erase_file(enum account_file file, const char *name, struct error *err)
{
    const char *path = path_of(file, name);
    if (unlink(path) == 0 || errno == ENOENT)
        return true;
    return fail_errno(err, ERR_STORE,
                      "The account is not all erased. Check the disk, and try again.", path);
}

/* The account itself goes last, so that whatever is left after a crash can still be removed. */
static bool erase_locked(const char *name, struct arena *arena, struct error *err)
{
    if (!folder_remove(fetched_folder(name, arena), err))
        return false;
    if (!erase_file(FILE_SECRET, name, err)) /* a fetch that was ending may have stored it again */
        return false;
    if (!erase_file(FILE_STATE, name, err))
        return false;
    if (!erase_file(FILE_ACCOUNT, name, err))
        return false;
    return erase_file(FILE_LOCK, name, err);
}

bool account_erase(const char *name, struct error *err)
{
    int lock;
    if (!erase_file(FILE_SECRET, name, err))
        return false;
    if (!account_lock(name, &lock, err))
        return false;
    struct arena arena = { 0 };
    bool ok = erase_locked(name, &arena, err);
    arena_free(&arena);
    close(lock);
    return ok;
}

bool account_is_wanted(const char *name)
{
    return access(path_of(FILE_SECRET, name), F_OK) == 0;
}
