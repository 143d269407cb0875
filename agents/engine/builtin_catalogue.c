/* Reads the list of downloads, and keeps the entries that this machine can run. */
#include "agents/engine/builtin_catalogue.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

#define HUB "https://huggingface.co"
#define GITHUB "https://github.com"

struct reading {
    struct catalogue all;
    struct arena *arena;
};

/* A container may have less than the machine. */
static uint64_t memory_bytes(void)
{
    uint64_t all = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit = 0;
    struct buf text = { 0 };
    struct error ignored;
    if (file_read("/sys/fs/cgroup/memory.max", KIB, &text, &ignored))
        limit = strtoull(buf_text(&text), NULL, 10);
    buf_free(&text);
    if (limit > 0 && limit < all)
        return limit;
    return all;
}

static bool set_field(struct catalogue_entry *entry, const char *key, const char *value)
{
    const struct {
        const char *key, **text;
        uint64_t *number;
    } fields[] = {
        { "use", .text = &entry->use },
        { "machine", .text = &entry->machine },
        { "url", .text = &entry->url },
        { "sha256", .text = &entry->sha256 },
        { "package", .text = &entry->package },
        { "memory_gb", .number = &entry->memory_gb },
        { "size", .number = &entry->size },
        { "disk", .number = &entry->disk },
        { "weights_m", .number = &entry->weights_m },
        { "seconds_max", .number = &entry->seconds_max },
    };
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (strcmp(fields[i].key, key) != 0)
            continue;
        if (fields[i].number != NULL) {
            char *end;
            *fields[i].number = strtoull(value, &end, 10);
            return *end == '\0';
        }
        if (fields[i].text != NULL)
            *fields[i].text = value;
        return true;
    }
    return false;
}

static int take_line(void *context, const char *section, const char *key, const char *value)
{
    struct reading *reading = context;
    struct catalogue *all = &reading->all;
    struct arena *arena = reading->arena;
    if (all->count == 0 || strcmp(section, all->entries[all->count - 1]->name) != 0) {
        struct catalogue_entry empty = { .name = arena_strdup(arena, section),
                                         .use = "",
                                         .machine = "",
                                         .url = "",
                                         .sha256 = "",
                                         .package = "" };
        ARENA_PUSH(arena, all->entries, all->count, arena_copy(arena, &empty, sizeof empty));
    }
    return set_field(all->entries[all->count - 1], key, arena_strdup(arena, value));
}

bool catalogue_load(struct catalogue *out, struct arena *arena, struct error *err)
{
    struct reading reading = { .arena = arena };
    const char *path = path_in(PLACE_SHARE, "downloads.ini");
    int bad_line = ini_parse(path, take_line, &reading);
    if (bad_line != 0)
        return fail_with(err, ERR_SETTINGS,
                         "The list of downloads is missing or damaged. Install Airlock again.",
                         "%s, line %d", path, bad_line < 0 ? 0 : bad_line);
    struct utsname system;
    uname(&system);
    uint64_t memory_gb = memory_bytes() / 1000000000;
    *out = (struct catalogue){ 0 };
    for (size_t i = 0; i < reading.all.count; i++) {
        struct catalogue_entry *entry = reading.all.entries[i];
        bool runs_here = entry->machine[0] == '\0' || strcmp(entry->machine, system.machine) == 0;
        if (runs_here && entry->memory_gb <= memory_gb)
            ARENA_PUSH(arena, out->entries, out->count, entry);
    }
    return true;
}

const struct catalogue_entry *catalogue_next(const struct catalogue *catalogue, const char *use,
                                             const struct catalogue_entry *after)
{
    bool passed = after == NULL;
    for (size_t i = 0; i < catalogue->count; i++) {
        const struct catalogue_entry *entry = catalogue->entries[i];
        if (passed && strcmp(entry->use, use) == 0)
            return entry;
        if (entry == after)
            passed = true;
    }
    return NULL;
}

const struct catalogue_entry *catalogue_need(const struct catalogue *catalogue, const char *use,
                                             struct error *err)
{
    const struct catalogue_entry *entry = catalogue_next(catalogue, use, NULL);
    if (entry != NULL)
        return entry;
    struct utsname system;
    uname(&system);
    error_format(err, ERR_NOT_FOUND,
                 "Airlock has no download that suits this computer. Install llama.cpp or "
                 "micromamba, and name a small model with: airlock model get --file GGUF",
                 "no %s for %s with %.1f GB of memory", use, system.machine,
                 (double)memory_bytes() / 1e9);
    return NULL;
}

static const char *at_mirror(const char *variable, const char *usual, const char *path,
                             struct arena *arena)
{
    const char *mirror = getenv(variable);
    if (mirror == NULL || mirror[0] == '\0')
        mirror = usual;
    if (slice_ends(slice_of(mirror), "/"))
        path++;
    return arena_printf(arena, "%s%s", mirror, path);
}

const char *catalogue_url(const struct catalogue_entry *entry, struct arena *arena)
{
    if (entry->url[0] == '/')
        return at_mirror("HF_ENDPOINT", HUB, entry->url, arena);
    if (slice_starts(slice_of(entry->url), GITHUB "/"))
        return at_mirror("AIRLOCK_GITHUB_MIRROR", GITHUB, entry->url + strlen(GITHUB), arena);
    return entry->url;
}

const char *catalogue_path(const struct catalogue_entry *entry, struct arena *arena)
{
    const char *slash = strrchr(entry->url, '/');
    const char *name = slash != NULL ? slash + 1 : entry->url;
    return path_in(PLACE_DATA, arena_printf(arena, "%.8s-%s", entry->sha256, name));
}
