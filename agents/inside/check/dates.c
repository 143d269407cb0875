/* Dates: 2026-09-27, 27.09.2026, 27 September, September 27th, 2026 and the like. */
#include "agents/inside/check/figures.h"
#include "agents/inside/check/vocabulary.h"

/* A part that is not named is 0. */
struct date {
    int year, month, day;
};

static void add_date(const struct scan *scan, struct figure *figure, struct date date)
{
    if (date.month < 1 || date.month > 12 || date.day < 0 || date.day > 31)
        return;
    int day_and_month = date.month * 100 + date.day;
    bool whole = date.year > 0 && date.day > 0;
    if (whole)
        figure_add(figure, SENSE_DATE, date.year * 10000 + day_and_month);
    if (scan->is_answer) {
        figure->year = date.year;
        if (whole)
            figure_add(figure, SENSE_YEARLESS, day_and_month);
        else if (date.day > 0)
            figure_add(figure, SENSE_DAY_AND_MONTH, day_and_month);
        else
            figure_add(figure, SENSE_MONTH, date.year * 100 + date.month);
        return;
    }
    if (date.day > 0) {
        figure_add(figure, SENSE_DAY_AND_MONTH, day_and_month);
        figure_add(figure, SENSE_DAY, date.day);
    }
    if (date.year > 0) {
        figure_add(figure, SENSE_MONTH, date.year * 100 + date.month);
        figure_add(figure, SENSE_NUMBER, date.year);
    } else {
        figure_add(figure, SENSE_YEARLESS, day_and_month);
    }
}

/* Four digits that are a year, and not the start of an amount. Else 0. */
static int year_at(const struct tokens *tokens, size_t at)
{
    int year = token_value(tokens, at, 4);
    if (year < 1000 || year > YEAR_LAST)
        return 0;
    if (token_joins(tokens, at + 1, ".") && token_digits(tokens, at + 2) > 0)
        return 0;
    return year;
}

static int short_year(int two_digits)
{
    enum { LAST_OF_THIS_CENTURY = 49 };
    if (two_digits <= LAST_OF_THIS_CENTURY)
        return 2000 + two_digits;
    return 1900 + two_digits;
}

/* 2026-09-27 and 2026-09. */
static bool read_year_first(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    struct date date = { token_value(tokens, at, 4), token_value(tokens, at + 2, 2), 0 };
    if (date.year < YEAR_FIRST || date.year > YEAR_LAST || !token_joins(tokens, at + 1, "-/._"))
        return false;
    figure->end = at + 3;
    if (token_joins(tokens, at + 3, "-/._") && token_digits(tokens, at + 4) > 0) {
        date.day = token_value(tokens, at + 4, 2);
        figure->end = at + 5;
    } else if (token_is_mark(tokens, at + 1, ".") || token_digits(tokens, at + 2) != 2) {
        return false;
    }
    add_date(scan, figure, date);
    /* The T before a time is no start of a code. */
    if (token_touches(tokens, figure->end) && token_is(tokens, figure->end, "t"))
        figure->end++;
    return figure->meaning_count > 0;
}

/* 2026年9月27日, with or without its first or its last part. */
static bool read_east_asian(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    struct date date = { 0 };
    if (year_at(tokens, at) > 0 && token_is(tokens, at + 1, "年")) {
        date.year = year_at(tokens, at);
        at += 2;
    }
    if (!token_is(tokens, at + 1, "月"))
        return false;
    date.month = token_value(tokens, at, 2);
    figure->end = at + 2;
    if (token_is(tokens, at + 3, "日 号")) {
        date.day = token_value(tokens, at + 2, 2);
        figure->end = at + 4;
    }
    if (date.year > 0 || date.day > 0)
        add_date(scan, figure, date);
    return figure->meaning_count > 0;
}

/* 03/04/2026 is read both ways, unless the text shows which way it writes. */
static void add_either_order(const struct scan *scan, struct figure *figure, int year)
{
    int first = token_value(scan->tokens, figure->first, 2);
    int second = token_value(scan->tokens, figure->first + 2, 2);
    const struct habits *habits = &scan->habits;
    bool dotted = token_is_mark(scan->tokens, figure->first + 1, ".");
    bool only_day_first = dotted || (habits->day_first && !habits->month_first);
    bool only_month_first = !dotted && habits->month_first && !habits->day_first;
    if (first <= 0 || second <= 0)
        return;
    if (!only_month_first || first > 12)
        add_date(scan, figure, (struct date){ year, second, first });
    if (!only_day_first || second > 12)
        add_date(scan, figure, (struct date){ year, first, second });
}

