/* The person's watches: fetched from the router, and put into words. */
#ifndef TUI_TALK_STORED_WATCHES_H
#define TUI_TALK_STORED_WATCHES_H

#include <jansson.h>

#include "tui/kit/client.h"

/* What must hold for a watch to run. */
extern const char watch_needs[];

MUST_CHECK const Pb__StoredWatches *stored_watches_fetch(struct client *client, struct arena *arena,
                                                         struct error *err);
/* Why it is not answering, or NULL. */
const Pb__Failure *stored_watch_failure(const Pb__StoredWatch *watch);
/* Our own sentences: its schedule, or how it ended; and how its last run went. */
NEVER_NULL const char *stored_watch_plan(const Pb__StoredWatch *watch, struct arena *arena);
NEVER_NULL const char *stored_watch_last_run(const Pb__StoredWatch *watch, struct arena *arena);
json_t *stored_watch_as_json(const Pb__StoredWatch *watch);

/* If that conversation has a watch's latest answer, the answer is news no longer. */
void stored_watches_mark_read(struct client *client, const char *id, struct arena *arena);

/* For forgetting a conversation or a draft: a line on the watches that came from it, or "". */
NEVER_NULL const char *stored_watches_going_on(struct client *client, const char *id,
                                               struct arena *arena);

#endif
