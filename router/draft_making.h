/* The jobs that make a draft. Each ends by freezing it, and replies with it. */
#ifndef ROUTER_DRAFT_MAKING_H
#define ROUTER_DRAFT_MAKING_H

#include "router/router.h"

handler draft_make, draft_edit;

#endif
