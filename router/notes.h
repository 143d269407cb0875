/* Notes: what Local knows in every chat. Only the person keeps, changes or removes one. */
#ifndef ROUTER_NOTES_H
#define ROUTER_NOTES_H

#include "router/router.h"

handler notes_list, note_put, note_keep_detail, note_remove;

/* Lists what the assistant proposed, as waiting. No agent is told of a note that waits. */
void notes_propose(struct store *store, const char *conversation, const Pb__Grounds *untrusted);

#endif
