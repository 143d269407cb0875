#include "agents/inside/fields/when.h"

#include <string.h>
#include <time.h>

#include "agents/inside/check/figures.h"

enum { MINUTES_PER_HOUR = 60, NOON = 12 * MINUTES_PER_HOUR, EARLIEST_USUAL = 7 * MINUTES_PER_HOUR };
enum { NO_TIME = -1, LEAP_YEARS_APART = 4, NEAR_TOKENS = 3 };

/* A day is a number such as 20270114, and a time is in minutes since midnight. */
struct moment {
    int day;
    int time;
    int later_time; /* if "9:00" could also be in the evening */
};

struct search {
    struct scan scan;
    struct moment start, end;
    bool skips_asides;  /* see is_aside() */
    bool reads_ending;  /* the text in hand tells only of the end */
    bool end_is_joined; /* to the start, as in "10 pm to 4 am" */
    size_t after_start; /* the token after the start's date or time */
    size_t after_stray; /* the token after a date that was passed over, or 0 */
    Pb__FoundFields *found;
    struct arena *arena;
};

static void doubt(struct search *search, const char *remark)
{
    search->found->unclear = true;
    fields_remark(search->found, remark, search->arena);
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
            doubt(search, "A date could be read two ways. Check its month.");
    }
    return day;
}

static int day_after(int day)
{
    if (exists(day + 1))
        return day + 1;
    if (day / 100 % 100 == 12)
        return (day / 10000 + 1) * 10000 + 101;
    return (day / 100 + 1) * 100 + 1;
}

/* In "the mail of 4 January says", that day is not the event's. */
static bool is_aside(const struct tokens *tokens, size_t first)
{
    size_t before = first - 1;
    if (token_is(tokens, before, "on of from am vom du del от"))
        before--;
    return token_is(tokens, before,
                    "sent dated received written mail email letter message newsletter brief "
                    "schreiben nachricht lettre courriel carta correo письмо письме письма");
}

/* The token that joins this figure to the start, as in "Friday 15 to Monday 18 June". Else 0. */
static size_t joint_before(const struct search *search, size_t first)
{
    for (size_t at = search->after_start; at < first && at <= search->after_start + 1; at++) {
        bool joins = scan_is_range(&search->scan, at) ||
                     token_is(search->scan.tokens, at, "till до по 至 到");
        if (joins && first <= at + NEAR_TOKENS)
            return at;
    }
    return 0;
}

static bool ends_range(const struct search *search, const struct figure *figure, int day)
{
    if (day < search->start.day || search->end.day != 0)
        return false;
    if (search->reads_ending)
        return true;
    size_t joint = joint_before(search, figure->first);
    if (joint == 0)
        return false;
    /* "3 and 17 May" is not a fortnight. */
    if (token_is(search->scan.tokens, joint, "and or und oder et y e en"))
        return day == day_after(search->start.day);
    return true;
}

static void take_day(struct search *search, const struct figure *figure, int day)
{
    if (search->skips_asides && is_aside(search->scan.tokens, figure->first)) {
        search->after_stray = figure->end;
    } else if (search->start.day == 0) {
        search->start.day = day;
        search->after_start = figure->end;
    } else if (day == search->start.day) {
        return;
    } else if (ends_range(search, figure, day)) {
        search->end.day = day;
    } else {
        search->after_stray = figure->end;
        doubt(search, "The text has several dates, and the first was taken.");
    }
}

static bool stands_near(const struct tokens *tokens, const struct figure *figure, const char *words)
{
    for (size_t step = 1; step <= NEAR_TOKENS; step++)
        if (token_is(tokens, figure->first - step, words) ||
            token_is(tokens, figure->end + step - 1, words))
            return true;
    return false;
}

