/* The first half of `airlock approve` and `airlock watch add`. talk then sends the approval. */
#ifndef TUI_REVIEW_APPROVE_H
#define TUI_REVIEW_APPROVE_H

#include "tui/kit/command.h"

/* Signs the digest that the person typed, and gives the approval to the monitor. The router refuses
 * it unless it is the digest of that draft's text. */
command_function approve_sign;

#endif
