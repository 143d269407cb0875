/* The sources that the local side puts before its model, with the question. */
#ifndef AGENTS_LOCAL_GATHER_H
#define AGENTS_LOCAL_GATHER_H

#include "agents/inside/assistant/sources.h"

/* Searches the household's files, notes, earlier chats and pages for the last message, and works
 * out what it asks to be counted. What could not be searched is a gap. The caller adds the sources
 * as evidence. Earlier sources that no longer stand are taken out of the task. */
struct sources local_gather(Pb__Task *task, struct arena *arena);
/* Only the search of the files, for a question that another agent asks. */
struct sources local_search(const Pb__Task *task, const char *question, struct arena *arena);

#endif
