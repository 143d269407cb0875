/* A model broker parses what its server sends, so it may not make sockets: no kernel rule could
 * hold them to one host. The dialer, a child that parses nothing, makes them for it, and knows only
 * that server. */
#ifndef BROKERS_DIALER_H
#define BROKERS_DIALER_H

#include "agents/brokers/target.h"

/* For the target's addresses, or if `socket_file` is not NULL, for that Unix socket. */
MUST_CHECK bool dialer_start(const struct target *target, const char *socket_file,
                             struct error *err);
bool dialer_started(void);
/* A socket that is connected to the target's address of that number, or -1. */
int dialer_connect(size_t number);

#endif
