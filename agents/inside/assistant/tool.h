/* The tools that a model can call. None asks the person anything: the cell is the boundary. */
#ifndef AGENTS_TOOL_H
#define AGENTS_TOOL_H

#include <jansson.h>

#include "agents/inside/assistant/door.h"

struct tool_call {
    const Pb__Task *task;
    json_t *arguments;   /* an object */
    size_t budget;       /* bytes that the result should stay within */
    struct arena *arena; /* lasts for the turn */
    struct buf result;   /* for the model, in any bytes; a failure is told here too */
};

struct tool {
    const char *name, *description;
    const char *parameters; /* JSON Schema */
    void (*run)(struct tool_call *call);
};

/* Each ends with a tool that has no name. */
extern const struct tool local_tools[], web_tools[];

/* Forgiving of types, since small models quote numbers and forget quotes. "" and 0 when absent. */
NEVER_NULL const char *tool_text(const struct tool_call *call, const char *name);
long tool_number(const struct tool_call *call, const char *name);
/* False, with the reason in the result, if the argument is missing. */
bool tool_needs(struct tool_call *call, const char *name);

/* Adds part `page` (from 1) of `text` to the result, and says how to get the next. */
void tool_page(struct tool_call *call, struct slice text, long page);

#endif
