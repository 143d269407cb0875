/* Asking the monitor: the airlock command, which started this program and stays beside it. */
#ifndef TUI_KIT_MONITOR_H
#define TUI_KIT_MONITOR_H

#include "schemas/codec.h"
#include "schemas/monitor.pb-c.h"

/* The channel to the monitor, and after it a bell for each line to the router. A bell is readable
 * when there may be replies to fetch. The numbers are high, to leave the person's own alone. */
enum { MONITOR_FD = 100, FIRST_BELL_FD = 101, ROUTER_LINES = 2 };
#define MONITOR_MESSAGE_MAX (WIRE_MAX + 2 * MIB)

/* In the state folder, once the person has been told that a move is final. */
#define MOVES_TOLD_FILE "told-moves-are-final"

/* A program that is started with this word, and no command, asks the monitor for its errand. */
#define ERRAND_WORD "--errand"

/* A request with just this body. */
#define MONITOR(CASE, field, value)                                                                \
    (&(Pb__MonitorRequest){ PROTOBUF_C_MESSAGE_INIT(&pb__monitor_request__descriptor),             \
                            .body_case = PB__MONITOR_REQUEST__BODY_##CASE, .field = (value) })
#define ID(value) (&(Pb__Id){ PROTOBUF_C_MESSAGE_INIT(&pb__id__descriptor), .id = (value) })
#define TEXT(value) (&(Pb__Text){ PROTOBUF_C_MESSAGE_INIT(&pb__text__descriptor), .text = (value) })

/* Waits for the answer. A failure gives NULL. */
MUST_CHECK Pb__MonitorAnswer *monitor_ask(Pb__MonitorRequest *request, struct arena *arena,
                                          struct error *err);
/* For a request whose answer is text. */
MUST_CHECK const char *monitor_ask_text(Pb__MonitorRequest *request, struct arena *arena,
                                        struct error *err);
/* For a request whose answer is only that it was done. */
MUST_CHECK bool monitor_tell(Pb__MonitorRequest *request, struct error *err);
/* Leaves it to the monitor to show an error, and gives an exit status. */
int monitor_report(const struct error *err);

#endif
