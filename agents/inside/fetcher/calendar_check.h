/* Whether a reply is whole, and what was asked for. Reading its events is the reader's work. */
#ifndef AGENTS_FETCHER_CALENDAR_CHECK_H
#define AGENTS_FETCHER_CALENDAR_CHECK_H

#include "base/buf.h"

bool is_whole_feed(struct slice untrusted_reply);
/* For the reply to a PROPFIND of the resource's type. */
bool is_calendar_collection(struct slice untrusted_reply);
/* For the reply to a REPORT. A collection with no events is whole too. */
bool is_whole_collection(struct slice untrusted_reply);
/* Only to tell the person that something came. */
uint32_t count_events(const char *untrusted_reply);

#endif
