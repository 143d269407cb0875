/* The agent's end of the door. If the door closes, the turn is over, and these end the process. */
#ifndef AGENTS_DOOR_H
#define AGENTS_DOOR_H

#include "schemas/agent.pb-c.h"
#include "schemas/codec.h"

NEVER_NULL Pb__Task *door_task(struct arena *arena);
/* These take any bytes, and mend what is not UTF-8. */
void door_text(const char *text);
void door_activity(Pb__Activity__Kind kind, const char *subject, const char *note);

/* Asks the model; door_model_event() then gives text until an `end` or a `failure`. */
void door_complete(Pb__Completion *completion);
NEVER_NULL Pb__ModelEvent *door_model_event(struct arena *arena);
/* Shows the person all of the model's text for the latest completion, so far and to come. */
void door_adopt_text(void);
/* Local side only, and not while a completion is open. Gives `embeddings` or a `failure`. */
NEVER_NULL const Pb__ModelEvent *door_embed(Pb__Embed *embed, struct arena *arena);
/* Gives a `page` or a `failure`. */
NEVER_NULL Pb__WebEvent *door_web(Pb__WebRequest *request, struct arena *arena);
/* Web side only: a page that was read, for a move to bring home. */
void door_page(Pb__Source *page);

/* What the answer rests on. At most once. */
void door_grounds(Pb__Grounds *grounds);
_Noreturn void door_done(void);
_Noreturn void door_give_up(Pb__GiveUp__Reason reason, const char *detail);

#endif
