/* The coming week's events. The index holds each calendar as the reader wrote it out, with a line
 * for each date of a repeating event, in the zone that its first line names:
 *
 *   Calendar as of 2026-09-14 Mon. Times are in the zone Europe/Berlin.
 *   2026-09-15 Tue 15:45 to 16:45: Dentist; place: High Street
 *   2026-09-18 Fri to 2026-09-20 Sun, all day: Camp */
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/compute/days.h"
#include "agents/inside/index/document_row.h"
#include "agents/inside/reader/reading.h"
#include "agents/inside/today/today.h"
#include "base/utf8.h"

enum { DAYS_SHOWN = 7, FOUND_MAX = 20000, LISTED_MAX = 100, GAPS_MAX = 5 };
enum { FIELD_BYTES = 200, LINE_BYTES = 4000 };
enum { DAYS_WRITTEN_OUT = 731 }; /* of a repeating event, from the day when it was read */

struct diary {
    struct arena *arena;
    const char *own_zone;
    int64_t now;
    int today;
    int64_t until; /* the end of the last day that is shown */
    Pb__DayEvent **events;
    size_t count;
    struct string_list gaps;
};

/* A day, and a time in it unless `minutes` is -1. */
struct moment {
    int day, minutes;
};

/* One calendar, while its lines are read. */
struct calendar {
    const char *path, *zone;
    int read_on;
};

static bool take(struct slice *rest, const char *words)
{
    if (!slice_starts(*rest, words))
        return false;
    *rest = slice_skip(*rest, strlen(words));
    return true;
}

/* `form` is for strptime(), and what it matches has exactly `len` bytes. */
static bool take_form(struct slice *rest, const char *form, size_t len, struct tm *parts)
{
    char text[16] = "";
    if (rest->len < len)
        return false;
    memcpy(text, rest->ptr, len);
    if (strptime(text, form, parts) != text + len)
        return false;
    *rest = slice_skip(*rest, len);
    return true;
}

static bool take_day(struct slice *rest, int *day)
{
    struct tm parts = { 0 };
    if (!take_form(rest, "%Y-%m-%d %a", strlen("2026-09-15 Tue"), &parts))
        return false;
    *day = day_of(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday);
    return *day != NO_DAY;
}

static void take_time(struct slice *rest, int *minutes)
{
    struct tm parts = { 0 };
    struct slice after = *rest;
    take(&after, " ");
    if (!take_form(&after, "%H:%M", strlen("15:45"), &parts))
        return;
    *minutes = parts.tm_hour * 60 + parts.tm_min;
    *rest = after;
}

static void use_zone(const char *zone)
{
    setenv("TZ", zone, 1);
    tzset();
}

/* The person may be in another zone than the indexer was. A whole day is the same in both. */
static int64_t instant_of(const struct diary *diary, const char *zone, struct moment moment)
{
    if (moment.minutes < 0)
        return day_start(moment.day);
    struct date date = date_of(moment.day);
    struct tm parts = { .tm_year = date.year - 1900,
                        .tm_mon = date.month - 1,
                        .tm_mday = date.day,
                        .tm_min = moment.minutes,
                        .tm_isdst = -1 };
    use_zone(zone);
    int64_t instant = mktime(&parts);
    use_zone(diary->own_zone);
    return instant;
}

static struct slice up_to(struct slice text, const char *mark)
{
    const char *found = memmem(text.ptr, text.len, mark, strlen(mark));
    if (found != NULL)
        text.len = (size_t)(found - text.ptr);
    return text;
}

static void describe(Pb__DayEvent *event, struct slice words, struct arena *arena)
{
    words = up_to(words, "; notes: ");
    struct slice title = up_to(words, "; place: ");
    struct slice place = slice_skip(words, title.len + strlen("; place: "));
    event->cancelled = slice_ends(title, READING_CANCELLED);
    event->title = utf8_repaired(arena, utf8_prefix(title, FIELD_BYTES));
    event->place = utf8_repaired(arena, utf8_prefix(place, FIELD_BYTES));
}

static void add_gap(struct diary *diary, const char *path, const char *trouble)
{
    const char *name = utf8_repaired(diary->arena, slice_of(basename(path)));
    const char *gap = arena_printf(diary->arena, "The calendar %s %s.", name, trouble);
    for (size_t i = 0; i < diary->gaps.count; i++)
        if (strcmp(diary->gaps.items[i], gap) == 0)
            return;
    if (diary->gaps.count < GAPS_MAX)
        ARENA_PUSH(diary->arena, diary->gaps.items, diary->gaps.count, gap);
}

