/* What an agent tells of its work, turned into text and activity for the person. */
#ifndef AGENTS_ADAPTER_UPDATES_H
#define AGENTS_ADAPTER_UPDATES_H

#include "agents/inside/adapter/json.h"

/* Starts with just `stream`. */
struct updates {
    bool stream;     /* text goes to the person as it comes */
    struct buf text; /* all that went to the person; or else what was said after the last call */
    json_t *calls;   /* by id: those not yet reported */
    bool spoke, in_paragraph;
};

void updates_take(struct updates *updates, json_t *untrusted_update);
/* Reports the calls that the agent never said were over. */
void updates_settle(struct updates *updates);

#endif
