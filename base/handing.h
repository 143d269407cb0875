/* Handing an open file to another process, over a SOCK_SEQPACKET socket. No trusted program takes
 * one from a cell. */
#ifndef BASE_HANDING_H
#define BASE_HANDING_H

#include <stdbool.h>

#include "base/memory.h"

/* The caller keeps its own `fd`. With -1, it tells the other end that there is no file. */
MUST_CHECK bool hand_over(int socket, int fd);
/* Blocks. False if the other end has gone. `*fd` is -1 if it had no file to give. */
MUST_CHECK bool hand_take(int socket, int *fd);

#endif