/* Words may say which half of the day it is in: "7:30 in the evening", 下午3点. */
static struct moment time_of(const struct tokens *tokens, const struct figure *figure)
{
    struct moment moment = { .time = (int)figure->meanings[0].value,
                             .later_time = (int)figure->meanings[figure->meaning_count - 1].value };
    bool is_late = stands_near(tokens, figure,
                               "afternoon evening tonight abends nachmittags soir tarde вечера 下 "
                               "晚 後");
    bool is_early = stands_near(tokens, figure, "morning morgens fruh matin утра 上 早 前");
    if (is_late)
        moment.time = moment.later_time;
    else if (is_early)
        moment.later_time = moment.time;
    return moment;
}

static void take_time(struct search *search, const struct figure *figure)
{
    if (search->after_stray != 0 && figure->first <= search->after_stray + 2)
        return; /* it belongs to that other date */
    struct moment said = time_of(search->scan.tokens, figure);
    struct moment *moment = &search->end;
    if (search->start.time == NO_TIME && !search->reads_ending)
        moment = &search->start;
    else if (search->end.day == 0 && said.time == search->start.time)
        return;
    if (moment->time != NO_TIME) {
        if (moment->time != said.time)
            doubt(search, "The text has several times, and the first two were taken.");
        return;
    }
    moment->time = said.time;
    moment->later_time = said.later_time;
    if (moment == &search->end)
        search->end_is_joined = search->reads_ending || joint_before(search, figure->first) != 0;
    else if (search->end.day == 0)
        search->after_start = figure->end;
}

/* Times that are no figures to the check: "noon", and 3点 with 半 or its minutes. */
static bool read_worded_time(const struct tokens *tokens, size_t at, struct figure *figure)
{
    *figure = (struct figure){ .first = at, .end = at + 1 };
    if (token_is(tokens, at, "noon midday")) {
        figure_add(figure, SENSE_TIME, NOON);
        return true;
    }
    int hour = token_value(tokens, at, 2);
    if (hour < 0 || hour > 23 || !token_is(tokens, at + 1, "点 點"))
        return false;
    int minute = token_value(tokens, at + 2, 2);
    if (token_is(tokens, at + 2, "半"))
        minute = MINUTES_PER_HOUR / 2;
    else if (minute < 0 || minute >= MINUTES_PER_HOUR)
        minute = 0;
    figure->end = at + 2;
    figure_add_loose_time(figure, hour, minute);
    return true;
}

/* Those that start from token `*at` up to `end`. */
static void take_worded_times(struct search *search, size_t *at, size_t end)
{
    struct figure figure;
    for (; *at < end; (*at)++)
        if (read_worded_time(search->scan.tokens, *at, &figure))
            take_time(search, &figure);
}

static void remark_on_words(struct search *search, const struct tokens *tokens)
{
    for (size_t at = 0; at < tokens->count; at++) {
        if (!token_at(tokens, at)->lower &&
            token_is(tokens, at, "utc gmt bst cet cest est edt cst cdt mst mdt pst pdt jst aest"))
            fields_remark(search->found,
                          "It names a time zone, but the time is saved as it stands. Check it.",
                          search->arena);
        if (token_is(tokens, at, "every weekly monthly jeden wochentlich chaque"))
            fields_remark(search->found, REMARK_REPEATS, search->arena);
    }
}

static void read_text(struct search *search, const char *text)
{
    struct tokens tokens = tokens_of(slice_of(text));
    search->scan = scan_of(&tokens, true);
    search->after_stray = 0;
    size_t worded_until = 0;
    struct figure figure;
    while (scan_next(&search->scan, &figure)) {
        take_worded_times(search, &worded_until, figure.first);
        int day = day_in(search, &figure);
        if (day != 0)
            take_day(search, &figure, day);
        else if (figure.meaning_count > 0 && figure.meanings[0].sense == SENSE_TIME)
            take_time(search, &figure);
    }
    take_worded_times(search, &worded_until, tokens.count);
    remark_on_words(search, &tokens);
    search->scan.tokens = NULL;
    tokens_free(&tokens);
}

