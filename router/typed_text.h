/* Whether a message that was typed for the web side may go, once it has been scanned. */
#ifndef ROUTER_TYPED_TEXT_H
#define ROUTER_TYPED_TEXT_H

#include "router/jobs.h"

/* Gives the reasons that stop it, or NULL if it may be sent. Either way it adds the record. */
Pb__Findings *typed_text_judge(struct router *router, struct job *job);

#endif
