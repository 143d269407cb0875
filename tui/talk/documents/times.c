#include "tui/talk/documents/times.h"

#include <string.h>
#include <time.h>

#define DAY_FORM "%Y-%m-%d"
#define TIME_FORM DAY_FORM " %H:%M"

/* These times are in no zone, so they are reckoned as if in UTC, which has no summer time. */
static time_t seconds_of(const char *field)
{
    struct tm parts = { 0 };
    strptime(field, TIME_FORM, &parts);
    return timegm(&parts);
}

static const char *spelled(time_t seconds, bool whole_day, struct arena *arena)
{
    struct tm parts;
    char text[64] = "";
    if (gmtime_r(&seconds, &parts) == NULL)
        return "";
    if (whole_day)
        strftime(text, sizeof text, DAY_FORM, &parts);
    else
        strftime(text, sizeof text, TIME_FORM, &parts);
    return arena_strdup(arena, text);
}

bool time_is_whole_day(const char *field)
{
    return strchr(field, ':') == NULL;
}

const char *time_if_valid(const char *untrusted_text, struct arena *arena)
{
    const char *field =
        spelled(seconds_of(untrusted_text), time_is_whole_day(untrusted_text), arena);
    if (strcmp(field, untrusted_text) != 0 || strcspn(field, "-") != strlen("2027"))
        return "";
    return field;
}

const char *time_in_words(const char *field, struct arena *arena)
{
    time_t seconds = seconds_of(field);
    struct tm parts;
    char weekday[32];
    char month[32];
    if (field[0] == '\0' || gmtime_r(&seconds, &parts) == NULL)
        return "";
    strftime(weekday, sizeof weekday, "%A", &parts);
    strftime(month, sizeof month, "%B %Y", &parts);
    const char *day = arena_printf(arena, "%s %d %s", weekday, parts.tm_mday, month);
    if (time_is_whole_day(field))
        return day;
    return arena_printf(arena, "%s at %02d:%02d", day, parts.tm_hour, parts.tm_min);
}

bool times_make_a_span(const char *start, const char *end)
{
    if (time_is_whole_day(start) != time_is_whole_day(end))
        return false;
    if (time_is_whole_day(start))
        return seconds_of(end) >= seconds_of(start);
    return seconds_of(end) > seconds_of(start);
}

const char *time_moved(const char *end, const char *old_start, const char *new_start,
                       struct arena *arena)
{
    if (end[0] == '\0' || old_start[0] == '\0')
        return "";
    if (time_is_whole_day(old_start) != time_is_whole_day(new_start))
        return "";
    time_t length = seconds_of(end) - seconds_of(old_start);
    return spelled(seconds_of(new_start) + length, time_is_whole_day(end), arena);
}
