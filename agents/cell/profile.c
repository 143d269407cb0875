/* Reads a profile: an INI file that may begin by including others. A line that is not understood
 * refuses the whole profile. */
#include "agents/cell/profile.h"

#include <ini.h>
#include <stddef.h>
#include <string.h>

#include "base/paths.h"

enum field_type { LIST, TEXT, FLAG };

static const struct field {
    const char *section, *name;
    enum field_type type;
    size_t offset;
} fields[] = {
    { "files", "system", LIST, offsetof(struct profile, system) },
    { "files", "read", LIST, offsetof(struct profile, read) },
    { "files", "write", LIST, offsetof(struct profile, write) },
    { "files", "temporary", LIST, offsetof(struct profile, temporary) },
    { "files", "start_in", TEXT, offsetof(struct profile, start_in) },
    { "files", "folders", FLAG, offsetof(struct profile, folders) },
    { "files", "server", FLAG, offsetof(struct profile, server) },
    { "files", "agent", TEXT, offsetof(struct profile, agent) },
    { "files", "copier", TEXT, offsetof(struct profile, copier) },
    { "files", "copy", LIST, offsetof(struct profile, copy) },
    { "kernel", "ahead", FLAG, offsetof(struct profile, ahead) },
    { "kernel", "filter", TEXT, offsetof(struct profile, filter) },
    { "kernel", "proc", FLAG, offsetof(struct profile, proc) },
    { "kernel", "time_zone", FLAG, offsetof(struct profile, time_zone) },
    { "limits", "temporary_mb", TEXT, offsetof(struct profile, temporary_mb) },
};

enum { INCLUDES_MAX = 5 }; /* so that a profile that includes itself comes to an end */

struct loader {
    struct profile *profile;
    struct arena *arena;
    int includes;
};

static int parse_file(struct loader *loader, const char *name);

/* A later line replaces an earlier one of the same name. */
static void set_pair(struct arena *arena, struct string_list *pairs, const char *name,
                     const char *value)
{
    for (size_t i = 0; i < pairs->count; i += 2) {
        if (strcmp(pairs->items[i], name) == 0) {
            pairs->items[i + 1] = value;
            return;
        }
    }
    ARENA_PUSH(arena, pairs->items, pairs->count, arena_strdup(arena, name));
    ARENA_PUSH(arena, pairs->items, pairs->count, value);
}

static bool set_field(struct loader *loader, const struct field *field, const char *value)
{
    void *place = (char *)loader->profile + field->offset;
    if (field->type == LIST) {
        struct string_list *list = place;
        ARENA_PUSH(loader->arena, list->items, list->count, value);
        return true;
    }
    if (field->type == TEXT) {
        const char **text = place;
        *text = value;
        return true;
    }
    bool *flag = place;
    *flag = strcmp(value, "yes") == 0;
    return *flag || strcmp(value, "no") == 0;
}

static bool include(struct loader *loader, const char *name)
{
    if (loader->includes == INCLUDES_MAX)
        return false;
    loader->includes++;
    return parse_file(loader, name) == 0;
}

/* inih calls this for each line, and takes 0 for a mistake. */
static int take_line(void *context, const char *section, const char *name, const char *value)
{
    struct loader *loader = context;
    value = arena_strdup(loader->arena, value);
    if (section[0] == '\0' && strcmp(name, "include") == 0)
        return include(loader, value);
    for (size_t i = 0; i < COUNT(fields); i++)
        if (strcmp(fields[i].section, section) == 0 && strcmp(fields[i].name, name) == 0)
            return set_field(loader, &fields[i], value);
    if (strcmp(section, "limits") == 0)
        set_pair(loader->arena, &loader->profile->limits, name, value);
    else if (strcmp(section, "environment") == 0)
        set_pair(loader->arena, &loader->profile->environment, name, value);
    else
        return false;
    return true;
}

static int parse_file(struct loader *loader, const char *name)
{
    const char *file = arena_printf(loader->arena, "profiles/%s.profile", name);
    return ini_parse(path_in(PLACE_SHARE, file), take_line, loader);
}

bool profile_load(struct profile *out, const char *name, struct arena *arena, struct error *err)
{
    *out = (struct profile){ .start_in = "/", .filter = "cell", .temporary_mb = "1", .copier = "" };
    struct loader loader = { .profile = out, .arena = arena };
    int bad_line = parse_file(&loader, name);
    if (bad_line == 0)
        return true;
    if (bad_line < 0) /* the file could not be opened */
        bad_line = 0;
    return fail_with(err, ERR_WALL, "A profile is missing or has a mistake. Install Airlock again.",
                     "%s.profile, line %d", name, bad_line);
}
