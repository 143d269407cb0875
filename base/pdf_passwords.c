#include "base/pdf_passwords.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>

#include "base/files.h"
#include "base/paths.h"

#define FILE_NAME "secrets/pdf_passwords"
#define FILE_MAX (16 * MIB)

bool pdf_passwords_load(struct pdf_passwords *all, struct arena *arena, struct error *err)
{
    struct buf bytes = { 0 };
    *all = (struct pdf_passwords){ 0 };
    if (!file_read(path_in(PLACE_STATE, FILE_NAME), FILE_MAX, &bytes, err)) {
        buf_free(&bytes);
        return err->code == ERR_NOT_FOUND;
    }
    struct slice rest = buf_slice(&bytes);
    struct slice given, path, password;
    while (slice_split(&rest, '\0', &given) && slice_split(&rest, '\0', &path) &&
           slice_split(&rest, '\0', &password)) {
        struct pdf_password one = { strtoll(given.ptr, NULL, 10), arena_text(arena, path),
                                    arena_text(arena, password) };
        ARENA_PUSH(arena, all->items, all->count, one);
    }
    buf_free(&bytes);
    return true;
}

static void put(struct buf *out, struct pdf_password one)
{
    buf_printf(out, "%" PRId64 "%c%s%c%s%c", one.given, 0, one.path, 0, one.password, 0);
}

bool pdf_passwords_set(const char *path, const char *password, struct error *err)
{
    struct arena arena = { 0 };
    struct pdf_passwords all;
    struct buf bytes = { 0 };
    bool ok = pdf_passwords_load(&all, &arena, err);
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i].path, path) != 0)
            put(&bytes, all.items[i]);
    if (password != NULL) {
        struct timeval now;
        gettimeofday(&now, NULL);
        put(&bytes, (struct pdf_password){ now.tv_sec * 1000000 + now.tv_usec, path, password });
    }
    if (ok)
        ok = folder_make(path_in(PLACE_STATE, "secrets"), err);
    if (ok)
        ok = file_replace(path_in(PLACE_STATE, FILE_NAME), buf_slice(&bytes), err);
    buf_free(&bytes);
    arena_free(&arena);
    return ok;
}

int64_t pdf_passwords_for(struct pdf_passwords all, const char *path, struct buf *out)
{
    const char *ending = strrchr(path, '.');
    bool is_pdf = ending != NULL && strcasecmp(ending, ".pdf") == 0;
    int64_t version = 0;
    for (size_t i = 0; i < all.count; i++) {
        const struct pdf_password *one = &all.items[i];
        bool applies = is_pdf ? path_within(path, one->path) : strcmp(path, one->path) == 0;
        if (!applies)
            continue;
        version ^= one->given;
        if (out != NULL)
            buf_printf(out, "%s\n", one->password);
    }
    return version;
}
