/* The sources of earlier answers, which come with the task. Files change, so not all still stand.
 */
#ifndef AGENTS_LOCAL_EARLIER_H
#define AGENTS_LOCAL_EARLIER_H

#include <stdbool.h>

#include "schemas/agent.pb-c.h"

/* Whether it is a sum, a count or a period that our code worked out. */
bool source_is_result(const Pb__Source *source);
/* Takes out the passages that their files no longer hold. With `has_result`, earlier results go
 * too: October's total must not bear out an answer about March. */
void earlier_sources_prune(Pb__Task *task, bool has_result);
/* The file in which the last answer's figures were found, or NULL. The person has just read it. */
const char *earlier_cited_file(const Pb__Task *task);

/* The mail or event that the person's message is about, if they picked it from the day's page. */
Pb__Source *source_pointed_at(const Pb__Task *task);

#endif
