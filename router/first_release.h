/* The first release's client refuses a field, a level or a kind that it does not know. */
#ifndef ROUTER_FIRST_RELEASE_H
#define ROUTER_FIRST_RELEASE_H

#include "router/router.h"

/* Leaves out an answer's grounds and the length of a wait for a busy server, and gives each step a
 * kind that it knows: in a turn's events, and in a transcript. */
void first_release_turn(Pb__Reply *reply, struct arena *arena);
/* Puts copies that it can read in place of the reply's drafts. Their text and price stay. */
void first_release_drafts(Pb__Reply *reply, struct arena *arena);

#endif
