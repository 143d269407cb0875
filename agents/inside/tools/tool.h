/* The tools that a model can call. None asks the person anything: the cell is the boundary. */
#ifndef AGENTS_TOOL_H
#define AGENTS_TOOL_H

#include <jansson.h>

#include "agents/inside/tools/door.h"

enum { TOOL_RESULT_MAX = 24000 }; /* bytes, however large the context is */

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

/* For writing `parameters`. */
#define TAKES(properties, required)                                                                \
    "{\"type\":\"object\",\"properties\":{" properties "},\"required\":[" required "]}"
#define A_STRING(name) "\"" name "\":{\"type\":\"string\"}"
#define AND_NUMBER(name) ",\"" name "\":{\"type\":\"integer\"}"

/* Each ends with a tool that has no name. */
extern const struct tool local_tools[], web_tools[];

/* Forgiving of types, since small models quote numbers and forget quotes. "" and 0 when absent. */
NEVER_NULL const char *tool_text(const struct tool_call *call, const char *name);
long tool_number(const struct tool_call *call, const char *name);
/* False, with the reason in the result, if the argument is missing. */
bool tool_needs(struct tool_call *call, const char *name);

/* How many bytes may follow what the result has already, leaving room for a note. */
size_t tool_room(const struct tool_call *call);
/* Adds the page of `text` that the argument "page" asks for, and says how to get the next. */
void tool_page(struct tool_call *call, struct slice text);

/* "" if there is no such string. */
NEVER_NULL const char *text_at(const json_t *object, const char *key);

#endif
