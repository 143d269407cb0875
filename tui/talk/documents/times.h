/* An event's start or end: "2027-01-14 09:00", or "2027-01-14" for a whole day. */
#ifndef TUI_TALK_DOCUMENTS_TIMES_H
#define TUI_TALK_DOCUMENTS_TIMES_H

#include "base/arena.h"

/* Spelled afresh, or "" if there is no such day or time. The others take only what this gives. */
const char *time_if_valid(const char *untrusted_text, struct arena *arena);
bool time_is_whole_day(const char *field);
/* "Thursday 14 January 2027 at 09:00", or "" for none. */
const char *time_in_words(const char *field, struct arena *arena);
bool times_make_a_span(const char *start, const char *end);
/* The end of an event that keeps its length when its start moves; "" if it cannot. */
const char *time_moved(const char *end, const char *old_start, const char *new_start,
                       struct arena *arena);

#endif
