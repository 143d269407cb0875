/* The agent's process: its fresh home, its start, and the lines that it reads and writes. */
#ifndef AGENTS_ADAPTER_AGENT_H
#define AGENTS_ADAPTER_AGENT_H

#include <sys/types.h>

#include "agents/inside/adapter/json.h"

struct agent {
    pid_t pid;
    int in, out, errors;
    struct buf unsent, unread;
    size_t taken, searched; /* of `unread` */
    struct buf log;         /* the end of what it printed that was no message */
    size_t noise;           /* bytes of that which came where messages should */
    bool spoke;             /* it has sent a message */
};

/* These end the turn if the agent cannot start, stops, hangs or prints noise. */
void agent_start(struct agent *agent, const char *command);
/* Takes `message`. */
void agent_send(struct agent *agent, json_t *message);
NEVER_NULL json_t *agent_receive(struct agent *agent);
void agent_end(const struct agent *agent);

#endif
