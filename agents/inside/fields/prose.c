/* An event from an ordinary answer, since a small model can write no file. Dates and times are
 * found as the check of figures finds them, in many languages. */
#include <string.h>
#include <time.h>

#include "agents/inside/check/figures.h"
#include "agents/inside/fields/fields.h"

enum { MINUTES_PER_HOUR = 60, EARLIEST_USUAL_HOUR = 7, NO_TIME = -1, LEAP_YEARS_APART = 4 };

/* A day is a number such as 20270114, and a time is in minutes since midnight. */
struct moment {
    int day;
    int time;
    int later_time; /* if "9:00" could also be in the evening */
};

struct search {
    struct scan scan;
    struct moment start, end;
    size_t after_day; /* the token after the first date, or after its time */
    Pb__FoundFields *found;
    struct arena *arena;
};

/* The rest of the first line that starts with one of those words and a colon. */
static const char *labelled(const struct tokens *tokens, const char *labels, struct arena *arena)
{
    for (size_t at = 0; at < tokens->count; at++) {
        size_t first = at;
        if (token_is(tokens, at - 1, "event"))
            first--; /* "Event title:" */
        if (token_is_mark(tokens, first - 1, "-") || token_at(tokens, first - 1)->mark == 0x2022)
            first--; /* a bullet */
        bool starts_line = first == 0 || token_at(tokens, first)->gap == GAP_LINE;
        if (!starts_line || !token_is(tokens, at, labels) || !token_is_mark(tokens, at + 1, ":"))
            continue;
        const char *value = tokens->text.ptr + token_at(tokens, at + 1)->end;
        return arena_text(arena, slice_trim((struct slice){ value, strcspn(value, "\n") }));
    }
    return "";
}

/* "at the Natural History Museum": two words or more, since "at Easter" is no place. */
static const char *named_place(const struct tokens *tokens, struct arena *arena)
{
    for (size_t at = 0; at < tokens->count; at++) {
        if (!token_is(tokens, at, "at") &&
            !(token_is(tokens, at, "to") && token_is(tokens, at + 1, "the")))
            continue;
        size_t first = at + 1;
        if (token_is(tokens, first, "the"))
            first++;
        size_t end = first;
        while (token_at(tokens, end)->capital && token_at(tokens, end)->gap == GAP_SPACE)
            end++;
        if (end < first + 2 || token_joins(tokens, end, "'-"))
            continue;
        uint32_t from = token_at(tokens, first)->start;
        return arena_text(arena, (struct slice){ tokens->text.ptr + from,
                                                 token_at(tokens, end - 1)->end - from });
    }
    return "";
}

static bool exists(int day)
{
    struct tm parts = { .tm_year = day / 10000 - 1900,
                        .tm_mon = day / 100 % 100 - 1,
                        .tm_mday = day % 100 };
    timegm(&parts);
    return parts.tm_mday == day % 100;
}

/* The first such day that is not before `from`. */
static int next_such_day(int month_and_day, int from)
{
    int day = from / 10000 * 10000 + month_and_day;
    for (int years = 0; years <= LEAP_YEARS_APART && (day < from || !exists(day)); years++)
        day += 10000;
    return day;
}

static int today(void)
{
    struct tm parts;
    localtime_r(&(time_t){ time(NULL) }, &parts);
    return (parts.tm_year + 1900) * 10000 + (parts.tm_mon + 1) * 100 + parts.tm_mday;
}

/* 0 if the figure is no day. */
static int day_in(struct search *search, const struct figure *figure)
{
    int day = 0;
    for (size_t i = 0; i < figure->meaning_count; i++) {
        int value = (int)figure->meanings[i].value;
        if (figure->meanings[i].sense == SENSE_DAY_AND_MONTH && search->start.day != 0)
            value = next_such_day(value, search->start.day);
        else if (figure->meanings[i].sense == SENSE_DAY_AND_MONTH)
            value = next_such_day(value, today());
        else if (figure->meanings[i].sense != SENSE_DATE)
            continue;
        if (day == 0)
            day = value;
        else if (value != day)
            fields_remark(search->found, "A date could be read two ways. Check its month.",
                          search->arena);
    }
    return day;
}

