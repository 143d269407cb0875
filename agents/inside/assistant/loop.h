/* The tool loop: ask the model, run what it calls, and ask again until it answers. */
#ifndef AGENTS_LOOP_H
#define AGENTS_LOOP_H

#include "agents/inside/assistant/context.h"
#include "agents/inside/assistant/sources.h"
#include "agents/inside/tools/tool.h"

struct loop {
    const Pb__Task *task;
    struct arena *arena;
    struct context context;
    const struct tool *tools; /* NULL for none */
    const char *schema;       /* JSON Schema of the answer, or NULL */
    bool stream;              /* the model's text goes to the person as it comes */
    uint32_t max_tokens;
    const char *found; /* what code found for the question, as the model is given it */
    const char *said;  /* all the text that the person has been shown */
    bool spoke, out_of_room;
    bool tools_refused; /* by the server, before anything was said: begin again without them */
};

void loop_begin(struct loop *loop, const Pb__Task *task, const struct tool *tools,
                bool with_sources, struct arena *arena);
/* Puts the sources before the question. Only this turn has them there, so that earlier turns stay
 * as the model's cache has them. */
void loop_give_sources(struct loop *loop, struct sources sources);
/* Gives the model's last text, which may be empty. If the model fails, the turn ends here. */
NEVER_NULL const char *loop_run(struct loop *loop);
/* Asks for what the task's instructions and schema want, and ends the turn if that is cut off.
 * `notes` answer the last message, or are NULL if it is the request itself. */
NEVER_NULL const char *loop_draft(struct loop *loop, const char *request, const char *notes);

#endif
