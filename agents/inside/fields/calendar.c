/* An agent's calendar file, through libical. */
#include <string.h>
#include <time.h>

#include "agents/inside/fields/fields.h"
#include "agents/inside/reader/zones.h"
#include "base/utf8.h"

struct calendar {
    icalcomponent *root;
    Pb__FoundFields *found;
    struct arena *arena;
};

static const char *kept(const char *text, struct arena *arena)
{
    if (text == NULL)
        return "";
    return utf8_repaired(arena, slice_of(text));
}

/* On the household's clock. `property` names the zone. */
static const char *field_of(struct calendar *calendar, icalproperty *property, icaltimetype time)
{
    if (icaltime_is_null_time(time))
        return "";
    if (time.is_date)
        return arena_printf(calendar->arena, "%04d-%02d-%02d", time.year, time.month, time.day);
    struct zone zone = zone_of(calendar->root, property);
    if (zone.unknown != NULL)
        fields_remark(calendar->found, "Its time zone is unknown, and was taken for yours.",
                      calendar->arena);
    time_t instant = zone_instant(zone, time);
    struct tm parts;
    char field[32] = "";
    if (localtime_r(&instant, &parts) != NULL)
        strftime(field, sizeof field, TIME_FORM, &parts);
    return arena_strdup(calendar->arena, field);
}

static void take_times(struct calendar *calendar, icalcomponent *source, Pb__CalendarEntry *event)
{
    icalproperty *first = icalcomponent_get_first_property(source, ICAL_DTSTART_PROPERTY);
    if (first == NULL)
        return;
    icaltimetype start = icalproperty_get_dtstart(first);
    event->start = field_of(calendar, first, start);

    icalproperty *last = icalcomponent_get_first_property(source, ICAL_DTEND_PROPERTY);
    icalproperty *length = icalcomponent_get_first_property(source, ICAL_DURATION_PROPERTY);
    icaltimetype end;
    if (last != NULL) {
        end = icalproperty_get_dtend(last);
    } else if (length != NULL) {
        end = icaltime_add(start, icalproperty_get_duration(length));
        last = first;
    } else {
        return;
    }
    if (end.is_date) /* the format names the first day that is left out */
        icaltime_adjust(&end, -1, 0, 0, 0);
    const char *field = field_of(calendar, last, end);
    if (strcmp(field, event->start) > 0)
        event->end = field;
}

static bool has(icalcomponent *source, icalproperty_kind kind)
{
    return icalcomponent_get_first_property(source, kind) != NULL;
}

static void take_event(struct calendar *calendar, icalcomponent *source)
{
    struct arena *arena = calendar->arena;
    Pb__FoundFields *found = calendar->found;
    Pb__CalendarEntry *event = codec_new(&pb__calendar_entry__descriptor, arena);
    event->title = kept(icalcomponent_get_summary(source), arena);
    event->place = kept(icalcomponent_get_location(source), arena);
    event->description = kept(icalcomponent_get_description(source), arena);
    take_times(calendar, source, event);
    ARENA_PUSH(arena, found->document->events, found->document->n_events, event);
    if (has(source, ICAL_RRULE_PROPERTY) || has(source, ICAL_RDATE_PROPERTY))
        fields_remark(found, "It was meant to repeat. Only the first time is saved.", arena);
    if (has(source, ICAL_ATTENDEE_PROPERTY))
        fields_remark(found, "Guests are left out, so nobody is invited.", arena);
    if (icalcomponent_get_first_component(source, ICAL_VALARM_COMPONENT) != NULL)
        fields_remark(found, "Reminders are left out. Set one in your calendar.", arena);
}

void fields_of_calendar(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    struct calendar calendar = { icalparser_parse_string(text), found, arena };
    if (calendar.root == NULL)
        return;
    if (icalcomponent_isa(calendar.root) == ICAL_VEVENT_COMPONENT)
        take_event(&calendar, calendar.root);
    else if (icalcomponent_isa(calendar.root) == ICAL_XROOT_COMPONENT)
        fields_remark(found, "It holds several calendars, which cannot be read together.", arena);
    icalcompiter events = icalcomponent_begin_component(calendar.root, ICAL_VEVENT_COMPONENT);
    while (icalcompiter_deref(&events) != NULL) {
        take_event(&calendar, icalcompiter_deref(&events));
        icalcompiter_next(&events);
    }
    icalcomponent_free(calendar.root);
}
