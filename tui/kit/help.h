/* The key bar, the menu and the help, from a view's table of actions. */
#ifndef TUI_KIT_HELP_H
#define TUI_KIT_HELP_H

#include "tui/kit/view.h"

void help_draw_keys(struct view *view, int y, int width);
/* "Save the last answer     /save   Ctrl-S", in the frame's arena. */
const char *help_line(const struct view *view, const struct action *action);
void help_menu(struct view *view);
void help_show(struct view *view);

#endif
