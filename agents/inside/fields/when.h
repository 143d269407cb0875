/* When an event is, from words. Dates and times are found as the check of figures finds them, in
 * many languages. */
#ifndef AGENTS_FIELDS_WHEN_H
#define AGENTS_FIELDS_WHEN_H

#include "agents/inside/fields/fields.h"

bool when_has_day(const char *text, struct arena *arena);
/* Whether it has dates or times, and says nothing else. */
bool when_is_all_of(const char *text);
bool when_may_be_today(const char *text);
/* Sets the event's start and end, if `text` names a day. `ending` is "", or tells only of the end.
 */
void when_find(const char *text, const char *ending, Pb__CalendarEntry *event,
               Pb__FoundFields *found, struct arena *arena);

#endif
