/* A connection to the router, held for a program that may have no socket and no key. */
#ifndef TUI_MAIN_RELAY_H
#define TUI_MAIN_RELAY_H

#include "ipc/link.h"
#include "schemas/monitor.pb-c.h"

/* The monitor never writes to a program unasked, so neither can be left waiting for the other. It
 * rings the bell, and the program fetches the replies when it is ready. */
struct line {
    struct link link;
    int bell;      /* an eventfd */
    bool has_rung; /* since the last fetch */
};

/* Makes the bell, and connects nothing. */
MUST_CHECK bool line_open(struct line *line, struct error *err);
void line_close(struct line *line);
/* Does nothing if it is connected. Else it starts the service if need be, and waits for it. */
MUST_CHECK bool line_connect(struct line *line, bool starts_nothing, struct error *err);
/* One short try, which starts nothing. It lets the handshake be done while the program loads. */
void line_connect_early(struct line *line);

enum { LINE_POLL_ITEMS = 2 };
void line_prepare_poll(const struct line *line, zmq_pollitem_t items[static LINE_POLL_ITEMS]);
void line_ring_if_ready(struct line *line, const zmq_pollitem_t items[static LINE_POLL_ITEMS]);
/* Does not wait. A router that has gone is a failure, once all that it sent has been fetched. */
MUST_CHECK Pb__Replies *line_fetch(struct line *line, struct arena *arena, struct error *err);

/* The monitor's own request: puts the note in the audit log, and waits until it is there. */
MUST_CHECK bool relay_record(Pb__Note *note, struct arena *arena, struct error *err);

#endif
