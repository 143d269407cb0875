/* Listing, showing, moving and renaming conversations. */
#ifndef ROUTER_CONVERSATIONS_H
#define ROUTER_CONVERSATIONS_H

#include "router/router.h"

handler conversation_list, conversation_show, conversation_move, conversation_rename;
handler conversation_open_local;

/* Moves a web conversation in which no job runs, in the open transaction. */
void conversation_move_home(struct router *router, const char *id);

#endif
