/* An agent's calendar file, through libical. */
#include <string.h>
#include <time.h>

#include "agents/inside/fields/fields.h"
#include "agents/inside/reader/zones.h"

struct calendar {
    icalcomponent *root;
    Pb__FoundFields *found;
    struct arena *arena;
};

/* On the household's clock, `seconds` after `time`. `property` names the zone. */
static const char *field_of(struct calendar *calendar, icalproperty *property, icaltimetype time,
                            time_t seconds)
{
    if (icaltime_is_null_time(time))
        return "";
    if (time.is_date)
        return arena_printf(calendar->arena, "%04d-%02d-%02d", time.year, time.month, time.day);
    struct zone zone = zone_of(calendar->root, property);
    if (zone.unknown != NULL)
        fields_remark(calendar->found, "Its time zone is unknown, and was taken for yours.",
                      calendar->arena);
    time_t instant = zone_instant(zone, time) + seconds;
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
    event->start = field_of(calendar, first, start, 0);

    icalproperty *last = icalcomponent_get_first_property(source, ICAL_DTEND_PROPERTY);
    icalproperty *length = icalcomponent_get_first_property(source, ICAL_DURATION_PROPERTY);
    icaltimetype end;
    time_t seconds = 0;
    if (last != NULL) {
        end = icalproperty_get_dtend(last);
    } else if (length != NULL) {
        /* Days are the calendar's, but hours pass whatever the clocks do. */
        struct icaldurationtype all = icalproperty_get_duration(length);
        struct icaldurationtype days = { .is_neg = all.is_neg,
                                         .days = all.days,
                                         .weeks = all.weeks };
        end = icaltime_add(start, days);
        seconds = (time_t)icaldurationtype_as_int(all) - icaldurationtype_as_int(days);
        last = first;
    } else {
        return;
    }
    if (end.is_date) /* the format names the first day that is left out */
        icaltime_adjust(&end, -1, 0, 0, 0);
    const char *field = field_of(calendar, last, end, seconds);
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
    event->title = fields_copy(icalcomponent_get_summary(source), arena);
    event->place = fields_copy(icalcomponent_get_location(source), arena);
    event->description = fields_copy(icalcomponent_get_description(source), arena);
    take_times(calendar, source, event);
    ARENA_PUSH(arena, found->document->events, found->document->n_events, event);
    if (has(source, ICAL_XLICERROR_PROPERTY))
        fields_remark(found, "A line of it could not be read, and is left out.", arena);
    if (has(source, ICAL_RRULE_PROPERTY) || has(source, ICAL_RDATE_PROPERTY))
        fields_remark(found, REMARK_REPEATS, arena);
    if (has(source, ICAL_ATTENDEE_PROPERTY))
        fields_remark(found, "Guests are left out, so nobody is invited.", arena);
    if (icalcomponent_get_first_component(source, ICAL_VALARM_COMPONENT) != NULL)
        fields_remark(found, "Reminders are left out. Set one in your calendar.", arena);
}

/* Models indent the file, leave out its first or last line, or write several in a row. So one
 * calendar is put together from the events and zones in the text. */
static const char *as_one_calendar(const char *text, struct arena *arena)
{
    struct buf calendar = { 0 };
    buf_puts(&calendar, "BEGIN:VCALENDAR\n");
    struct slice rest = slice_of(text);
    struct slice line;
    bool inside = false;
    size_t indent = 0;
    while (slice_line(&rest, &line)) {
        struct slice words = slice_trim(line);
        size_t spaces = strspn(line.ptr, " \t");
        if (slice_starts(words, "BEGIN:VEVENT") || slice_starts(words, "BEGIN:VTIMEZONE")) {
            inside = true;
            indent = spaces;
        }
        if (inside && words.len > 0) {
            buf_append(&calendar, slice_skip(line, spaces < indent ? spaces : indent));
            buf_putc(&calendar, '\n');
        }
        if (slice_starts(words, "END:VEVENT") || slice_starts(words, "END:VTIMEZONE"))
            inside = false;
    }
    if (inside)
        buf_puts(&calendar, "END:VEVENT\n");
    buf_puts(&calendar, "END:VCALENDAR\n");
    return arena_take(arena, &calendar);
}

void fields_of_calendar(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    struct calendar calendar = { icalparser_parse_string(as_one_calendar(text, arena)), found,
                                 arena };
    if (calendar.root == NULL)
        return;
    icalcompiter events = icalcomponent_begin_component(calendar.root, ICAL_VEVENT_COMPONENT);
    while (icalcompiter_deref(&events) != NULL) {
        take_event(&calendar, icalcompiter_deref(&events));
        icalcompiter_next(&events);
    }
    icalcomponent_free(calendar.root);
}
