/* A small model can say one thing over and over, for minutes, until it reaches its limit. */
#ifndef AGENTS_ASSISTANT_CIRCLES_H
#define AGENTS_ASSISTANT_CIRCLES_H

#include "base/buf.h"

/* Whether the end of `text` has been said too often before. */
bool goes_round_in_circles(struct slice text);

#endif
