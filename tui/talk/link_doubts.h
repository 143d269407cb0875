/* A model makes addresses up. Which of a chat's links stand on nothing but its word? This only
 * orders and marks what is shown: the router's list, its numbers and its price stay as they are. */
#ifndef TUI_TALK_LINK_DOUBTS_H
#define TUI_TALK_LINK_DOUBTS_H

#include <stdbool.h>

#include "schemas/person.pb-c.h"

/* True unless, on the web side, the page was opened, a kept source is it or names it, or the person
 * gave it. */
bool link_is_doubtful(const char *url, const Pb__Transcript *transcript);

#endif
