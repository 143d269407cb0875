/* The key bar, the menu and the help, from a view's table of actions. */
#ifndef TUI_KIT_HELP_H
#define TUI_KIT_HELP_H

#include "tui/kit/view.h"

/* The foot of the screen is the key bar, or else a notice, which may take a few rows. */
int help_foot_height(struct app *app, int width);
void help_draw_foot(struct app *app, int y, int width);
/* "Save the last answer     /save   Ctrl-S", in the frame's arena. */
const char *help_line(const struct view *view, const struct action *action);
void help_menu(struct view *view);
void help_show(struct view *view);

#endif
