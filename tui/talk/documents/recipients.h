/* Whom a reply may be for. The sources are the assistant's own account, so an address is offered
 * only if the person's files or words have it, and only the person chooses. */
#ifndef TUI_TALK_DOCUMENTS_RECIPIENTS_H
#define TUI_TALK_DOCUMENTS_RECIPIENTS_H

#include "tui/talk/documents/addresses.h"
#include "tui/talk/senders.h"

struct recipients {
    struct sender *items;
    size_t count;
};

/* The likeliest first. `answer` is NULL for a file, and `suggested` is what its To: line has. */
struct recipients recipients_to_offer(const Pb__Transcript *all, const Pb__Message *answer,
                                      const char *suggested, struct addresses *addresses,
                                      struct arena *arena);
/* The subject of the mail that the answer rests on, or "". `answer` may be NULL. */
const char *answered_subject(const Pb__Message *answer, struct arena *arena);

#endif