/* 27.09.2026 and 9/27/26. */
static bool read_year_last(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    if (!token_joins(tokens, at + 1, "./-") || !token_joins(tokens, at + 3, "./-"))
        return false;
    if (token_at(tokens, at + 1)->mark != token_at(tokens, at + 3)->mark)
        return false;
    int year = year_at(tokens, at + 4);
    if (token_digits(tokens, at + 4) == 2) {
        /* 20-11-45 is more often a bank's sort code, and 01.23.45.67.89 is a phone number. */
        bool goes_on = token_joins(tokens, at + 5, ".") && token_digits(tokens, at + 6) > 0;
        if (goes_on)
            return false;
        year = short_year(token_value(tokens, at + 4, 2));
        if (scan->is_answer)
            figure->literal = LITERAL_CODE;
    }
    if (year > 0)
        add_either_order(scan, figure, year);
    figure->end = at + 5;
    return figure->meaning_count > 0;
}

/* 09/2026, 27/09, and the German 27.09. */
static bool read_two_numbers(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    int first = token_value(tokens, at, 2);
    int second = token_value(tokens, at + 2, 2);
    bool slash = token_joins(tokens, at + 1, "/");
    figure->end = at + 3;
    if (slash && year_at(tokens, at + 2) >= YEAR_FIRST) {
        add_date(scan, figure, (struct date){ year_at(tokens, at + 2), first, 0 });
    } else if (slash && token_digits(tokens, at) + token_digits(tokens, at + 2) > 2) {
        add_either_order(scan, figure, 0);
        if (figure->meaning_count > 0)
            figure_add(figure, SENSE_PAIR, first * 1000 + second);
    } else if (token_is(tokens, at - 1, "am vom zum den bis ab") && first > 0 &&
               token_joins(tokens, at + 1, ".") && token_is_mark(tokens, at + 3, ".")) {
        add_date(scan, figure, (struct date){ 0, second, first });
    }
    return figure->meaning_count > 0;
}

/* These take their part of a date at `*at` and move past it, or else give 0. */
static int take_day(const struct tokens *tokens, size_t *at)
{
    struct term spelled = vocabulary_find(tokens, *at, TERM_ORDINAL);
    if (spelled.length > 0 && spelled.value <= 31) {
        *at += spelled.length;
        return (int)spelled.value;
    }
    int day = token_value(tokens, *at, 2);
    bool goes_on = token_joins(tokens, *at + 1, ".,:") && token_digits(tokens, *at + 2) > 0 &&
                   year_at(tokens, *at + 2) == 0;
    if (day < 1 || day > 31 || goes_on)
        return 0;
    (*at)++;
    if (token_touches(tokens, *at) && token_is(tokens, *at, "st nd rd th er o"))
        (*at)++;
    return day;
}

static int take_month(const struct tokens *tokens, size_t *at)
{
    struct term month = vocabulary_find(tokens, *at, TERM_MONTH);
    if (month.length == 0)
        return 0;
    bool ordinary_word = !token_at(tokens, *at)->capital &&
                         token_is(tokens, *at, "may march ago set out mar mart gen mag lug");
    if (ordinary_word && year_at(tokens, *at + 1) == 0)
        return 0;
    *at += month.length;
    return (int)month.value;
}

static int take_year(const struct tokens *tokens, size_t *at)
{
    size_t next = *at;
    bool dashed = token_joins(tokens, next, "-/");
    if (dashed || token_is_mark(tokens, next, ".,") || token_is(tokens, next, "de del of"))
        next++;
    int year = year_at(tokens, next);
    if (dashed && token_digits(tokens, next) == 2 && token_joins(tokens, *at - 2, "-/"))
        year = short_year(token_value(tokens, next, 2));
    /* In "1 May, 2000 km" the number belongs to its unit. */
    bool is_amount = token_is(tokens, next + 1, "€ % euro euros eur km miles mg kg kwh") &&
                     token_digits(tokens, next + 2) == 0;
    if (year == 0 || is_amount)
        return 0;
    *at = next + 1;
    return year;
}

