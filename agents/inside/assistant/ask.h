/* One request to the model, and its answer. */
#ifndef AGENTS_ASK_H
#define AGENTS_ASK_H

#include "agents/inside/assistant/loop.h"

struct answer {
    struct buf text;
    bool tools_refused;
    bool shown; /* to the person, with all that may follow */
    Pb__ToolCall **calls;
    size_t call_count;
};

/* Shortens the context until the server takes it. If the model fails, the turn ends here. */
void ask_model(struct loop *loop, struct answer *answer);

#endif
