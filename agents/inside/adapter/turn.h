/* What the adapter's threads share: the task, and the one door.
 *
 * The door takes one request at a time, and a message must not be cut in two by another. So a
 * thread holds the request while it waits for an answer, and the door only while it sends. */
#ifndef AGENTS_ADAPTER_TURN_H
#define AGENTS_ADAPTER_TURN_H

#include <stdatomic.h>

#include "agents/inside/tools/door.h"

/* On the cell's own loopback. They never change, so an agent's settings can name them. */
enum { MODEL_PORT = 8377, TOOLS_PORT = 8378 };

struct turn {
    const Pb__Task *task;
    /* The model's context was too small for the agent's latest request. Whatever the agent says
     * now is about that, and is no answer. */
    atomic_bool overflowed;
};
extern struct turn turn;

void turn_begin(const Pb__Task *task);
/* Take the request first, if both are needed. */
void request_take(void);
void request_release(void);
void door_take(void);
void door_release(void);

/* The agent has shown that it is alive. */
void turn_note_life(void);
/* Whether it has been silent for too long, with no request of its own to wait for. */
bool turn_is_stalled(void);

/* Both end the turn, with a detail for the person. The caller must not hold the door. */
_Noreturn void turn_give_up(Pb__GiveUp__Reason reason, const char *detail);
PRINTF_LIKE(1, 2) _Noreturn void turn_fail(const char *format, ...);

#endif
