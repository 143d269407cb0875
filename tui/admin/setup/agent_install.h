/* Finding an installed agent, and the least that a cell must see to run it. Nothing is run. */
#ifndef TUI_ADMIN_SETUP_AGENT_INSTALL_H
#define TUI_ADMIN_SETUP_AGENT_INSTALL_H

#include "base/settings.h"
#include "tui/admin/setup/agent_known.h"

struct install {
    struct arena *arena;
    const char *program;
    const char *python;   /* that runs it, or "" */
    bool needs_compiling; /* its installer leaves that to Python, as each module is first used */
    struct string_list programs, variables;
};

/* `path` is the program or Hermes's source, or NULL to look for it. */
MUST_CHECK bool install_find(struct install *out, const struct known_agent *agent, const char *path,
                             struct arena *arena, struct error *err);

#endif
