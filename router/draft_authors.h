/* Who is charged for each part of a draft: the person, or the assistant.
 *
 * A note that the assistant proposed, or that was kept from one of its picks, is priced in full
 * until it has crossed once. Editing it does not make it the person's. Typing it afresh does. */
#ifndef ROUTER_DRAFT_AUTHORS_H
#define ROUTER_DRAFT_AUTHORS_H

#include "router/router.h"

/* Whether a request holds a question that the assistant lately suggested in this conversation. */
bool request_was_suggested(struct store *store, const char *conversation, const char *request,
                           struct arena *arena);

/* Makes the worker's details the draft's, and sets their authors whatever the worker claims. `edit`
 * is NULL if the details are the assistant's answer. */
void draft_take_details(Pb__Draft *draft, const Pb__EditDraft *edit, const Pb__Worked *untrusted);

#endif
