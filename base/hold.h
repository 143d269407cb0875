/* A broker that is started with --held gets ready, gives word of that, and waits for the word to go
 * on. Both words come on its channel, ahead of any message. */
#ifndef BASE_HOLD_H
#define BASE_HOLD_H

#include "base/handing.h"

#define HELD_OPTION "--held"

/* Each is false if the other end has gone. */
MUST_CHECK static inline bool hold_give_word(int channel)
{
    return hand_over(channel, -1);
}

MUST_CHECK static inline bool hold_await_word(int channel)
{
    int none;
    return hand_take(channel, &none);
}

#endif
