/* The fetcher sees no file of the person's, so the certificates that their environment names go to
 * it in its order. */
#include <dirent.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>

#include "agents/intake/intake.h"
#include "base/files.h"
#include "base/utf8.h"

#define AUTHORITIES_MAX (4 * MIB)

static bool add_file(struct buf *all, const char *path, struct error *err)
{
    struct buf text = { 0 };
    bool ok = file_read(path, AUTHORITIES_MAX, &text, err);
    buf_append(all, buf_slice(&text));
    buf_puts(all, "\n");
    buf_free(&text);
    if (ok && all->len <= AUTHORITIES_MAX)
        return true;
    return fail_with(
        err, ERR_FILE,
        "SSL_CERT_FILE or SSL_CERT_DIR names certificates that cannot be read, or over "
        "4 MiB of them. Correct or unset it.",
        "%s", path);
}

/* As for OpenSSL, only the files that are named by a hash count, such as 5ad8a5d6.0 */
static int is_hashed(const struct dirent *entry)
{
    return fnmatch("????????.[0-9]", entry->d_name, 0) == 0;
}

static bool add_folder(struct buf *all, const char *folder, struct arena *arena, struct error *err)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_hashed, alphasort);
    bool ok = true;
    for (int i = 0; i < count; i++) {
        const char *path = arena_printf(arena, "%s/%s", folder, entries[i]->d_name);
        if (ok && access(path, F_OK) == 0) /* a link may have outlived its certificate */
            ok = add_file(all, path, err);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

bool add_named_authorities(Pb__FetchOrder *order, struct arena *arena, struct error *err)
{
    const char *file = getenv("SSL_CERT_FILE");
    const char *folder = getenv("SSL_CERT_DIR");
    struct buf all = { 0 };
    bool ok = true;
    if (file != NULL)
        ok = add_file(&all, file, err);
    if (ok && folder != NULL)
        ok = add_folder(&all, folder, arena, err);
    order->named_authorities = utf8_repaired(arena, buf_slice(&all));
    order->only_named = file != NULL && folder != NULL;
    buf_free(&all);
    return ok;
}
