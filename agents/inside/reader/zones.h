/* From a calendar's wall-clock times to instants. */
#ifndef AGENTS_READER_ZONES_H
#define AGENTS_READER_ZONES_H

#include <glib.h>
#include <libical/ical.h>
#include <stdbool.h>

/* With neither set, this is the household's own zone. */
struct zone {
    icaltimezone *defined; /* by the file itself */
    GTimeZone *named;      /* by the system; lives as long as the process */
    const char *unknown;   /* the name, if it could not be found */
};

/* The zone in a property's TZID. */
struct zone zone_of(icalcomponent *calendar, icalproperty *property);
/* `name` is from TZ. The C library takes one that it does not know for UTC, and says nothing. */
bool zone_of_household_is_known(const char *name);
/* A time in UTC needs no zone, and a whole day is the household's. */
time_t zone_instant(struct zone zone, icaltimetype time);

#endif
