/* ICS, as a diary in the household's time zone: what is coming first, and then what is past. */
#include <string.h>

#include "agents/inside/reader/formats.h"
#include "agents/inside/reader/zones.h"

enum { DAY = 86400, DAYS_BACK = 366, DAYS_AHEAD = 731 };
enum { STEPS_MAX = 100000, SHOWN_PER_RULE_MAX = 5000, ENTRIES_MAX = 300000 };

struct entry {
    time_t start, end;
    bool whole_days;
    const char *words;
};

struct diary {
    struct arena arena;
    GArray *entries;
    GHashTable *skipped; /* "UID instant", for each occurrence that was removed or replaced */
    struct buf series;   /* a line for each repeating event, and each with no date */
    time_t today, from, until;
    bool one_period; /* only the events from `from` to `until` are wanted */
};

struct event {
    icalcomponent *calendar, *component;
    const char *uid, *words;
    icaltimetype start;
    struct zone zone;
    time_t seconds;
};

static icalproperty *first(icalcomponent *component, icalproperty_kind kind)
{
    return icalcomponent_get_first_property(component, kind);
}

/* As written: libical's own getters apply zones that it may not know. */
static icaltimetype time_in(icalproperty *property)
{
    char text[20] = "";
    const char *value = icalproperty_get_value_as_string(property);
    if (value != NULL)
        g_strlcpy(text, value, sizeof text);
    text[strcspn(text, "/")] = '\0'; /* the start of a period */
    return icaltime_from_string(text);
}

static time_t instant_in(const struct event *event, icalproperty *property)
{
    struct zone zone = event->zone;
    if (icalproperty_get_first_parameter(property, ICAL_TZID_PARAMETER) != NULL)
        zone = zone_of(event->calendar, property);
    return zone_instant(zone, time_in(property));
}

static void put_day(struct buf *out, time_t instant)
{
    struct tm fields = { 0 };
    char day[32];
    localtime_r(&instant, &fields);
    strftime(day, sizeof day, "%Y-%m-%d %a", &fields);
    buf_puts(out, day);
}

static void put_clock(struct buf *out, time_t instant)
{
    struct tm fields = { 0 };
    localtime_r(&instant, &fields);
    buf_printf(out, " %02d:%02d", fields.tm_hour, fields.tm_min);
}

static bool same_day(time_t a, time_t b)
{
    struct tm one = { 0 };
    struct tm other = { 0 };
    localtime_r(&a, &one);
    localtime_r(&b, &other);
    return one.tm_year == other.tm_year && one.tm_yday == other.tm_yday;
}

/* Whole days end at the midnight after the last; noon is safe from a change of the clocks. */
static time_t last_moment(const struct entry *entry)
{
    if (entry->whole_days)
        return entry->end - DAY / 2;
    return entry->end;
}

static void put_entry(struct buf *out, const struct entry *entry)
{
    time_t last = last_moment(entry);
    bool lasts = last > entry->start;
    put_day(out, entry->start);
    if (!entry->whole_days)
        put_clock(out, entry->start);
    if (lasts && !same_day(entry->start, last)) {
        buf_puts(out, " to ");
        put_day(out, last);
    } else if (lasts && !entry->whole_days) {
        buf_puts(out, " to");
    }
    if (entry->whole_days)
        buf_puts(out, ", all day");
    else if (lasts)
        put_clock(out, last);
    buf_printf(out, ": %s\n", entry->words);
}

static void put_field(struct buf *out, const char *before, const char *text)
{
    if (text != NULL && slice_trim(slice_of(text)).len > 0) {
        buf_puts(out, before);
        lines_flow(out, slice_trim(slice_of(text)));
    }
}

/* Its end, or a date that is added or left out, may be in another zone than its start. */
static const char *other_unknown_zone(const struct event *event)
{
    static const icalproperty_kind kinds[] = { ICAL_DTEND_PROPERTY, ICAL_RDATE_PROPERTY,
                                               ICAL_EXDATE_PROPERTY, ICAL_RECURRENCEID_PROPERTY };
    for (size_t i = 0; i < COUNT(kinds); i++) {
        for (icalproperty *property = first(event->component, kinds[i]); property != NULL;
             property = icalcomponent_get_next_property(event->component, kinds[i])) {
            const char *unknown = zone_of(event->calendar, property).unknown;
            if (unknown != NULL && g_strcmp0(unknown, event->zone.unknown) != 0)
                return unknown;
        }
    }
    return NULL;
}

