/* A whole conversation: fetched from the router, and written as a document. */
#ifndef TUI_TALK_EXPORT_H
#define TUI_TALK_EXPORT_H

#include "tui/kit/client.h"

/* However many pages it takes. */
MUST_CHECK Pb__Transcript *transcript_fetch(struct client *client, const char *id,
                                            struct arena *arena, struct error *err);
/* The index of the first message that the router would let an edit drop: none from there on was on
 * the web side. */
size_t transcript_first_changeable(const Pb__Transcript *transcript);

/* Those of a local conversation hold no live link. */
const char *export_markdown(const Pb__Transcript *transcript, struct arena *arena);
const char *export_json(const Pb__Transcript *transcript, struct arena *arena);

#endif
