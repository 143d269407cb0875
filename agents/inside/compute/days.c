#include "agents/inside/compute/days.h"

#include <time.h>

#include "agents/inside/compute/wording.h"

enum { DAY_SECONDS = 86400 };

/* English, German, French, Spanish, Italian, Dutch and Portuguese. They are spelled out, since
 * loading them from ICU for each language would cost more than all the rest of a sum. */
static const struct {
    const char *shown, *names;
} months[] = {
    { "January", "january|jan|januar|janner|janvier|janv|enero|ene|gennaio|gen|januari|janeiro" },
    { "February", "february|feb|februar|fevrier|fevr|fev|febrero|febbraio|februari|fevereiro" },
    { "March", "march|mar|marz|maerz|mrz|mars|marzo|maart|mrt|marco" },
    { "April", "april|apr|avril|avr|abril|abr|aprile" },
    { "May", "may|mai|mayo|maggio|mag|mei|maio" },
    { "June", "june|jun|juni|juin|junio|giugno|giu|junho" },
    { "July", "july|jul|juli|juillet|juil|julio|luglio|lug|julho" },
    { "August", "august|aug|aout|agosto|ago|augustus" },
    { "September", "september|sep|sept|septembre|septiembre|settembre|set|setembro" },
    { "October", "october|oct|oktober|okt|octobre|octubre|ottobre|ott|outubro|out" },
    { "November", "november|nov|novembre|noviembre|novembro" },
    { "December", "december|dec|dezember|dez|decembre|diciembre|dic|dicembre|dezembro" },
};

static const struct {
    const char *shown, *names;
} weekdays[] = {
    { "Monday", "monday|montag|lundi|lunes" },
    { "Tuesday", "tuesday|dienstag|mardi|martes" },
    { "Wednesday", "wednesday|mittwoch|mercredi|miercoles" },
    { "Thursday", "thursday|donnerstag|jeudi|jueves" },
    { "Friday", "friday|freitag|vendredi|viernes" },
    { "Saturday", "saturday|samstag|sonnabend|samedi|sabado" },
    { "Sunday", "sunday|sonntag|dimanche|domingo" },
};

/* timegm() carries a month or a day that is out of range into the next. */
static int carried_day(int year, int month, int day)
{
    struct tm fields = { .tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day };
    return (int)(timegm(&fields) / DAY_SECONDS);
}

int day_of(int year, int month, int day)
{
    if (year < 1900 || year > 2199 || month < 1 || month > 12 || day < 1)
        return NO_DAY;
    int number = carried_day(year, month, day);
    if (day > 28 && number >= carried_day(year, month + 1, 1))
        return NO_DAY;
    return number;
}

struct date date_of(int day)
{
    struct tm fields = { 0 };
    time_t instant = (time_t)day * DAY_SECONDS;
    gmtime_r(&instant, &fields);
    return (struct date){ fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday };
}

int weekday_of(int day)
{
    return (day % 7 + 7 + 3) % 7; /* day 0 was a Thursday */
}

int day_plus_months(int day, int count)
{
    struct date date = date_of(day);
    struct period month = period_of_months(date.year, date.month + count, 1);
    int same = month.first + date.day - 1;
    return same < month.last ? same : month.last;
}

int month_number(int day)
{
    struct date date = date_of(day);
    return date.year * 12 + date.month - 1;
}

struct period period_of_months(int year, int month, int count)
{
    return (struct period){ carried_day(year, month, 1), carried_day(year, month + count, 1) - 1 };
}

struct period period_plus_years(struct period period, int years)
{
    return (struct period){ day_plus_months(period.first, 12 * years),
                            day_plus_months(period.last + 1, 12 * years) - 1 };
}

bool period_holds(struct period period, int day)
{
    return day >= period.first && day <= period.last;
}

bool period_is_all_time(struct period period)
{
    return period.first <= EARLIEST_DAY && period.last >= LATEST_DAY;
}

int64_t day_start(int day)
{
    struct tm fields = { .tm_year = 70, .tm_mday = 1 + day, .tm_isdst = -1 };
    return mktime(&fields);
}

int day_at(int64_t instant)
{
    struct tm fields = { 0 };
    time_t seconds = instant;
    localtime_r(&seconds, &fields);
    return carried_day(fields.tm_year + 1900, fields.tm_mon + 1, fields.tm_mday);
}

int month_named(const char *word)
{
    for (size_t i = 0; i < COUNT(months); i++)
        if (word_is(word, months[i].names))
            return (int)i + 1;
    return 0;
}

int weekday_named(const char *word)
{
    for (size_t i = 0; i < COUNT(weekdays); i++)
        if (word_is(word, weekdays[i].names))
            return (int)i;
    return -1;
}

const char *month_text(int day, struct arena *arena)
{
    struct date date = date_of(day);
    return arena_printf(arena, "%s %d", months[date.month - 1].shown, date.year);
}

const char *day_text(int day, struct arena *arena)
{
    return arena_printf(arena, "%d %s", date_of(day).day, month_text(day, arena));
}

const char *day_long_text(int day, struct arena *arena)
{
    return arena_printf(arena, "%s %s", weekdays[weekday_of(day)].shown, day_text(day, arena));
}

const char *day_iso_text(int day, struct arena *arena)
{
    struct date date = date_of(day);
    return arena_printf(arena, "%04d-%02d-%02d", date.year, date.month, date.day);
}

static bool period_equal(struct period a, struct period b)
{
    return a.first == b.first && a.last == b.last;
}

const char *period_text(struct period period, struct arena *arena)
{
    if (period_is_all_time(period))
        return "at any date";
    if (period.first <= EARLIEST_DAY)
        return arena_printf(arena, "up to %s", day_text(period.last, arena));
    if (period.last >= LATEST_DAY)
        return arena_printf(arena, "from %s on", day_text(period.first, arena));
    if (period.first == period.last)
        return arena_printf(arena, "on %s", day_long_text(period.first, arena));
    struct date first = date_of(period.first);
    if (period_equal(period, period_of_months(first.year, 1, 12)))
        return arena_printf(arena, "in %d", first.year);
    if (period_equal(period, period_of_months(first.year, first.month, 1)))
        return arena_printf(arena, "in %s", month_text(period.first, arena));
    const char *last = day_text(period.last, arena);
    if (first.year != date_of(period.last).year)
        return arena_printf(arena, "from %s to %s", day_text(period.first, arena), last);
    return arena_printf(arena, "from %d %s to %s", first.day, months[first.month - 1].shown, last);
}
