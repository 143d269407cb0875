/* Signing a draft as a watch, which sends it again and again until a date. */
#ifndef TUI_REVIEW_REVIEW_WATCH_H
#define TUI_REVIEW_REVIEW_WATCH_H

#include "tui/kit/command.h"
#include "tui/kit/view.h"

/* Both give a schedule that starts now. This one is NULL if the person left. */
Pb__Schedule *watch_schedule_ask(struct app *app, const Pb__Draft *draft, struct arena *arena);
MUST_CHECK Pb__Schedule *watch_schedule_of_command(struct invocation *call, struct error *err);

/* Hands on what was signed: as a watch, or with no `schedule` as a one-time approval. */
void watch_fill_outcome(Pb__Outcome *outcome, Pb__Decision *decision, Pb__Schedule *schedule,
                        struct arena *arena);

#endif
