/* The client's side of the Agent Client Protocol, version 1: one session, and one prompt. */
#ifndef AGENTS_ADAPTER_ACP_H
#define AGENTS_ADAPTER_ACP_H

#include "agents/inside/adapter/updates.h"

/* Starts the agent, and returns once it has answered `request`. The caller then holds the door's
 * one request, so no other thread asks for more. Any failure ends the turn. */
void acp_run(const char *background, const char *request, struct updates *updates);

#endif
