/* Local turns that take the place of the end of a conversation. */
#ifndef ROUTER_REPLACING_H
#define ROUTER_REPLACING_H

#include "router/router.h"

handler replace_last_answer, replace_from_message;

#endif
