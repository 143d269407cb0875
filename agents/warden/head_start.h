/* A web turn nearly always follows the scan of a typed message. So while the scan runs, the spare
 * warden starts the model broker, whose libraries are slow to load. It is held, and looks for no
 * server until the turn's own Launch has come.
 *
 * The time that a scan takes depends on what local agents have written. If any work went on from
 * the head start into the turn, the web agent could tell how much, if only by counting inodes. So
 * every web turn begins from the same point: its broker is loaded and held, and nothing else has
 * been done. */
#ifndef AGENTS_HEAD_START_H
#define AGENTS_HEAD_START_H

#include "agents/warden/warden.h"

/* It is given up after this long, since the message may have been stopped. */
enum { HEAD_START_MS = 1000 };

/* A failure is not reported. The turn then starts a broker as usual, and meets it again. */
void head_start_take(struct warden *warden, const Pb__Launch *forecast);
/* Ends the held broker, if there is one. */
void head_start_give_up(struct warden *warden);
/* Call it first for each Launch. It brings a web turn to that point, with or without a head start,
 * and lets the broker go. For any other stage it gives up. */
void head_start_settle(struct warden *warden, const Pb__Launch *launch);

#endif
