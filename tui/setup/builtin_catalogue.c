#include "tui/setup/builtin_catalogue.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"

struct search {
    const char *use;
    struct utsname system;
    uint64_t memory;
    struct catalogue_entry entry;
    struct arena *arena;
};

/* A container may have less than the machine. */
static uint64_t memory_bytes(void)
{
    uint64_t all = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE), limit = 0;
    struct buf text = { 0 };
    struct error ignored;
    if (file_read("/sys/fs/cgroup/memory.max", KIB, &text, &ignored))
        limit = strtoull(buf_text(&text), NULL, 10);
    buf_free(&text);
    return limit > 0 && limit < all ? limit : all;
}

static bool suits(const struct search *search)
{
    const struct catalogue_entry *entry = &search->entry;
    return strcmp(entry->use, search->use) == 0 &&
           entry->memory_gb <= search->memory / 1000000000 &&
           (entry->machine[0] == '\0' || strcmp(entry->machine, search->system.machine) == 0);
}

static bool set_field(struct catalogue_entry *entry, const char *key, const char *value)
{
    const struct {
        const char *key, **text;
        uint64_t *number;
    } fields[] = {
        { "use", .text = &entry->use },         { "machine", .text = &entry->machine },
        { "url", .text = &entry->url },         { "sha256", .text = &entry->sha256 },
        { "package", .text = &entry->package }, { "memory_gb", .number = &entry->memory_gb },
        { "size", .number = &entry->size },     { "disk", .number = &entry->disk },
    };
    for (size_t i = 0; i < COUNT(fields); i++) {
        if (strcmp(fields[i].key, key) != 0)
            continue;
        char *end = NULL;
        if (fields[i].text != NULL)
            *fields[i].text = value;
        else
            *fields[i].number = strtoull(value, &end, 10);
        return end == NULL || *end == '\0';
    }
    return false;
}

static struct catalogue_entry empty_entry(const char *name)
{
    return (struct catalogue_entry){ name, "", "", "", "", "", 0, 0, 0 };
}

static int take_line(void *context, const char *section, const char *key, const char *value)
{
    struct search *search = context;
    if (strcmp(section, search->entry.name) != 0) {
        if (suits(search))
            return true;
        search->entry = empty_entry(arena_strdup(search->arena, section));
    }
    return set_field(&search->entry, key, arena_strdup(search->arena, value));
}

bool catalogue_find(struct catalogue_entry *out, const char *use, struct arena *arena,
                    struct error *err)
{
    struct search search = { use, .memory = memory_bytes(), empty_entry(""), arena };
    const char *path = path_in(PLACE_SHARE, "downloads.ini");
    uname(&search.system);
    int bad_line = ini_parse(path, take_line, &search);
    if (bad_line != 0)
        return fail_with(err, ERR_SETTINGS,
                         "The list of downloads is missing or damaged. Install Airlock again.",
                         "%s, line %d", path, bad_line < 0 ? 0 : bad_line);
    *out = search.entry;
    return suits(&search) ||
           fail_with(err, ERR_NOT_FOUND,
                     "Airlock has no download that suits this computer. Install llama.cpp or "
                     "micromamba, and name a small model with: airlock model get --file GGUF",
                     "no %s for %s with %.1f GB of memory", use, search.system.machine,
                     (double)search.memory / 1e9);
}