static void read_event(struct diary *diary, const struct calendar *calendar, struct slice line)
{
    struct slice rest = line;
    struct moment start = { .minutes = -1 };
    if (!take_day(&rest, &start.day) || start.day > diary->today + DAYS_SHOWN + 1)
        return;
    take_time(&rest, &start.minutes);
    struct moment end = start;
    if (take(&rest, " to ")) {
        take_day(&rest, &end.day);
        take_time(&rest, &end.minutes);
    }
    bool all_day = take(&rest, ", all day");
    if (all_day)
        end.day++;
    if (!take(&rest, ": ") || end.day < diary->today - 2)
        return;

    Pb__DayEvent found = PB__DAY_EVENT__INIT;
    found.all_day = all_day;
    found.start = instant_of(diary, calendar->zone, start);
    found.end = instant_of(diary, calendar->zone, end);
    if (found.end <= diary->now || found.start >= diary->until)
        return;
    if (diary->count == FOUND_MAX) {
        add_gap(diary, calendar->path, "has too many events to look at");
        return;
    }
    struct arena *arena = diary->arena;
    describe(&found, rest, arena);
    found.source = codec_new(&pb__source__descriptor, arena);
    found.source->path = calendar->path;
    found.source->title = found.title;
    found.source->text = utf8_repaired(arena, utf8_prefix(line, LINE_BYTES));
    ARENA_PUSH(arena, diary->events, diary->count, arena_copy(arena, &found, sizeof found));
}

static void read_calendar(struct diary *diary, const char *path, struct slice text)
{
    struct calendar calendar = { .path = path };
    struct slice line = slice_of("");
    slice_split(&text, '\n', &line);
    if (!take(&line, READING_CALENDAR) || !take_day(&line, &calendar.read_on) ||
        !take(&line, ". Times are in the zone ") || !slice_ends(line, ".")) {
        add_gap(diary, path, "could not be read");
        return;
    }
    calendar.zone = arena_text(diary->arena, (struct slice){ line.ptr, line.len - 1 });
    bool is_stale = calendar.read_on + DAYS_WRITTEN_OUT < diary->today + DAYS_SHOWN;
    while (slice_split(&text, '\n', &line)) {
        if (slice_starts(line, "No date that can be read: ") &&
            !slice_starts(line, "No date that can be read: To do: "))
            add_gap(diary, path, "has an event whose date cannot be read");
        else if (!slice_starts(line, "First on "))
            read_event(diary, &calendar, line);
        else if (is_stale || slice_ends(line, "(not all of its dates are listed)"))
            add_gap(diary, path, "has a repeating event whose dates may be missing");
    }
}

static void read_calendars(struct database *index, void *context)
{
    struct diary *diary = context;
    diary->events = NULL; /* this may be a second try */
    diary->count = 0;
    diary->gaps = (struct string_list){ 0 };
    struct buf text = { 0 };
    sqlite3_stmt *calendars = database_query(index, "SELECT id, path FROM usable WHERE shape = ?",
                                             "i", (int64_t)PB__READING__SHAPE__CALENDAR);
    while (database_step(index, calendars)) {
        int64_t first = sqlite3_column_int64(calendars, 0) * PASSAGES_PER_DOCUMENT;
        sqlite3_stmt *passages =
            database_query(index, "SELECT text FROM passages WHERE id BETWEEN ? AND ? ORDER BY id",
                           "ii", first, first + PASSAGES_PER_DOCUMENT - 1);
        buf_truncate(&text, 0);
        while (database_step(index, passages))
            buf_append(&text, database_bytes(passages, 0));
        read_calendar(diary, database_text(calendars, 1, diary->arena), buf_slice(&text));
    }
    buf_free(&text);
    sqlite3_stmt *unread = database_query(
        index, "SELECT path FROM files WHERE problem != '' AND NOT away AND path LIKE '%.ics'", "");
    while (database_step(index, unread))
        add_gap(diary, database_text(unread, 0, diary->arena), "could not be read");
}

static int by_start(const void *a, const void *b)
{
    const Pb__DayEvent *one = *(Pb__DayEvent *const *)a;
    const Pb__DayEvent *other = *(Pb__DayEvent *const *)b;
    if (one->start < other->start)
        return -1;
    if (one->start > other->start)
        return 1;
    return strcmp(one->title, other->title);
}

bool today_add_events(Pb__TodayPage *page, int64_t now, struct arena *arena)
{
    struct diary diary = { .arena = arena, .own_zone = "UTC", .now = now, .today = day_at(now) };
    const char *zone = getenv("TZ");
    if (zone != NULL)
        diary.own_zone = arena_strdup(arena, zone);
    diary.until = day_start(diary.today + DAYS_SHOWN);
    if (!database_read(read_calendars, &diary))
        return false;
    if (diary.count > 0)
        qsort((void *)diary.events, diary.count, sizeof(Pb__DayEvent *), by_start);
    for (size_t i = 0; i < diary.count; i++) {
        /* An event that is in two people's calendars is one event. */
        if (i > 0 &&
            by_start((const void *)&diary.events[i - 1], (const void *)&diary.events[i]) == 0)
            continue;
        if (page->n_events == LISTED_MAX)
            page->more_events++;
        else
            ARENA_PUSH(arena, page->events, page->n_events, diary.events[i]);
    }
    for (size_t i = 0; i < diary.gaps.count; i++)
        ARENA_PUSH(arena, page->gaps, page->n_gaps, diary.gaps.items[i]);
    return true;
}
