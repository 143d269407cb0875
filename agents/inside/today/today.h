/* The parts of the day's page that come from the index. */
#ifndef AGENTS_TODAY_TODAY_H
#define AGENTS_TODAY_TODAY_H

#include "schemas/codec.h"
#include "schemas/today.pb-c.h"

/* Both are false if the index could not be read. */
MUST_CHECK bool today_add_events(Pb__TodayPage *page, int64_t now, struct arena *arena);
MUST_CHECK bool today_add_mail(Pb__TodayPage *page, int64_t now, struct arena *arena);

#endif
