/* Carries bytes both ways between two stream sockets, and looks at none of them. */
#ifndef AGENTS_INTAKE_CARRYING_H
#define AGENTS_INTAKE_CARRYING_H

#include <poll.h>

#include "base/buf.h"

struct carrying {
    int sockets[2]; /* both -1 while there is nothing to carry */
    struct held_bytes {
        char bytes[64 * KIB];
        size_t start, end;
    } from[2]; /* read from that socket, and not yet written to the other */
};

/* Takes over both sockets. */
void carrying_begin(struct carrying *self, int one, int other);
void carrying_end(struct carrying *self);
bool carrying_goes_on(const struct carrying *self);

/* Fills in what to poll for. Afterwards, carrying_step() moves what it can. It ends the carrying
 * when a socket has closed, and all that it sent has been passed on. */
void carrying_prepare(const struct carrying *self, struct pollfd items[static 2]);
void carrying_step(struct carrying *self);

#endif