static const char *describe(struct diary *diary, const struct event *event, bool in_full)
{
    icalcomponent *component = event->component;
    icalproperty_status status = icalcomponent_get_status(component);
    const char *summary = icalcomponent_get_summary(component);
    struct buf words = { 0 };
    if (icalcomponent_isa(component) == ICAL_VTODO_COMPONENT)
        buf_puts(&words, "To do: ");
    put_field(&words, "", summary != NULL ? summary : "(no title)");
    if (status == ICAL_STATUS_CANCELLED)
        buf_puts(&words, READING_CANCELLED);
    else if (status == ICAL_STATUS_COMPLETED)
        buf_puts(&words, " (done)");
    put_field(&words, "; place: ", icalcomponent_get_location(component));
    put_field(&words, "; time as written, in the unknown zone ", event->zone.unknown);
    put_field(&words, "; its end or another of its dates is as written, in the unknown zone ",
              other_unknown_zone(event));
    if (in_full)
        put_field(&words, "; notes: ", icalcomponent_get_description(component));
    return arena_take(&diary->arena, &words);
}

static bool skip(struct diary *diary, const char *uid, time_t instant)
{
    return g_hash_table_add(diary->skipped, g_strdup_printf("%s %lld", uid, (long long)instant));
}

/* An EXDATE may name just the day of an event that has a time. */
static bool day_is_skipped(const struct diary *diary, const struct event *event, icaltimetype start)
{
    char *key = g_strdup_printf("%s %04d%02d%02d", event->uid, start.year, start.month, start.day);
    bool skipped = g_hash_table_contains(diary->skipped, key);
    g_free(key);
    return skipped;
}

static void skip_named(struct diary *diary, const struct event *event, icalproperty *property)
{
    icaltimetype time = time_in(property);
    if (time.is_date)
        g_hash_table_add(diary->skipped,
                         g_strdup_printf("%s %s", event->uid, icaltime_as_ical_string(time)));
    else
        skip(diary, event->uid, instant_in(event, property));
}

static struct entry entry_at(const struct event *event, time_t start)
{
    return (struct entry){ start, start + event->seconds, event->start.is_date, event->words };
}

/* Each occurrence is marked as it is added, since rules and dates may name one twice. */
static bool add_occurrence(struct diary *diary, const struct event *event, icaltimetype day,
                           time_t start)
{
    struct entry entry = entry_at(event, start);
    if (entry.end < diary->from || start > diary->until || day_is_skipped(diary, event, day))
        return false;
    bool is_new = skip(diary, event->uid, start);
    if (!is_new)
        return false;
    g_array_append_val(diary->entries, entry);
    return true;
}

/* Rules count in the event's wall-clock time, so 09:00 stays 09:00 when the clocks change. False if
 * the rule could not be followed to the end of the window. */
static bool follow_rule(struct diary *diary, const struct event *event,
                        struct icalrecurrencetype rule)
{
    time_t last = diary->until;
    if (!icaltime_is_null_time(rule.until)) {
        icaltimetype until = rule.until;
        if (until.is_date)
            until = (icaltimetype){ until.year, until.month, until.day, 23, 59, 59, 0, 0, NULL };
        last = MIN(last, zone_instant(event->zone, until));
    }
    /* Only so that the search for a date that never comes has an end. */
    rule.until = icaltime_from_timet_with_zone(last + 2 * DAY, event->start.is_date, NULL);
    if (rule.freq == ICAL_SECONDLY_RECURRENCE || rule.freq == ICAL_MINUTELY_RECURRENCE)
        return false;
    icalrecur_iterator *iterator = icalrecur_iterator_new(rule, event->start);
    if (iterator == NULL)
        return false;
    bool ended = false;
    int shown = 0;
    for (int steps = 0; steps < STEPS_MAX && shown < SHOWN_PER_RULE_MAX; steps++) {
        icaltimetype next = icalrecur_iterator_next(iterator);
        if (icaltime_is_null_time(next)) {
            ended = true;
            break;
        }
        time_t start = zone_instant(event->zone, next);
        if (start > last) {
            ended = true;
            break;
        }
        if (add_occurrence(diary, event, next, start))
            shown++;
    }
    icalrecur_iterator_free(iterator);
    return ended;
}

