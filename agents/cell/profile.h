/* A profile file: all that one kind of cell is given. */
#ifndef AGENTS_PROFILE_H
#define AGENTS_PROFILE_H

#include "base/settings.h"

struct profile {
    struct string_list system, read, write, temporary;
    struct string_list environment; /* a name, then its value, and so on */
    struct string_list limits;      /* likewise */
    const char *start_in, *filter, *temporary_mb;
    const char *copier;      /* the profile of the cell that copies this one's files, or "" */
    struct string_list copy; /* the programs and files that are then wanted */
    const char *agent;       /* the side whose agent settings apply, or NULL */
    bool ahead;              /* it is built before its input is known */
    bool folders, server, proc, time_zone;
};

MUST_CHECK bool profile_load(struct profile *out, const char *name, struct arena *arena,
                             struct error *err);

#endif
