/* Listing, showing, moving and renaming conversations. */
#ifndef ROUTER_CONVERSATIONS_H
#define ROUTER_CONVERSATIONS_H

#include "router/router.h"

handler conversation_list, conversation_show, conversation_move, conversation_rename;

#endif
