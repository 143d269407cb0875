#include "agents/inside/compute/events.h"

#include <ctype.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/compute/dates.h"
#include "agents/inside/compute/result.h"
#include "agents/inside/reader/reading.h"
#include "base/utf8.h"

enum { SEARCH_DAYS = 3 * 366, EVENTS_IN_SENTENCE = 6, EVENT_BYTES = 120, TROUBLES_SHOWN = 3 };

/* Words that a person adds and a calendar leaves out. */
static const char any_event[] =
    "lesson*|class|classes|session*|meeting*|check*|up|day|due|practice|"
    "stunde|cours|seance|clase";

struct event {
    struct item item;
    const char *line; /* as the reader gives it: "2026-09-15 Tue 15:45 to 16:45: Dentist" */
    const char *path;
    bool cancelled;
};

struct diary {
    struct items events;
    struct buf troubles;
    size_t trouble_count;
};

static const struct event *event_at(struct items events, size_t at)
{
    return (const struct event *)events.items[at]; /* an item is the first member of its event */
}

static void add_trouble(struct diary *diary, const char *path, struct slice words)
{
    words = utf8_prefix(words, (size_t)2 * EVENT_BYTES);
    diary->trouble_count++;
    if (diary->trouble_count <= TROUBLES_SHOWN)
        buf_printf(&diary->troubles, "%s was not read in full. %.*s\n", basename(path),
                   (int)words.len, words.ptr);
}

static void add_event(struct diary *diary, const char *path, struct slice line, struct arena *arena)
{
    struct event *event = arena_alloc(arena, sizeof *event);
    event->line = arena_text(arena, line);
    event->path = path;
    const char *title = strstr(event->line, ": ");
    title = title != NULL ? title + 2 : event->line;
    event->item.name = (struct slice){ title, strcspn(title, ";") };
    event->item.words = folded_text(slice_of(title), arena);
    const char *mark = strstr(title, READING_CANCELLED);
    const char *after = mark != NULL ? mark + strlen(READING_CANCELLED) : NULL;
    event->cancelled = after != NULL && (*after == '\0' || *after == ';');
    ARENA_PUSH(arena, diary->events.items, diary->events.count, &event->item);
}

static void read_calendar(struct diary *diary, const char *path, struct period period,
                          struct arena *arena)
{
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0) {
        add_trouble(diary, path, slice_of("It could not be opened."));
        return;
    }
    struct reading_hints hints = { .name = path, .no_ocr = true };
    hints.period = arena_printf(arena, "%lld,%lld", (long long)day_start(period.first),
                                (long long)day_start(period.last + 1));
    const Pb__Reading *reading = reading_of_file(fd, hints, arena);
    close(fd);
    if (reading->problem != PB__READING__PROBLEM__NO_PROBLEM) {
        add_trouble(diary, path, slice_of(reading_explain(reading, arena)));
        return;
    }
    if (reading->shape != PB__READING__SHAPE__CALENDAR) {
        add_trouble(diary, path, slice_of("It is no longer a calendar."));
        return;
    }
    struct slice rest = slice_of(reading->text);
    struct slice line;
    slice_split(&rest, '\n', &line); /* the day when it was read */
    while (slice_split(&rest, '\n', &line)) {
        if (line.len > 0 && isdigit((unsigned char)line.ptr[0]))
            add_event(diary, path, line, arena);
        else if (line.len > 0)
            add_trouble(diary, path, line);
    }
}

static int by_line(const void *a, const void *b)
{
    const struct event *one = *(struct event *const *)a;
    const struct event *other = *(struct event *const *)b;
    /* Whole days come first in their day: "Tue, all day" before "Tue 09:00". */
    int order = strncmp(one->line, other->line, strlen("2026-09-15"));
    if (order != 0)
        return order;
    bool one_timed = one->line[strcspn(one->line, ":,")] == ':';
    bool other_timed = other->line[strcspn(other->line, ":,")] == ':';
    if (one_timed != other_timed)
        return one_timed ? 1 : -1;
    return strcmp(one->line, other->line);
}

/* An event that is in two people's calendars is one event. */
static void sort_and_merge(struct items *events)
{
    if (events->count == 0)
        return;
    qsort((void *)events->items, events->count, sizeof(struct item *), by_line);
    size_t kept = 1;
    for (size_t i = 1; i < events->count; i++)
        if (strcmp(event_at(*events, i)->line, event_at(*events, kept - 1)->line) != 0)
            events->items[kept++] = events->items[i];
    events->count = kept;
}

/* "Dentist, on Tuesday 15 September 2026 at 15:45 to 16:45" */
static const char *event_text(const struct event *event, struct arena *arena)
{
    struct slice title = utf8_prefix(event->item.name, EVENT_BYTES);
    struct slice when = { event->line, (size_t)(event->item.name.ptr - event->line) };
    struct written_date date;
    size_t day_bytes = strlen("2026-09-15 Tue");
    if (when.len < day_bytes + 2 || !date_parse((struct slice){ when.ptr, day_bytes }, &date))
        return event->line;
    when = (struct slice){ when.ptr + day_bytes, when.len - day_bytes - 2 };
    bool timed = when.len > 1 && isdigit((unsigned char)when.ptr[1]);
    return arena_printf(arena, "%.*s, on %s%s%.*s", (int)title.len, title.ptr,
                        day_long_text(date.days[DAY_FIRST], arena), timed ? " at" : "",
                        (int)when.len, when.ptr);
}

