/* The day's page in a new local chat, in place of the welcome. It is fetched only after the first
 * picture, and takes no key but ↓, so it neither delays the chat nor gets in the way of typing. */
#ifndef TUI_TALK_GLANCE_H
#define TUI_TALK_GLANCE_H

#include "tui/kit/view.h"
#include "tui/talk/today.h"

/* Starts as { 0 }. */
struct glance {
    struct today shown, coming;
    bool is_coming;
    int64_t next_look_ms; /* 0 before the first picture */
    uint64_t state;       /* of all that the page is made from, when `shown` was asked for */
};

/* Call it before each picture. It begins nothing unless the page is `in_sight`. */
void glance_update(struct glance *glance, struct client *client, bool in_sight);
/* False, with nothing drawn, if there is nothing to say. */
bool glance_draw(struct glance *glance, struct app *app, struct area area);
/* A trouble that was shown is not shown again. A changed answer is, until it or the page is
 * opened. */
void glance_leave(struct glance *glance, struct client *client);

/* A line's label and text, on at most `most` rows. The screen of the whole page uses it too. */
struct rows today_line_rows(const struct today_line *line, int most, int width,
                            struct arena *frame);

#endif
