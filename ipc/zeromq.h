/* ZeroMQ for the router's clients, which load it themselves. It brings in Kerberos and the C++
 * runtime, and loading those takes as long as starting a confined program does. So the monitor
 * starts its program first, and the two get ready side by side. */
#ifndef IPC_ZEROMQ_H
#define IPC_ZEROMQ_H

#include <zmq.h>

#include "base/error.h"

/* clang-format off */
#define ZEROMQ_FUNCTIONS(EACH) \
    EACH(close) EACH(connect) EACH(ctx_new) EACH(ctx_set) EACH(ctx_term) EACH(msg_close) \
    EACH(msg_data) EACH(msg_init) EACH(msg_recv) EACH(msg_size) EACH(poll) EACH(recv) EACH(send) \
    EACH(setsockopt) EACH(socket) EACH(socket_monitor) EACH(strerror)
/* clang-format on */

/* zmq.send() is zmq_send(), and so on, once zeromq_load() has succeeded. */
#define ZEROMQ_POINTER(name) __typeof__(zmq_##name) *(name);
extern struct zeromq {
    ZEROMQ_FUNCTIONS(ZEROMQ_POINTER)
} zmq;

/* It may be called again, and then does nothing. */
MUST_CHECK bool zeromq_load(struct error *err);

#endif
