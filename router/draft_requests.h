/* The person's requests for a new draft, an edit, and a move on the ladder. */
#ifndef ROUTER_DRAFT_REQUESTS_H
#define ROUTER_DRAFT_REQUESTS_H

#include "router/router.h"

handler draft_make, draft_edit;

#endif
