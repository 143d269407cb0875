/* Times of day: 16:30, 4.30 pm, 16h30, 16 Uhr. */
#include "agents/inside/check/figures.h"

enum half { HALF_UNSAID, HALF_MORNING, HALF_AFTERNOON };

void figure_add_loose_time(struct figure *figure, int hour, int minute)
{
    enum { LAST_LOOSE_HOUR = 9 }; /* 10:30 is more often of a 24-hour clock than of the night */
    figure_add(figure, SENSE_TIME, hour * 60 + minute);
    if (hour >= 1 && hour <= LAST_LOOSE_HOUR)
        figure_add(figure, SENSE_TIME, (hour + 12) * 60 + minute);
}

/* Takes "pm" or "p.m." at `*at`. */
static enum half take_half(const struct tokens *tokens, size_t *at)
{
    if (token_at(tokens, *at)->gap > GAP_SPACE)
        return HALF_UNSAID;
    bool morning = token_is(tokens, *at, "a am");
    /* In German, "um 16:30 am Montag" says on which day. */
    bool german =
        token_is(tokens, *at, "am") && token_is(tokens, *at + 1,
                                                "montag dienstag mittwoch donnerstag freitag "
                                                "samstag sonntag tag morgen abend nachmittag");
    if (token_is(tokens, *at, "am pm") && !german)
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
    if (!scan_is_range(scan, at) || token_value(tokens, at + 1, 2) < 0)
        return false;
    at += 2;
    if (token_joins(tokens, at, ":.") && token_digits(tokens, at + 1) == 2)
        at += 2;
    return take_half(tokens, &at) != HALF_UNSAID || take_clock_word(tokens, &at);
}

bool read_time(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    if (!scan->is_answer && token_is(tokens, at, "noon midday midnight")) {
        figure_add(figure, SENSE_TIME, token_is(tokens, at, "midnight") ? 0 : 12 * 60);
        figure->end = at + 1;
        return true;
    }
    int hour = token_value(tokens, at, 2);
    if (hour < 0 || hour > 24)
        return false;
    int minute = 0;
    bool sure = false; /* 4.30 and 4 are times only if a word says so */
    at++;
    bool with_h = token_is(tokens, at, "h 時") && token_at(tokens, at + 1)->gap <= GAP_SPACE;
    if ((with_h || token_joins(tokens, at, ":.")) && token_digits(tokens, at + 1) == 2) {
        sure = !token_is_mark(tokens, at, ".");
        minute = token_value(tokens, at + 1, 2);
        at += 2;
    }
    if (sure && token_joins(tokens, at, ":") && token_digits(tokens, at + 1) == 2)
        at += 2; /* seconds */
    enum half half = take_half(tokens, &at);
    if (half == HALF_UNSAID && !take_clock_word(tokens, &at) && !sure &&
        !starts_range_of_times(scan, at))
        return false;
    if (minute > 59 || (!sure && half != HALF_UNSAID && hour > 12))
        return false;
    figure->end = at;
    if (half == HALF_AFTERNOON)
        figure_add(figure, SENSE_TIME, (hour % 12 + 12) * 60 + minute);
    else if (half == HALF_MORNING && hour <= 12)
        figure_add(figure, SENSE_TIME, hour % 12 * 60 + minute);
    else if (token_zero_led(tokens, figure->first) || token_is(tokens, at - 1, "uhr"))
        figure_add(figure, SENSE_TIME, hour * 60 + minute);
    else
        figure_add_loose_time(figure, hour, minute);
    return true;
}