static void put_events(struct buf *out, struct items events, struct arena *arena)
{
    for (size_t i = 0; i < events.count && i < EVENTS_IN_SENTENCE; i++)
        buf_printf(out, "%s%s", i > 0 ? "; " : "", event_text(event_at(events, i), arena));
    if (events.count > EVENTS_IN_SENTENCE)
        buf_printf(out, "; and %zu more", events.count - EVENTS_IN_SENTENCE);
    buf_putc(out, '.');
}

/* An end that is open is as far as a calendar is searched. */
static struct period period_to_read(const struct query *query, size_t at, int today)
{
    struct period period = query->periods.count > 0 ? query->periods.items[at] : ALL_TIME;
    if (query->operation == SOONEST && period.first < today)
        period.first = today;
    if (query->operation == LATEST && period.last > today)
        period.last = today;
    if (period.first <= EARLIEST_DAY)
        period.first = (period.last < today ? period.last : today) - SEARCH_DAYS;
    if (period.last >= LATEST_DAY)
        period.last = (period.first > today ? period.first : today) + SEARCH_DAYS;
    return period;
}

static bool fits_well(const struct query *query, struct items events)
{
    size_t at = 0;
    while (at < events.count && !events.items[at]->chosen)
        at++;
    for (size_t i = 0; i < query->term_count && at < events.count; i++) {
        const struct term *term = &query->terms[i];
        if (!term->excluded && !term_near(term, events.items[at]->words) &&
            !word_is(term->word, any_event))
            return false;
    }
    return at < events.count;
}

/* Whether the terms narrow the events. If they do not, all events are chosen. */
static bool choose_events(const struct query *query, struct items events, struct arena *arena)
{
    struct buf ignored = { 0 };
    enum certainty certainty = subject_choose(query, events, &ignored, arena);
    bool narrowed = certainty == FOUND || certainty == PERHAPS;
    /* "Maya's next swimming lesson" must not be answered with Maya's piano lesson. */
    if (narrowed && query->operation != LIST)
        narrowed = fits_well(query, events);
    buf_free(&ignored);
    for (size_t i = 0; i < events.count && !narrowed; i++)
        events.items[i]->chosen = true;
    return narrowed;
}

static void answer_period(const struct asking *asking, const struct query *query,
                          struct period period, struct documents calendars, const char *missing,
                          struct computed *computed)
{
    struct arena *arena = asking->arena;
    struct diary diary = { 0 };
    for (size_t i = 0; i < calendars.count; i++)
        read_calendar(&diary, calendars.items[i]->path, period, arena);
    const char *troubles = arena_take(arena, &diary.troubles);
    sort_and_merge(&diary.events);
    bool narrowed = choose_events(query, diary.events, arena);
    if (query->tentative && !narrowed)
        return;
    struct items held = { 0 };
    struct report report = { 0 };
    size_t cancelled = 0;
    for (size_t i = 0; i < diary.events.count; i++) {
        size_t at = query->operation == LATEST ? diary.events.count - 1 - i : i;
        const struct event *event = event_at(diary.events, at);
        if (!event->item.chosen)
            continue;
        report_line(&report, event->line);
        if (event->cancelled)
            cancelled++;
        else
            ARENA_PUSH(arena, held.items, held.count, diary.events.items[at]);
    }
    const char *subject = subject_text(query, false, arena);
    const char *about = narrowed ? arena_printf(arena, " for \"%s\"", subject) : "";
    const char *when = period_text(period, arena);
    bool complete = troubles[0] == '\0' && missing[0] == '\0';
    if (held.count == 0 && complete) {
        buf_printf(&report.sentence, "Nothing is on the calendar%s %s.", about, when);
    } else if (held.count == 0) {
        buf_printf(&report.sentence,
                   "It is not known what is on %s, because not every calendar could be read.",
                   when);
    } else if (query->operation == SOONEST || query->operation == LATEST) {
        buf_printf(&report.sentence, "The %s event%s: %s.",
                   query->operation == SOONEST ? "next" : "latest", about,
                   event_text(event_at(held, 0), arena));
    } else {
        buf_printf(&report.sentence,
                   "The calendar has %s%s %s: ", counted(held.count, "event", arena), about, when);
        put_events(&report.sentence, held, arena);
    }
    if (!narrowed && subject[0] != '\0' && held.count > 0)
        buf_printf(&report.caveats, "None of them has the words \"%s\".\n", subject);
    if (cancelled > 0)
        buf_printf(&report.caveats, "Not counted: %s.\n",
                   counted(cancelled, "cancelled event", arena));
    if (narrowed && query->operation == LIST && report.line_count < diary.events.count)
        buf_printf(&report.caveats, "That period also has %s.\n",
                   counted(diary.events.count - report.line_count, "other event", arena));
    buf_printf(&report.caveats, "%s%s", troubles, missing);
    const char *path = held.count > 0 ? event_at(held, 0)->path : calendars.items[0]->path;
    report_finish(&report, path, "Events in the calendars", computed, arena);
}

struct computed events_answer(const struct asking *asking, struct query query,
                              struct documents calendars, const char *missing)
{
    struct computed computed = { 0 };
    if (calendars.count == 0 || query.periods.unclear)
        return computed;
    for (size_t i = 0; i == 0 || i < query.periods.count; i++)
        answer_period(asking, &query, period_to_read(&query, i, asking->today), calendars, missing,
                      &computed);
    return computed;
}