/* The "18 June 2026" that starts at `*at`. Its month is 0 if there is none. */
static struct date take_day_then_month(const struct tokens *tokens, size_t *at)
{
    struct date date = { .day = take_day(tokens, at) };
    if (date.day == 0)
        return date;
    bool dotted = token_is_mark(tokens, *at, ".") && token_touches(tokens, *at);
    if (dotted || token_joins(tokens, *at, "-/") || token_is(tokens, *at, "of de"))
        (*at)++;
    date.month = take_month(tokens, at);
    /* In "1. March 5: dentist", the 1 numbers a list. */
    size_t after = *at;
    if (dotted && token_at(tokens, after)->gap == GAP_SPACE && take_day(tokens, &after) > 0)
        date.month = 0;
    if (date.month > 0)
        date.year = take_year(tokens, at);
    return date;
}

static bool read_day_first(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    figure->end = figure->first;
    struct date date = take_day_then_month(tokens, &figure->end);
    if (date.day == 0)
        return false;
    if (date.month == 0) {
        /* The 15 of "15 to 18 June" has the month of the 18, which is read in its turn. */
        figure->end = figure->first;
        take_day(tokens, &figure->end);
        size_t next = figure->end;
        if (token_is_mark(tokens, next, "."))
            next++;
        if (!scan_is_range(scan, next))
            return false;
        next++;
        struct date last = take_day_then_month(tokens, &next);
        if (last.day <= date.day)
            return false;
        date.month = last.month;
        date.year = last.year;
    }
    add_date(scan, figure, date);
    return figure->meaning_count > 0;
}

/* September 27, 2026; September 2026; June 15-18. */
static bool read_month_first(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    struct date date = { .month = take_month(tokens, &at) };
    if (date.month == 0)
        return false;
    figure->end = at;
    bool is_short = token_text(tokens, figure->first).len <= 4;
    if ((is_short && token_is_mark(tokens, at, ".")) || token_is(tokens, at, "the"))
        at++;
    if (token_at(tokens, at)->gap <= GAP_SPACE || token_digits(tokens, at) == 2)
        date.day = take_day(tokens, &at);
    /* Only English puts the day second. In "im Mai 12 Euro" the number is an amount. */
    bool english =
        (vocabulary_find(tokens, figure->first, TERM_MONTH).languages & LANGUAGES_ENGLISH) != 0;
    bool counts = token_at(tokens, at)->gap != GAP_LINE && token_digits(tokens, at + 1) == 0 &&
                  token_is(tokens, at, "€ % euro euros eur days weeks months years hours");
    if (!english || counts)
        date.day = 0;
    if (date.day > 0)
        figure->end = at;
    date.year = take_year(tokens, &figure->end);
    if (date.day == 0 && date.year == 0)
        return false;
    add_date(scan, figure, date);
    return true;
}

/* The 18 of "June 15-18, 2026", after "June 15" has been read. */
static bool read_end_of_range(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t month_at = scan->last.first;
    if (figure->first != scan->last.end + 1 || !scan_is_range(scan, scan->last.end))
        return false;
    struct date date = { .month = take_month(tokens, &month_at) };
    int first_day = take_day(tokens, &month_at);
    figure->end = figure->first;
    date.day = take_day(tokens, &figure->end);
    if (first_day == 0 || date.day <= first_day ||
        vocabulary_find(tokens, figure->end, TERM_UNIT).length > 0)
        return false;
    date.year = take_year(tokens, &figure->end);
    add_date(scan, figure, date);
    return figure->meaning_count > 0;
}

bool read_date(struct scan *scan, struct figure *figure)
{
    if (token_digits(scan->tokens, figure->first) == 0)
        return read_day_first(scan, figure) || read_month_first(scan, figure);
    if (read_year_first(scan, figure) || read_east_asian(scan, figure))
        return true;
    if (read_year_last(scan, figure))
        return true;
    figure->literal = LITERAL_NONE;
    return read_two_numbers(scan, figure) || read_day_first(scan, figure) ||
           read_end_of_range(scan, figure);
}
