/* Storing another assistant's conversations. They are local from the start. */
#ifndef ROUTER_IMPORTING_H
#define ROUTER_IMPORTING_H

#include "router/router.h"

/* Replies with those that were new. */
handler import_conversations;

#endif
