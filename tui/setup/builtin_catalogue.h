/* share/airlock/downloads.ini: all that set-up may download. */
#ifndef TUI_SETUP_BUILTIN_CATALOGUE_H
#define TUI_SETUP_BUILTIN_CATALOGUE_H

#include "base/arena.h"
#include "base/error.h"

/* A line that is absent gives "", or 0. */
struct catalogue_entry {
    const char *name, *use, *machine, *url, *sha256, *package;
    uint64_t memory_gb, size, disk;
};

/* The first entry for `use` that suits this machine's processor and memory; else ERR_NOT_FOUND. */
MUST_CHECK bool catalogue_find(struct catalogue_entry *out, const char *use, struct arena *arena,
                               struct error *err);

#endif
