/* A program that is started with --held gets ready, and then waits to be let go. Each word about
 * that is one packet on its descriptor 3, ahead of all that the socket is otherwise for. */
#ifndef BASE_HOLD_H
#define BASE_HOLD_H

#include <stdbool.h>

#include "base/memory.h"

#define HELD_OPTION "--held"
enum { HELD_ON_FD = 3 };

/* Each is false if the other end has gone. */
MUST_CHECK bool hold_give_word(int socket);
MUST_CHECK bool hold_await_word(int socket);

#endif
