#ifndef AGENTS_PROMPT_H
#define AGENTS_PROMPT_H

#include "agents/inside/assistant/sources.h"
#include "schemas/codec.h"

/* What the assistant is told of its side. It changes once a day, and with the notes, so a model's
 * cache stays of use. */
const char *prompt_for(const Pb__Task *task, struct arena *arena);
/* The end of that: the notes that go with every question. Empty if there are none. */
const char *prompt_for_notes(const Pb__Task *task, struct arena *arena);
/* What goes before the question. Empty if nothing was found. */
const char *prompt_for_sources(const Pb__Task *task, struct sources sources, struct arena *arena);
/* `passages` is what prompt_for_sources() gave. */
const char *prompt_for_question(const Pb__Task *task, struct sources sources, const char *passages,
                                const char *question, struct arena *arena);
/* For a brief, first: what the files say of a request. */
const char *prompt_for_facts(const char *request, struct arena *arena);
/* The task's instructions, with the request or the text that they apply to. */
const char *prompt_for_draft(const Pb__Task *task, const char *request, struct arena *arena);

#endif
