/* A program that is started with --held gets ready, and then waits to be let go. Each word about
 * that is one hand_over() on its descriptor 3. */
#ifndef BASE_HOLD_H
#define BASE_HOLD_H

#include "base/handing.h"

#define HELD_OPTION "--held"
enum { HELD_ON_FD = 3 };

/* For the words that carry no descriptor. Each is false if the other end has gone. */
MUST_CHECK static inline bool hold_give_word(int socket)
{
    return hand_over(socket, -1);
}

MUST_CHECK static inline bool hold_await_word(int socket)
{
    int none;
    return hand_take(socket, &none);
}

#endif