static void take_day(struct search *search, const struct figure *figure, int day)
{
    if (search->start.day == 0) {
        search->start.day = day;
        search->after_day = figure->end;
        return;
    }
    if (day == search->start.day)
        return;
    bool ends_range = false; /* "Friday 15 to Monday 18 June" */
    for (size_t at = search->after_day; at < figure->first && at <= search->after_day + 1; at++)
        if (scan_is_range(&search->scan, at) && figure->first <= at + 3)
            ends_range = true;
    if (ends_range && day > search->start.day && search->end.day == 0)
        search->end.day = day;
    else
        fields_remark(search->found, "The text has several dates, and the first was taken.",
                      search->arena);
}

static void take_time(struct search *search, const struct figure *figure)
{
    struct moment *moment = &search->start;
    int time = (int)figure->meanings[0].value;
    if (moment->time == time)
        return;
    if (moment->time != NO_TIME)
        moment = &search->end;
    if (moment->time != NO_TIME && moment->time != time)
        fields_remark(search->found, "The text has several times, and the first two were taken.",
                      search->arena);
    if (moment->time != NO_TIME)
        return;
    moment->time = time;
    moment->later_time = (int)figure->meanings[figure->meaning_count - 1].value;
    if (figure->first <= search->after_day + 2 && search->end.day == 0)
        search->after_day = figure->end;
}

/* "3:15" is in the afternoon, and so is the 7 of "7 to 9 pm". */
static void choose_halves_of_day(struct moment *start, struct moment *end)
{
    if (start->time == NO_TIME)
        return;
    bool is_too_early = start->time < EARLIEST_USUAL_HOUR * MINUTES_PER_HOUR;
    bool end_is_sure = end->time != NO_TIME && end->time == end->later_time;
    if (end_is_sure && start->later_time < end->time)
        start->time = start->later_time;
    else if (is_too_early && !end_is_sure)
        start->time = start->later_time;
    if (end->time != NO_TIME && end->time <= start->time)
        end->time = end->later_time;
}

static const char *field_of(struct moment moment, struct arena *arena)
{
    const char *day = arena_printf(arena, "%04d-%02d-%02d", moment.day / 10000,
                                   moment.day / 100 % 100, moment.day % 100);
    if (moment.time == NO_TIME)
        return day;
    return arena_printf(arena, "%s %02d:%02d", day, moment.time / MINUTES_PER_HOUR,
                        moment.time % MINUTES_PER_HOUR);
}

static void set_times(struct search *search, Pb__CalendarEntry *event)
{
    struct moment start = search->start;
    struct moment end = search->end;
    if (start.day == 0)
        return;
    choose_halves_of_day(&start, &end);
    if (end.day != 0 && end.time == NO_TIME)
        start.time = NO_TIME; /* several whole days */
    if (end.day == 0)
        end.day = start.day;
    event->start = field_of(start, search->arena);
    const char *last = field_of(end, search->arena);
    if (strcmp(last, event->start) > 0)
        event->end = last;
}

void fields_of_prose(const char *text, Pb__FoundFields *found, struct arena *arena)
{
    struct tokens tokens = tokens_of(slice_of(text));
    struct search search = { .scan = scan_of(&tokens, true),
                             .start.time = NO_TIME,
                             .end.time = NO_TIME,
                             .found = found,
                             .arena = arena };
    struct figure figure;
    while (scan_next(&search.scan, &figure)) {
        int day = day_in(&search, &figure);
        if (day != 0)
            take_day(&search, &figure, day);
        else if (figure.meaning_count > 0 && figure.meanings[0].sense == SENSE_TIME)
            take_time(&search, &figure);
    }
    Pb__CalendarEntry *event = codec_new(&pb__calendar_entry__descriptor, arena);
    set_times(&search, event);
    event->title =
        labelled(&tokens, "title event what summary titel termin titre titulo событие", arena);
    event->place = labelled(&tokens, "place location where venue ort lieu lugar место", arena);
    if (event->place[0] == '\0')
        event->place = named_place(&tokens, arena);
    event->description = text;
    ARENA_PUSH(arena, found->document->events, found->document->n_events, event);
    tokens_free(&tokens);
}
