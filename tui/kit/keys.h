/* What the person pressed or pasted. */
#ifndef TUI_KIT_KEYS_H
#define TUI_KIT_KEYS_H

#include "base/arena.h"

#define CONTROL(letter) ((letter) - '@')
#define ALT(code) ((code) | 1 << 24)

/* A key's code is its character, or one of these. */
enum {
    K_TAB = '\t',
    K_ENTER = '\r',
    K_ESCAPE = 27,
    K_BACKSPACE = 127,
    K_UP = 0x110000,
    K_DOWN,
    K_LEFT,
    K_RIGHT,
    K_HOME,
    K_END,
    K_PAGE_UP,
    K_PAGE_DOWN,
    K_TOP,
    K_BOTTOM,
    K_DELETE,
    K_F1,
    K_F2,
    K_PASTE,
    K_UNKNOWN,
};

struct key {
    int code;
    const char *pasted; /* for K_PASTE: valid UTF-8, until the next key is read */
    bool more_follows;  /* other keys are waiting already */
    bool in_burst;      /* it came together with others, as no fingers type */
};

void keys_start(void);
/* Waits up to `ms` for one. */
bool key_read(struct key *key, int ms);
bool key_is_text(int code);
/* "Ctrl-O", "PgUp" or "s". */
const char *key_label(int code, struct arena *arena);

/* If the key is an arrow, a page key, Home or End, moves `*at` within 0 to `last`. */
bool key_moves(int code, int *at, int last, int page);

#endif
