/* Messages over a SOCK_SEQPACKET socket pair. This, and never ZeroMQ, is what faces an agent.
 *
 * A packet is one byte, 1 if more of the message follows and 0 if not, then at most CHANNEL_PART
 * bytes. Every packet but the last is full. Descriptors are never accepted. */
#ifndef IPC_CHANNEL_H
#define IPC_CHANNEL_H

#include "base/process.h"
#include "schemas/codec.h"

#define CHANNEL_PART (64 * KIB)

MUST_CHECK bool channel_pair(int ends[2], struct error *err);

/* Starts a program whose descriptor 3 is the other end of `*fd`. The caller sets the first three.
 */
MUST_CHECK bool channel_spawn(struct spawn spawn, pid_t *pid, int *fd, struct error *err);
/* Both block. A peer that has gone is ERR_SERVICE; one that breaks the rules is ERR_PROTOCOL. */
MUST_CHECK bool channel_send(int fd, const void *message, struct error *err);
MUST_CHECK void *channel_receive(int fd, const ProtobufCMessageDescriptor *type, size_t limit,
                                 struct arena *arena, struct error *err);

#endif
