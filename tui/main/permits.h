/* What each program may ask of the monitor, and through it of the router. */
#ifndef TUI_MAIN_PERMITS_H
#define TUI_MAIN_PERMITS_H

#include "tui/main/session.h"

/* The function that answers such a request, or NULL if this program may not make it. */
MUST_CHECK answerer *permit_request(struct session *session, Pb__MonitorRequest__BodyCase kind,
                                    struct error *err);
MUST_CHECK bool permit_relay(struct session *session, Pb__Request__BodyCase kind,
                             struct error *err);

#endif