/* "3:15" is in the afternoon, and so is the 7 of "7 to 9 pm". */
static void choose_half_of_day(struct search *search)
{
    struct moment *start = &search->start;
    const struct moment *end = &search->end;
    if (start->time == NO_TIME || start->time == start->later_time)
        return;
    bool end_is_sure = end->time != NO_TIME && end->time == end->later_time;
    if (end_is_sure && start->later_time < end->time) {
        start->time = start->later_time;
    } else if (start->time < EARLIEST_USUAL && !end_is_sure) {
        start->time = start->later_time;
        fields_remark(search->found, "The time did not say am or pm, and was taken for pm.",
                      search->arena);
    }
}

/* For an end that names no day. */
static void place_end(struct search *search)
{
    struct moment *end = &search->end;
    end->day = search->start.day;
    if (end->time == NO_TIME || end->time > search->start.time)
        return;
    if (end->later_time > search->start.time)
        end->time = end->later_time;
    else if (search->end_is_joined)
        end->day = day_after(end->day);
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

static struct search search_in(const char *text, bool skips_asides, Pb__FoundFields *found,
                               struct arena *arena)
{
    struct search search = { .start.time = NO_TIME,
                             .end.time = NO_TIME,
                             .skips_asides = skips_asides,
                             .found = found,
                             .arena = arena };
    read_text(&search, text);
    return search;
}

bool when_has_day(const char *text, struct arena *arena)
{
    Pb__FoundFields unused = PB__FOUND_FIELDS__INIT;
    return search_in(text, true, &unused, arena).start.day != 0;
}

static bool has_only_small_words(const struct tokens *tokens, size_t first, size_t end)
{
    for (size_t at = first; at < end; at++) {
        bool is_small = token_is(tokens, at,
                                 "on at from to until the monday tuesday wednesday thursday friday "
                                 "saturday sunday am um von bis den uhr le de a");
        if (!is_small && token_at(tokens, at)->kind != TOKEN_MARK)
            return false;
    }
    return true;
}

static bool is_day_or_time(const struct figure *figure)
{
    for (size_t i = 0; i < figure->meaning_count; i++) {
        enum sense sense = figure->meanings[i].sense;
        if (sense == SENSE_DATE || sense == SENSE_DAY_AND_MONTH || sense == SENSE_TIME)
            return true;
    }
    return false;
}

bool when_is_all_of(const char *text)
{
    struct tokens tokens = tokens_of(slice_of(text));
    struct scan scan = scan_of(&tokens, true);
    struct figure figure;
    size_t done = 0;
    while (scan_next(&scan, &figure))
        if (is_day_or_time(&figure) && has_only_small_words(&tokens, done, figure.first))
            done = figure.end;
        else
            break;
    bool is_all = done > 0 && has_only_small_words(&tokens, done, tokens.count);
    tokens_free(&tokens);
    return is_all;
}

bool when_may_be_today(const char *text)
{
    struct tokens tokens = tokens_of(slice_of(text));
    struct scan scan = scan_of(&tokens, true);
    struct figure figure;
    bool may_be = false;
    while (scan_next(&scan, &figure)) {
        for (size_t i = 0; i < figure.meaning_count; i++) {
            int value = (int)figure.meanings[i].value;
            if (figure.meanings[i].sense == SENSE_DATE && value == today())
                may_be = true;
            if (figure.meanings[i].sense == SENSE_DAY_AND_MONTH && value == today() % 10000)
                may_be = true;
        }
    }
    tokens_free(&tokens);
    return may_be;
}

void when_find(const char *text, const char *ending, Pb__CalendarEntry *event,
               Pb__FoundFields *found, struct arena *arena)
{
    struct search search = search_in(text, when_has_day(text, arena), found, arena);
    if (search.start.day == 0)
        return;
    search.reads_ending = true;
    read_text(&search, ending);
    choose_half_of_day(&search);
    if (search.start.time == NO_TIME)
        search.end.time = NO_TIME;
    if (search.end.day == 0)
        place_end(&search);
    else if (search.end.time == NO_TIME)
        search.start.time = NO_TIME; /* several whole days */
    event->start = field_of(search.start, arena);
    const char *last = field_of(search.end, arena);
    if (strcmp(last, event->start) > 0)
        event->end = last;
}
