/* The box in which the person says what the web should find out. */
#ifndef TUI_TALK_REQUEST_BOX_H
#define TUI_TALK_REQUEST_BOX_H

#include "tui/kit/view.h"

struct web_request {
    Pb__Level level;
    const char *text;
    /* If the person did not type `text` for this, words that say where it is from; else NULL.
     * Typing then replaces it. */
    const char *offered_as;
    bool suggested; /* it is the assistant's, or was made from the assistant's */
    bool can_follow_up, follow_up;
};

/* Lets the person change `text` and `follow_up`, and clears `suggested` if they replace the text
 * wholly. False if they left. */
bool request_box_run(struct app *app, struct web_request *request, struct arena *arena);

#endif
