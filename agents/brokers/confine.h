/* What a broker gives up once it has read its settings, in case a server takes it over. */
#ifndef BROKERS_CONFINE_H
#define BROKERS_CONFINE_H

#include "base/error.h"

enum { BROKER_CHANNEL_FD = 3 };

enum sockets {
    SOCKETS_NONE,     /* a model: only those that the dialer hands over */
    SOCKETS_INTERNET, /* the web: TCP and UDP, but no socket of a program on this machine */
};

/* Leaves only libraries, certificates and the resolver's files to read, and nothing to write or
 * run. */
MUST_CHECK bool broker_confine(enum sockets sockets, struct error *err);

#endif
