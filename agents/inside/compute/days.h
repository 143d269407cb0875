/* Days of the calendar. A day is a number, counted from 1 January 1970. */
#ifndef AGENTS_COMPUTE_DAYS_H
#define AGENTS_COMPUTE_DAYS_H

#include <limits.h>

#include "base/arena.h"

enum { NO_DAY = INT_MIN, EARLIEST_DAY = -25567, LATEST_DAY = 84005 }; /* 1900 to 2199 */
enum { DAYS_IN_WEEK = 7, DAYS_IN_MONTH_MAX = 31, MONTHS_IN_YEAR = 12 };

struct date {
    int year, month, day;
};

/* Both ends belong to it. An open end is EARLIEST_DAY or LATEST_DAY. */
struct period {
    int first, last;
};

#define ALL_TIME ((struct period){ EARLIEST_DAY, LATEST_DAY })

/* NO_DAY if there is no such date. */
int day_of(int year, int month, int day);
struct date date_of(int day);
/* 0 for Monday. */
int weekday_of(int day);
/* The same day of the month, or the last if that month is too short. */
int day_plus_months(int day, int count);
/* Counts months from January of the year 0, so that they can be subtracted. */
int month_number(int day);
/* The month may be below 1 or above 12, and is then in another year. */
struct period period_of_months(int year, int month, int count);
struct period period_plus_years(struct period period, int years);
bool period_holds(struct period period, int day);
bool period_is_all_time(struct period period);

/* These two use the household's time zone. */
int64_t day_start(int day);
int day_at(int64_t instant);

/* 1 to 12 for a month's name or its usual short form, folded; else 0. */
int month_named(const char *word);
/* 0 to 6 for a weekday's name, folded; else -1. */
int weekday_named(const char *word);

/* "14 March 2025" */
NEVER_NULL const char *day_text(int day, struct arena *arena);
/* "Friday 14 March 2025" */
NEVER_NULL const char *day_long_text(int day, struct arena *arena);
/* "2025-03-14" */
NEVER_NULL const char *day_iso_text(int day, struct arena *arena);
/* "March 2025" */
NEVER_NULL const char *month_text(int day, struct arena *arena);
/* "in March 2025", "from 3 March to 9 April 2025", "on 3 March 2025", "at any date" */
NEVER_NULL const char *period_text(struct period period, struct arena *arena);

#endif
