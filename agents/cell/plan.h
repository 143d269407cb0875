/* The two command lines that make a cell: bubblewrap's, and that of `enter`, which it runs. */
#ifndef AGENTS_PLAN_H
#define AGENTS_PLAN_H

#include "agents/cell/profile.h"

struct plan {
    struct arena arena;
    struct profile profile;
    struct settings settings;
    const char *conversation;
    const char *root; /* the image that stands in for the system's folders, or NULL */
    struct setting_values bwrap, enter;
    struct setting_values shown; /* the host's folders that appear at their own paths */
};

static inline void plan_add(struct plan *plan, struct setting_values *line,
                            const char *const *words)
{
    for (; *words != NULL; words++)
        ARENA_PUSH(&plan->arena, line->items, line->count, *words);
}

#define BWRAP(plan, ...) plan_add(plan, &(plan)->bwrap, (const char *[]){ __VA_ARGS__, NULL })
#define ENTER(plan, ...) plan_add(plan, &(plan)->enter, (const char *[]){ __VA_ARGS__, NULL })

/* Adds every mount, and the matching Landlock grant. */
MUST_CHECK bool plan_mounts(struct plan *plan, struct error *err);
/* The part of that for the shared folders, less what is hidden in them. */
MUST_CHECK bool plan_folders(struct plan *plan, struct error *err);
/* The part for the built-in model's server. */
void plan_server(struct plan *plan);
/* The parts for another agent. The first refuses what may not be shown, and chooses the root. */
MUST_CHECK bool plan_check_programs(struct plan *plan, struct error *err);
MUST_CHECK bool plan_programs(struct plan *plan, struct error *err);
/* Ends both command lines, all but the cell's own command. */
void plan_start(struct plan *plan);
/* Shows a file or a folder read-only, at its own path. */
void plan_show(struct plan *plan, const char *path);

#endif