static void add_series(struct diary *diary, struct event *event)
{
    struct entry opening = entry_at(event, zone_instant(event->zone, event->start));
    icalcomponent *component = event->component;
    struct buf line = { 0 };
    bool whole = true;
    buf_puts(&line, event->words);
    event->words = describe(diary, event, false);
    for (icalproperty *property = first(component, ICAL_EXDATE_PROPERTY); property != NULL;
         property = icalcomponent_get_next_property(component, ICAL_EXDATE_PROPERTY))
        skip_named(diary, event, property);
    add_occurrence(diary, event, event->start, opening.start);
    for (icalproperty *property = first(component, ICAL_RDATE_PROPERTY); property != NULL;
         property = icalcomponent_get_next_property(component, ICAL_RDATE_PROPERTY))
        add_occurrence(diary, event, time_in(property), instant_in(event, property));
    for (icalproperty *property = first(component, ICAL_RRULE_PROPERTY); property != NULL;
         property = icalcomponent_get_next_property(component, ICAL_RRULE_PROPERTY)) {
        put_field(&line, "; rule: ", icalproperty_get_value_as_string(property));
        if (!follow_rule(diary, event, icalproperty_get_rrule(property))) {
            buf_puts(&line, " (not all of its dates are listed)");
            whole = false;
        }
    }
    opening.words = buf_text(&line);
    if (!whole || !diary->one_period) {
        buf_puts(&diary->series, "First on ");
        put_entry(&diary->series, &opening);
    }
    buf_free(&line);
}

/* False if it has no date. */
static bool event_open(struct event *event, struct diary *diary)
{
    icalcomponent *component = event->component;
    icalproperty *start = first(component, ICAL_DUE_PROPERTY);
    if (start == NULL)
        start = first(component, ICAL_DTSTART_PROPERTY);
    icalproperty *end = first(component, ICAL_DTEND_PROPERTY);
    icalproperty *duration = first(component, ICAL_DURATION_PROPERTY);
    event->uid = icalcomponent_get_uid(component);
    if (event->uid == NULL)
        event->uid = arena_printf(&diary->arena, "%p", (void *)component);
    if (start == NULL)
        return false;
    event->start = time_in(start);
    if (icaltime_is_null_time(event->start))
        return false;
    event->zone = zone_of(event->calendar, start);
    if (end != NULL)
        event->seconds = instant_in(event, end) - instant_in(event, start);
    else if (duration != NULL)
        event->seconds = icaldurationtype_as_int(icalproperty_get_duration(duration));
    event->seconds = MAX(event->seconds, 0);
    if (event->start.is_date) /* it lasts past noon: see last_moment() */
        event->seconds = MAX(event->seconds, DAY / 2 + 1);
    return true;
}

static void add_event(struct diary *diary, struct event *event)
{
    bool dated = event_open(event, diary);
    icalproperty *replaced = first(event->component, ICAL_RECURRENCEID_PROPERTY);
    event->words = describe(diary, event, true);
    if (replaced != NULL)
        skip_named(diary, event, replaced);
    if (!dated) {
        if (!diary->one_period || icalcomponent_isa(event->component) == ICAL_VEVENT_COMPONENT)
            buf_printf(&diary->series, "No date that can be read: %s\n", event->words);
    } else if (replaced == NULL && (first(event->component, ICAL_RRULE_PROPERTY) ||
                                    first(event->component, ICAL_RDATE_PROPERTY))) {
        add_series(diary, event);
    } else {
        struct entry entry = entry_at(event, zone_instant(event->zone, event->start));
        g_array_append_val(diary->entries, entry);
    }
}

/* Replacements go first, so that a series knows which of its dates to leave out. */
static void add_calendar(struct diary *diary, icalcomponent *calendar, bool replacements)
{
    icalcompiter each = icalcomponent_begin_component(calendar, ICAL_ANY_COMPONENT);
    for (; diary->entries->len <= ENTRIES_MAX; icalcompiter_next(&each)) {
        icalcomponent *part = icalcompiter_deref(&each);
        if (part == NULL)
            break;
        icalcomponent_kind kind = icalcomponent_isa(part);
        bool is_event = kind == ICAL_VEVENT_COMPONENT || kind == ICAL_VTODO_COMPONENT ||
                        kind == ICAL_VJOURNAL_COMPONENT;
        bool replaces = first(part, ICAL_RECURRENCEID_PROPERTY) != NULL;
        if (kind == ICAL_VCALENDAR_COMPONENT && icalcomponent_isa(calendar) != kind)
            add_calendar(diary, part, replacements);
        else if (is_event && replaces == replacements)
            add_event(diary, &(struct event){ .calendar = calendar, .component = part });
    }
}

