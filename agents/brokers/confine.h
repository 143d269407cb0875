/* What a broker gives up once it has read its settings, in case a server takes it over. */
#ifndef BROKERS_CONFINE_H
#define BROKERS_CONFINE_H

#include <stdint.h>

#include "base/error.h"

enum { BROKER_CHANNEL_FD = 3 };

enum sockets {
    SOCKETS_UNIX,     /* the built-in model: no network at all */
    SOCKETS_ONE_PORT, /* a model server: TCP, and no name lookups */
    SOCKETS_INTERNET, /* the web: TCP and UDP, but no socket of a program on this machine */
};

/* Leaves only libraries, certificates and the resolver's files to read, and nothing to write or
 * run. `port` is for SOCKETS_ONE_PORT. */
MUST_CHECK bool broker_confine(enum sockets sockets, uint16_t port, struct error *err);

#endif
