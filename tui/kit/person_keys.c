/* Makes an installation's keys. They are written in a folder of another name, which is then
 * renamed, so that a crash leaves all of them or none. */
#include "tui/kit/person_keys.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/exchange.h"
#include "base/files.h"
#include "base/history.h"
#include "base/paths.h"

bool keys_exist(void)
{
    return access(path_in(PLACE_STATE, "keys"), F_OK) == 0;
}

bool keys_not_lost(struct error *err)
{
    if (keys_exist())
        return true;
    if (!history_has_begun() && access(path_in(PLACE_STATE, "store/airlock.db"), F_OK) != 0)
        return true;
    return fail_with(err, ERR_STORE,
                     "Airlock was set up here, but its keys are missing. Bring back a backup with: "
                     "airlock restore FILE. If you have none, begin again with: airlock restore "
                     "--start-over",
                     "%s", path_in(PLACE_STATE, "keys"));
}

static bool write_key(const char *path, const uint8_t key[static KEY_BYTES], struct error *err)
{
    return file_replace(path, (struct slice){ (const char *)key, KEY_BYTES }, err);
}

/* Makes the two key pairs of the person, or of the router. */
static bool make_owner(const char *root, const char *owner, struct arena *arena, struct error *err)
{
    if (!folder_make(arena_printf(arena, "%s/%s", root, owner), err))
        return false;
    if (!folder_make(arena_printf(arena, "%s/public", root), err))
        return false;

    struct {
        uint8_t connect[KEY_BYTES], seed[KEY_BYTES], expanded[crypto_sign_SECRETKEYBYTES];
    } secret;
    uint8_t connect[KEY_BYTES], sign[KEY_BYTES];
    crypto_box_keypair(connect, secret.connect);
    randombytes_buf(secret.seed, sizeof secret.seed);
    crypto_sign_seed_keypair(sign, secret.expanded, secret.seed);
    const struct {
        const char *path;
        const uint8_t *key;
    } files[] = {
        { arena_printf(arena, "%s/%s/connect", root, owner), secret.connect },
        { arena_printf(arena, "%s/%s/sign", root, owner), secret.seed },
        { arena_printf(arena, "%s/public/%s-connect", root, owner), connect },
        { arena_printf(arena, "%s/public/%s-sign", root, owner), sign },
    };
    bool ok = true;
    for (size_t i = 0; ok && i < COUNT(files); i++)
        ok = write_key(files[i].path, files[i].key, err);
    sodium_memzero(&secret, sizeof secret);
    return ok;
}

static bool make_private(enum place place, struct error *err)
{
    const char *path = path_in(place, "");
    if (!folder_make(path, err))
        return false;
    if (chmod(path, 0700) != 0)
        return fail_errno(err, ERR_STORE, "Airlock's folder must be your own. Choose another.",
                          path);
    return true;
}

static bool make_and_rename(const char *fresh, const char *keys, struct arena *arena,
                            struct error *err)
{
    if (!make_owner(fresh, "person", arena, err))
        return false;
    if (!make_owner(fresh, "router", arena, err))
        return false;
    if (!file_sync_parent(arena_printf(arena, "%s/public", fresh), err))
        return false;
    /* Of commands that race, one rename succeeds, and the others use its keys. */
    if (rename(fresh, keys) != 0 && !keys_exist())
        return fail_errno(err, ERR_STORE, "The keys could not be saved. Check the disk.", keys);
    return file_sync_parent(keys, err);
}

bool keys_create(struct error *err)
{
    if (!make_private(PLACE_STATE, err))
        return false;
    if (!make_private(PLACE_CONFIG, err))
        return false;
    if (!exchange_settle(err) || !keys_not_lost(err))
        return false;
    if (keys_exist())
        return true;
    if (sodium_init() < 0)
        return fail(err, ERR_FAILED, "There is no source of random numbers. Check /dev/urandom.");
    struct arena arena = { 0 };
    char id[ID_CHARS + 1];
    id_random(id);
    const char *keys = path_in(PLACE_STATE, "keys");
    const char *fresh = arena_printf(&arena, "%s.%s", keys, id);
    bool ok = make_and_rename(fresh, keys, &arena, err);
    struct error later;
    if (!folder_remove(fresh, &later) && ok) { /* an earlier failure matters more */
        *err = later;
        ok = false;
    }
    arena_free(&arena);
    return ok;
}
