/* A text is read as a row of parts, whose order is its shape: "16 to 23 May 2027" is D-DMY. Only a
 * shape that has one reading is accepted. */
#include "airlock/inside/worker/spelling_dates.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/spelling_names.h"

enum { MONTHS = 12, YEAR_DIGITS = 4, DAY_DIGITS = 2, CENTURY = 2000 };

/* One value serves both ends of a range. */
struct part {
    int first, last;
    size_t count;
};

struct dates {
    struct part year, month, day;
    /* Y, M and D; "-" for a word such as "to"; "?" for a word that follows a day, and may make it a
     * count; "!" for what no date has. */
    struct buf shape;
    bool between; /* so "and" makes a range */
};

static int number_in(struct slice digits)
{
    return (int)strtol(digits.ptr, NULL, 10);
}

static void add_part(struct dates *dates, struct part *part, char letter, int value)
{
    if (part->count == 0)
        part->first = value;
    part->last = value;
    part->count++;
    buf_putc(&dates->shape, letter);
}

static void add_day_and_month(struct dates *dates, int day, int month)
{
    add_part(dates, &dates->day, 'D', day);
    add_part(dates, &dates->month, 'M', month);
}

static void add_year(struct dates *dates, struct slice digits)
{
    if (digits.len == YEAR_DIGITS)
        add_part(dates, &dates->year, 'Y', number_in(digits));
    else if (digits.len > 0)
        add_part(dates, &dates->year, 'Y', CENTURY + number_in(digits));
}

/* With slashes the day is first in Europe, and second in America. */
static void add_in_either_order(struct dates *dates, int first, int second)
{
    if (first > MONTHS || first == second)
        add_day_and_month(dates, first, second);
    else if (second > MONTHS)
        add_day_and_month(dates, second, first);
    else
        buf_putc(&dates->shape, '!');
}

static void add_number(struct dates *dates, struct slice digits)
{
    if (digits.len == YEAR_DIGITS)
        add_year(dates, digits);
    else if (digits.len <= DAY_DIGITS)
        add_part(dates, &dates->day, 'D', number_in(digits));
    else
        buf_putc(&dates->shape, '!');
}

static void add_word(struct dates *dates, struct slice word)
{
    struct match month;
    if (pattern_starts(month_names, word, &month))
        add_part(dates, &dates->month, 'M', number_in(slice_of(month.mark)));
    else if (pattern_found("^(?:between|zwischen|entre)$", word))
        dates->between = true;
    else if (pattern_found("^(?:and|und|et|y)$", word))
        buf_putc(&dates->shape, dates->between ? '-' : '!');
    else if (pattern_found("^(?:\\W|to|until|till|through|thru|bis|jusqu|au|à|al?|hasta)$", word))
        buf_putc(&dates->shape, '-');
    else if (pattern_found(
                 "^(?:or|oder|ou|o|next|last|(?:nächst|letzt|prochain|derni|próxim|pasad)\\pL*)$",
                 word))
        buf_putc(&dates->shape, '!');
    else if (slice_ends(buf_slice(&dates->shape), "D") && !pattern_found("^(?:of|de)$", word))
        buf_putc(&dates->shape, '?');
}

/* Adds the part that `rest` starts with, if any, and gives the bytes to pass over. */
static size_t add_next(struct dates *dates, struct slice rest)
{
    /* 2027-05-16 */
    static const char year_first[] = "(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)(?!\\d)";
    /* 16.5.2027  16.5.27  16.5. */
    static const char dotted[] = "(\\d\\d?)\\. ?(\\d\\d?)\\.(?:(\\d{4}|\\d\\d)(?!\\.?\\d))?";
    /* 16/5/2027  5/16/2027 */
    static const char year_last[] = "(\\d\\d?)([-/])(\\d\\d?)\\2(\\d{4})(?!\\d)";
    /* 16  16th  2027 */
    static const char number[] = "(\\d++)(?:(?:st|nd|rd|th|er|ro|º)(?!\\pL))?";
    /* The dash of "check-in" makes no range. */
    static const char word_or_dash[] = "(\\pL++)(?:-(?:in|out)\\b)?|([\\p{Pd}~→])";
    struct match found;
    const struct slice *group = found.group;
    if (pattern_starts(year_first, rest, &found)) {
        add_year(dates, group[1]);
        add_part(dates, &dates->month, 'M', number_in(group[3]));
        add_part(dates, &dates->day, 'D', number_in(group[4]));
    } else if (pattern_starts(dotted, rest, &found)) {
        add_day_and_month(dates, number_in(group[1]), number_in(group[2]));
        add_year(dates, group[3]);
    } else if (pattern_starts(year_last, rest, &found)) {
        add_in_either_order(dates, number_in(group[1]), number_in(group[3]));
        add_year(dates, group[4]);
    } else if (pattern_starts(number, rest, &found)) {
        add_number(dates, group[1]);
    } else if (pattern_starts(word_or_dash, rest, &found)) {
        add_word(dates, group[1].len > 0 ? group[1] : group[2]);
    } else if (!pattern_starts("(?s).", rest, &found)) {
        return rest.len;
    }
    return group[0].len;
}

#define ONE_DATE "(?:DMY?|MD[Y?]?|YMD\\??|D-M-Y)"

static bool has_one_reading(struct slice shape)
{
    return pattern_found("^-*(?:" ONE_DATE "(?:-*" ONE_DATE ")?|D-+DMY?|MD-+DY?|YMD-+D)$", shape);
}

/* A range that names one year, or none, may run into the next. */
static bool fill_years(struct dates *dates)
{
    struct part *year = &dates->year;
    int new_years = dates->month.last < dates->month.first ? 1 : 0;
    if (year->count == 2)
        return true;
    if (slice_ends(buf_slice(&dates->shape), "Y")) {
        year->first = year->last - new_years;
        return true;
    }
    if (year->count == 0) {
        time_t now = time(NULL);
        struct tm today;
        if (gmtime_r(&now, &today) == NULL)
            return false;
        int month = today.tm_mon + 1;
        year->first = today.tm_year + 1900;
        bool earlier_this_month = dates->month.first == month && dates->day.first < today.tm_mday;
        if (dates->month.first < month || earlier_this_month)
            year->first++;
    }
    year->last = year->first + new_years;
    return true;
}

const char *spell_dates(struct slice text, struct arena *arena)
{
    struct dates dates = { 0 };
    while (text.len > 0)
        text = slice_skip(text, add_next(&dates, text));
    bool read = has_one_reading(buf_slice(&dates.shape)) && fill_years(&dates);
    buf_free(&dates.shape);
    if (!read)
        return NULL;
    const char *first =
        arena_printf(arena, "%04d-%02d-%02d", dates.year.first, dates.month.first, dates.day.first);
    const char *last =
        arena_printf(arena, "%04d-%02d-%02d", dates.year.last, dates.month.last, dates.day.last);
    if (strcmp(first, last) == 0)
        return first;
    return arena_printf(arena, "%s to %s", first, last);
}
