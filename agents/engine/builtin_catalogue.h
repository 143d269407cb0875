/* share/airlock/downloads.ini: all that set-up may download. */
#ifndef AGENTS_ENGINE_BUILTIN_CATALOGUE_H
#define AGENTS_ENGINE_BUILTIN_CATALOGUE_H

#include "base/arena.h"
#include "base/error.h"

/* A line that is absent gives "", or 0. */
struct catalogue_entry {
    const char *name, *use, *machine, *url, *sha256, *package;
    uint64_t memory_gb, size, disk, weights_m, seconds_max;
};

/* The entries that suit this machine's processor and memory, in the file's order. */
struct catalogue {
    struct catalogue_entry **entries;
    size_t count;
};

MUST_CHECK bool catalogue_load(struct catalogue *out, struct arena *arena, struct error *err);

/* The next entry for `use` after `after`, or the first if that is NULL. NULL if there is none. */
const struct catalogue_entry *catalogue_next(const struct catalogue *catalogue, const char *use,
                                             const struct catalogue_entry *after);
/* The first entry for `use`, or else NULL and ERR_NOT_FOUND. */
MUST_CHECK const struct catalogue_entry *catalogue_need(const struct catalogue *catalogue,
                                                        const char *use, struct error *err);

/* Its whole address, at a mirror if the environment names one. */
NEVER_NULL const char *catalogue_url(const struct catalogue_entry *entry, struct arena *arena);
/* Where its file is kept. Only a file that was checked ever has this name. */
NEVER_NULL const char *catalogue_path(const struct catalogue_entry *entry, struct arena *arena);

#endif
