/* How far a long command has come, on standard error. */
#ifndef TUI_ADMIN_GAUGE_H
#define TUI_ADMIN_GAUGE_H

#include "tui/kit/command.h"

/* Starts as { call }. A terminal gets one line that changes; a log gets a line for each tenth. */
struct gauge {
    const struct invocation *call;
    const char *label;
    int shown;
};

/* `label` is our own text. A new one starts a new line. With `done` at 0 it shows no share. */
void gauge_show(struct gauge *gauge, const char *label, uint64_t done, uint64_t total);
void gauge_end(struct gauge *gauge);

#endif
