/* The agents that Airlock can set up by itself. Any other is set up with `airlock config`. */
#ifndef TUI_ADMIN_SETUP_AGENT_KNOWN_H
#define TUI_ADMIN_SETUP_AGENT_KNOWN_H

#include <stdint.h>

struct known_agent {
    const char *name;          /* and that of its program, which takes the argument "acp" */
    const char *usual_place;   /* of the program, below the person's home; or NULL */
    const char *check;         /* shell commands that succeed if the program, $0, can run */
    const char *cure;          /* for when they fail */
    const char *compile;       /* Python that loads what a turn loads; or NULL */
    const char *settings_file; /* below its own home */
    const char *settings;
    const char *variables[8]; /* ends with NULL */
    uint32_t context_needed;
};

/* NULL if there is none of that name. */
const struct known_agent *known_agent(const char *name);

#endif
