/* A chat can be forgotten from another window, and must then leave this one. The router tells
 * nobody of it, so the screens that show a chat ask now and then. */
#ifndef TUI_TALK_FORGOTTEN_H
#define TUI_TALK_FORGOTTEN_H

#include "tui/talk/chat.h"

/* For a view's draw(). True when it is time to ask again; it also asks for a picture by then. */
bool time_to_ask_again(struct app *app, int64_t *next_ms);
/* It starts no service: if that is stopped, the answer is no. */
bool is_forgotten(struct client *client, const char *id);
/* For a view's draw(). If the open chat is gone, sets its `forgotten` and closes all above it. */
void chat_check_forgotten(struct chat *chat);

#endif
