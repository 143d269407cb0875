/* Times of day: 16:30, 4.30 pm, 16h30, 16 Uhr. */
#include "agents/inside/check/figures.h"

enum half { HALF_UNSAID, HALF_MORNING, HALF_AFTERNOON };

enum {
    NOON = 12,
    HOUR_MAX = 24, /* 24:00 is the end of a day */
    MINUTES_IN_HOUR = 60,
    PART_DIGITS = 2, /* of hours at the most, and of minutes and seconds always */
};

static void add_time(struct figure *figure, int hour, int minute)
{
    figure_add(figure, SENSE_TIME, hour * MINUTES_IN_HOUR + minute);
}

void figure_add_loose_time(struct figure *figure, int hour, int minute)
{
    enum { LAST_LOOSE_HOUR = 9 }; /* 10:30 is more often of a 24-hour clock than of the night */
    add_time(figure, hour, minute);
    if (hour >= 1 && hour <= LAST_LOOSE_HOUR)
        add_time(figure, NOON + hour, minute);
}

/* In German, "um 16:30 am Montag" says on which day. */
static bool is_german_am(const struct tokens *tokens, size_t at)
{
    static const char days[] = "montag dienstag mittwoch donnerstag freitag samstag sonntag tag "
                               "morgen abend nachmittag";
    return token_is(tokens, at, "am") && token_is(tokens, at + 1, days);
}

/* Whether one of the `marks` is at `at`, with minutes or seconds straight after it. */
static bool joins_a_part(const struct tokens *tokens, size_t at, const char *marks)
{
    return token_joins(tokens, at, marks) && token_digits(tokens, at + 1) == PART_DIGITS;
}

/* Takes "pm" or "p.m." at `*at`. */
static enum half take_half(const struct tokens *tokens, size_t *at)
{
    if (token_at(tokens, *at)->gap > GAP_SPACE)
        return HALF_UNSAID;
    bool morning = token_is(tokens, *at, "a am");
    if (token_is(tokens, *at, "am pm") && !is_german_am(tokens, *at))
        *at += 1;
    else if (token_is(tokens, *at, "a p") && token_is_mark(tokens, *at + 1, ".") &&
             token_is(tokens, *at + 2, "m"))
        *at += 3;
    else
        return HALF_UNSAID;
    return morning ? HALF_MORNING : HALF_AFTERNOON;
}

/* Takes "Uhr" or "o'clock" at `*at`. */
static bool take_clock_word(const struct tokens *tokens, size_t *at)
{
    if (token_is(tokens, *at, "uhr 時"))
        *at += 1;
    else if (token_is(tokens, *at, "o") && token_is(tokens, *at + 2, "clock"))
        *at += 3;
    else
        return false;
    return true;
}

/* For the 4 of "4-6 pm". */
static bool starts_range_of_times(const struct scan *scan, size_t at)
{
    const struct tokens *tokens = scan->tokens;
    if (!scan_is_range(scan, at) || token_value(tokens, at + 1, PART_DIGITS) < 0)
        return false;
    at += 2;
    if (joins_a_part(tokens, at, ":."))
        at += 2;
    return take_half(tokens, &at) != HALF_UNSAID || take_clock_word(tokens, &at);
}

/* A source's "noon" bears out an answer's 12:00. */
static bool read_named_time(const struct scan *scan, struct figure *figure)
{
    if (scan->is_answer)
        return false;
    if (token_is(scan->tokens, figure->first, "noon midday"))
        add_time(figure, NOON, 0);
    else if (token_is(scan->tokens, figure->first, "midnight"))
        add_time(figure, 0, 0);
    else
        return false;
    figure->end = figure->first + 1;
    return true;
}

/* Whether minutes follow the mark at `at`: ":30", ".30" or "h30". */
static bool has_minutes(const struct tokens *tokens, size_t at)
{
    if (joins_a_part(tokens, at, ":."))
        return true;
    if (!token_is(tokens, at, "h 時") || token_at(tokens, at + 1)->gap > GAP_SPACE)
        return false;
    return token_digits(tokens, at + 1) == PART_DIGITS;
}

bool read_time(struct scan *scan, struct figure *figure)
{
    if (read_named_time(scan, figure))
        return true;
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    int hour = token_value(tokens, at, PART_DIGITS);
    if (hour < 0 || hour > HOUR_MAX)
        return false;
    at++;

    int minute = 0;
    bool sure = false; /* 4.30 and 4 are times only if a word says so */
    if (has_minutes(tokens, at)) {
        sure = !token_is_mark(tokens, at, ".");
        minute = token_value(tokens, at + 1, PART_DIGITS);
        at += 2;
    }
    if (minute >= MINUTES_IN_HOUR)
        return false;
    if (sure && joins_a_part(tokens, at, ":"))
        at += 2; /* seconds */

    enum half half = take_half(tokens, &at);
    if (half == HALF_UNSAID) {
        bool has_clock_word = take_clock_word(tokens, &at);
        if (!sure && !has_clock_word && !starts_range_of_times(scan, at))
            return false;
    } else if (!sure && hour > NOON) {
        return false;
    }

    figure->end = at;
    bool of_24_hours = token_zero_led(tokens, figure->first) || token_is(tokens, at - 1, "uhr");
    if (half == HALF_AFTERNOON)
        add_time(figure, NOON + hour % NOON, minute);
    else if (half == HALF_MORNING && hour <= NOON)
        add_time(figure, hour % NOON, minute); /* 12 am is midnight */
    else if (of_24_hours)
        add_time(figure, hour, minute);
    else
        figure_add_loose_time(figure, hour, minute);
    return true;
}
