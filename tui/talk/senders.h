/* A mail's sender, as the index gives it. Both parts are anyone's text. */
#ifndef TUI_TALK_SENDERS_H
#define TUI_TALK_SENDERS_H

#include "base/arena.h"

struct sender {
    const char *name; /* or "" */
    const char *address;
};

/* From "Ann Lee <ann@example.org>", or from an address alone. */
struct sender sender_of(const char *untrusted_text, struct arena *arena);

#endif