static int by_start(const void *a, const void *b)
{
    const struct entry *one = a;
    const struct entry *other = b;
    if (one->start != other->start)
        return one->start < other->start ? -1 : 1;
    return strcmp(one->words, other->words);
}

static void write_entries(const struct diary *diary, bool past, struct buf *out)
{
    const char *heading = past ? "\n# Past, latest first\n\n" : "\n# From today\n\n";
    unsigned count = diary->entries->len;
    for (unsigned i = 0; i < count && out->len <= READING_TEXT_MAX; i++) {
        unsigned place = past ? count - 1 - i : i;
        const struct entry *entry = &g_array_index(diary->entries, struct entry, place);
        bool is_over = entry->start < diary->today && entry->end <= diary->today;
        if (is_over == past) {
            buf_puts(out, heading);
            put_entry(out, entry);
            heading = "";
        }
    }
}

static void write_period(const struct diary *diary, struct buf *out)
{
    g_array_sort(diary->entries, by_start);
    for (unsigned i = 0; i < diary->entries->len && out->len <= READING_TEXT_MAX; i++) {
        const struct entry *entry = &g_array_index(diary->entries, struct entry, i);
        bool reaches_in = entry->start >= diary->from || last_moment(entry) > diary->from;
        if (reaches_in && entry->start <= diary->until)
            put_entry(out, entry);
    }
    buf_puts(out, buf_text(&diary->series));
}

static void write_diary(struct diary *diary, struct buf *out)
{
    const char *zone = getenv("TZ");
    buf_puts(out, READING_CALENDAR);
    put_day(out, diary->today);
    if (zone != NULL && zone[0] == ':')
        zone++;
    if (zone == NULL || zone[0] == '\0')
        buf_printf(out, ". Times are in the zone %s.\n", tzname[0]);
    else if (zone_of_household_is_known(zone))
        buf_printf(out, ". Times are in the zone %s.\n", zone);
    else
        buf_printf(out, ". Times are in UTC, since this computer's zone %s is unknown.\n", zone);
    if (diary->one_period) {
        write_period(diary, out);
        return;
    }
    if (diary->series.len > 0) {
        buf_puts(out, "Repeating events are listed from ");
        put_day(out, diary->from);
        buf_puts(out, " to ");
        put_day(out, diary->until);
        buf_puts(out, "; their rules are at the end.\n");
    }
    g_array_sort(diary->entries, by_start);
    write_entries(diary, false, out);
    write_entries(diary, true, out);
    if (diary->series.len > 0)
        buf_printf(out, "\n# Repeating or undated\n\n%s", buf_text(&diary->series));
}

static time_t midnight_in(int days)
{
    struct tm day = { 0 };
    localtime_r(&(time_t){ time(NULL) }, &day);
    return mktime(&(struct tm){ .tm_year = day.tm_year,
                                .tm_mon = day.tm_mon,
                                .tm_mday = day.tm_mday + days,
                                .tm_isdst = -1 });
}

bool read_calendar(const struct source *source, struct result *result)
{
    icalerror_set_errors_are_fatal(0);
    icalcomponent *root = icalparser_parse_string(source->bytes.ptr);
    if (root == NULL)
        return give_up(result, DAMAGED, "the calendar is cut off");
    result->shape = PB__READING__SHAPE__CALENDAR;
    struct diary diary = {
        .entries = g_array_new(false, false, sizeof(struct entry)),
        .skipped = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .today = midnight_in(0),
        .from = midnight_in(-DAYS_BACK),
        .until = midnight_in(DAYS_AHEAD + 1) - 1,
    };
    if (source->hints.period != NULL) {
        char *comma;
        diary.one_period = true;
        diary.from = strtoll(source->hints.period, &comma, 10);
        diary.until = diary.from;
        if (*comma == ',')
            diary.until = strtoll(comma + 1, NULL, 10) - 1;
    }
    add_calendar(&diary, root, true);
    add_calendar(&diary, root, false);
    bool ok = true;
    if (diary.entries->len > ENTRIES_MAX)
        ok = give_up(result, TOO_LARGE, "the limit is 300,000 dates");
    else
        write_diary(&diary, &result->text);
    g_array_unref(diary.entries);
    g_hash_table_destroy(diary.skipped);
    buf_free(&diary.series);
    arena_free(&diary.arena);
    icalcomponent_free(root);
    return ok;
}
