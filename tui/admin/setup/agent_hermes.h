/* Where Hermes's own installer puts things. With its home at ~/.hermes, they are:
 *
 *   ~/.local/bin/hermes                              a script that runs the next
 *   ~/.hermes/hermes-agent/.hermes/bin/hermes        a script that runs Python on the source
 *   ~/.hermes/hermes-agent                           the source
 *   ~/.hermes/tools/python-VERSION                   that Python
 *   ~/.hermes/installs/KEY/facts.json                names the environment that is in use
 *   ~/.hermes/installs/KEY/environments/ID/venv      an environment, with the libraries
 *
 * KEY is the first 16 hex digits of the SHA-256 of the source's path. Earlier installers kept the
 * environment in the source, as `venv`.
 *
 * The two scripts are of no use in a cell. They lock files in the home, which also has the person's
 * memories and keys. So the cell runs the environment's own command, with the source on its path.
 */
#ifndef TUI_ADMIN_SETUP_AGENT_HERMES_H
#define TUI_ADMIN_SETUP_AGENT_HERMES_H

#include "base/arena.h"

/* The real path of the source that goes with `path`, or NULL. That may be the source itself, either
 * of the scripts, or NULL for the usual places. */
const char *hermes_source(const char *path, struct arena *arena);
/* The environment that the source runs with. It may not exist. */
const char *hermes_environment(const char *source, struct arena *arena);

#endif
