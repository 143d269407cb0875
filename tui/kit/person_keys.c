#include "tui/kit/person_keys.h"

#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/arena.h"
#include "base/files.h"
#include "base/paths.h"

bool keys_exist(void)
{
    return access(path_in(PLACE_STATE, "keys"), F_OK) == 0;
}

static bool write_key(const char *path, const uint8_t key[static KEY_BYTES], struct error *err)
{
    return file_replace(path, (struct slice){ (const char *)key, KEY_BYTES }, err);
}

static bool make_owner(const char *root, const char *owner, struct arena *arena, struct error *err)
{
    struct {
        uint8_t connect[KEY_BYTES], seed[KEY_BYTES], expanded[crypto_sign_SECRETKEYBYTES];
    } secret;
    uint8_t connect[KEY_BYTES], sign[KEY_BYTES];
    crypto_box_keypair(connect, secret.connect);
    randombytes_buf(secret.seed, sizeof secret.seed);
    crypto_sign_seed_keypair(sign, secret.expanded, secret.seed);
    bool ok = folder_make(arena_printf(arena, "%s/%s", root, owner), err) &&
              folder_make(arena_printf(arena, "%s/public", root), err) &&
              write_key(arena_printf(arena, "%s/%s/connect", root, owner), secret.connect, err) &&
              write_key(arena_printf(arena, "%s/%s/sign", root, owner), secret.seed, err) &&
              write_key(arena_printf(arena, "%s/public/%s-connect", root, owner), connect, err) &&
              write_key(arena_printf(arena, "%s/public/%s-sign", root, owner), sign, err);
    sodium_memzero(&secret, sizeof secret);
    return ok;
}

static bool make_private(enum place place, struct error *err)
{
    const char *path = path_in(place, "");
    return folder_make(path, err) &&
           (chmod(path, 0700) == 0 ||
            fail_errno(err, ERR_STORE, "Airlock's folder must be your own. Choose another.", path));
}

bool keys_create(struct error *err)
{
    if (!make_private(PLACE_STATE, err) || !make_private(PLACE_CONFIG, err))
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
    /* Of commands that race, one rename succeeds. */
    bool ok = make_owner(fresh, "person", &arena, err) &&
              make_owner(fresh, "router", &arena, err) &&
              file_sync_parent(arena_printf(&arena, "%s/public", fresh), err) &&
              (rename(fresh, keys) == 0 || keys_exist() ||
               fail_errno(err, ERR_STORE, "The keys could not be saved. Check the disk.", keys)) &&
              file_sync_parent(keys, err);
    struct error unimportant;
    ok = folder_remove(fresh, ok ? err : &unimportant) && ok;
    arena_free(&arena);
    return ok;
}
