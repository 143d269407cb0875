#include "tui/admin/setup/agent_hermes.h"

#include <jansson.h>
#include <limits.h>
#include <sodium.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"

#define INNER_SCRIPT "/.hermes/bin/hermes"
enum { KEY_BYTES = 8 };

/* NULL if there is nothing there. */
static const char *real_path(const char *folder, const char *below, struct arena *arena)
{
    char real[PATH_MAX];
    if (folder == NULL || realpath(arena_printf(arena, "%s%s", folder, below), real) == NULL)
        return NULL;
    return arena_strdup(arena, real);
}

static const char *source_at(const char *folder, const char *below, struct arena *arena)
{
    const char *source = real_path(folder, below, arena);
    if (real_path(source, "/acp_adapter", arena) == NULL)
        return NULL;
    return source;
}

static const char *usual_source(struct arena *arena)
{
    const char *source = source_at(getenv("HERMES_HOME"), "/hermes-agent", arena);
    if (source == NULL)
        source = source_at(getenv("HOME"), "/.hermes/hermes-agent", arena);
    if (source == NULL)
        source = source_at("/usr/local/lib", "/hermes-agent", arena); /* root's */
    return source;
}

static bool is_outer_script(const char *real, struct arena *arena)
{
    const char *own = real_path(getenv("HOME"), "/.local/bin/hermes", arena);
    if (own != NULL && strcmp(real, own) == 0)
        return true;
    return strcmp(real, "/usr/local/bin/hermes") == 0;
}

const char *hermes_source(const char *path, struct arena *arena)
{
    if (path == NULL)
        return usual_source(arena);
    const char *real = real_path(path, "", arena);
    if (real == NULL)
        return NULL;
    if (is_outer_script(real, arena))
        return usual_source(arena);
    struct slice folder = slice_of(real);
    if (slice_ends(folder, INNER_SCRIPT))
        folder.len -= strlen(INNER_SCRIPT);
    return source_at(arena_text(arena, folder), "", arena);
}

/* NULL unless the home's facts name one of this install's own environments. */
static const char *recorded_environment(const char *home, const char *key, struct arena *arena)
{
    const char *install = real_path(home, arena_printf(arena, "/installs/%s", key), arena);
    if (install == NULL)
        return NULL;
    json_t *facts = json_load_file(arena_printf(arena, "%s/facts.json", install), 0, NULL);
    const char *named = NULL;
    const char *environment = NULL;
    if (json_unpack(facts, "{s{s{ss}}}", "packages", "venv", "environment", &named) == 0)
        environment = real_path(named, "", arena);
    json_decref(facts);
    if (environment == NULL)
        return NULL;
    if (!path_within(environment, arena_printf(arena, "%s/environments", install)))
        return NULL;
    return environment;
}

const char *hermes_environment(const char *source, struct arena *arena)
{
    uint8_t digest[crypto_hash_sha256_BYTES];
    char key[2 * KEY_BYTES + 1];
    crypto_hash_sha256(digest, (const uint8_t *)source, strlen(source));
    sodium_bin2hex(key, sizeof key, digest, KEY_BYTES);
    const char *homes[] = { real_path(source, "/..", arena), getenv("HERMES_HOME"),
                            real_path(getenv("HOME"), "/.hermes", arena) };
    for (size_t i = 0; i < COUNT(homes); i++) {
        const char *environment = recorded_environment(homes[i], key, arena);
        if (environment != NULL)
            return environment;
    }
    return arena_printf(arena, "%s/venv", source);
}
