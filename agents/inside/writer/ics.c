/* Events as iCalendar. Times are "floating": they name no zone, and so stay as they were shown. */
#include <glib.h>
#include <libical/ical.h>
#include <string.h>

#include "agents/inside/writer/writer.h"

/* The format demands a time of writing, so it gets one that says nothing. */
#define NO_PARTICULAR_TIME "20000101T000000Z"

/* A null time if it is neither a day nor a day and a time. */
static icaltimetype time_of(const char *field)
{
    struct tm parts = { 0 };
    const char *rest = strptime(field, "%Y-%m-%d", &parts);
    bool is_day = rest != NULL && rest[0] == '\0';
    if (rest == NULL || (!is_day && strptime(rest, " %H:%M", &parts) == NULL))
        return icaltime_null_time();
    return (icaltimetype){ .year = parts.tm_year + 1900,
                           .month = parts.tm_mon + 1,
                           .day = parts.tm_mday,
                           .hour = parts.tm_hour,
                           .minute = parts.tm_min,
                           .is_date = is_day };
}

/* It follows from the fields, so it can hold nothing else, and cannot name an event that the
 * calendar already has from someone else. */
static void set_uid(icalcomponent *entry, const Pb__CalendarEntry *event)
{
    char *fields = g_strjoin("\n", event->title, event->start, event->place, NULL);
    char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, fields, -1);
    icalcomponent_set_uid(entry, digest);
    g_free(digest);
    g_free(fields);
}

static bool add_event(icalcomponent *calendar, const Pb__CalendarEntry *event)
{
    icaltimetype start = time_of(event->start);
    if (icaltime_is_null_time(start))
        return false;
    icalcomponent *entry = icalcomponent_new_vevent();
    icalcomponent_add_component(calendar, entry);
    set_uid(entry, event);
    icalcomponent_set_dtstamp(entry, icaltime_from_string(NO_PARTICULAR_TIME));
    icalcomponent_set_summary(entry, event->title);
    icalcomponent_set_dtstart(entry, start);
    icaltimetype end = time_of(event->end);
    if (icaltime_is_null_time(end) && start.is_date)
        end = start;
    if (end.is_date) /* the format names the first day that is left out */
        icaltime_adjust(&end, 1, 0, 0, 0);
    if (!icaltime_is_null_time(end))
        icalcomponent_set_dtend(entry, end);
    if (event->place[0] != '\0')
        icalcomponent_set_location(entry, event->place);
    if (event->description[0] != '\0')
        icalcomponent_set_description(entry, event->description);
    return true;
}

bool write_ics(struct writing *writing)
{
    const Pb__Document *document = writing->document;
    icalcomponent *calendar = icalcomponent_new_vcalendar();
    icalcomponent_add_property(calendar, icalproperty_new_version("2.0"));
    icalcomponent_add_property(calendar, icalproperty_new_prodid("-//-//-//EN"));
    bool whole = document->n_events > 0;
    for (size_t i = 0; whole && i < document->n_events; i++)
        whole = add_event(calendar, document->events[i]);
    buf_puts(&writing->file, icalcomponent_as_ical_string(calendar));
    icalcomponent_free(calendar);
    return whole;
}
