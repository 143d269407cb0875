/* Finding what a model means by a path, which may be a bare name, in the wrong case, without its
 * ending, or under a folder that the model made up. */
#ifndef AGENTS_TOOL_PATHS_H
#define AGENTS_TOOL_PATHS_H

#include "agents/inside/tools/file_tools.h"

#define SCRATCH "/scratch"

struct paths {
    const char **items;
    size_t count;
};

/* The shared files, the attached ones, and those in the scratch folder, each folder's together. */
struct paths paths_known(struct tool_call *call);
/* Without white space, quotes, "file://", a picker's "@", "~/", "./" or a last slash. */
NEVER_NULL const char *paths_tidy(const char *wanted, struct arena *arena);
/* Those of the `known` files, or of the folders above them, that fit best. */
struct paths paths_match(struct paths known, const char *wanted, bool folders, struct arena *arena);

#endif
