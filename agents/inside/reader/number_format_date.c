/* Dates, times and durations, which Excel stores as a number of days. */
#include <glib.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "agents/inside/reader/cells.h"
#include "agents/inside/reader/number_format.h"

enum { DAY = 86400, LAST_DAY = 2958465, DAYS_1900_TO_1970 = 25569, DAYS_1904_TO_1970 = 24107 };
enum { MINUTES = 'n', WEEKDAY = 'w', SECOND_PLACES_MAX = 3 }; /* beside y, m, d, h and s */

struct moment {
    struct tm day;
    long long seconds; /* in all */
    char decimals[SECOND_PLACES_MAX + 1];
};

static char letter_of(const struct format_part *part)
{
    if (part->kind != PART_DATE && part->kind != PART_ELAPSED)
        return '\0';
    return g_ascii_tolower(part->text.ptr[0]);
}

/* An "m" is minutes after hours or before seconds. 0 for a part that is no unit. */
static char unit_of(const struct format_section *section, size_t at)
{
    const struct format_part *part = &section->parts[at];
    char letter = letter_of(part);
    if (letter == 'd' && part->text.len > 2)
        return WEEKDAY;
    if (letter != 'm' || part->text.len > 2)
        return letter;
    char before = '\0';
    for (size_t i = at; i > 0 && before == '\0'; i--)
        before = letter_of(&section->parts[i - 1]);
    char after = '\0';
    for (size_t i = at + 1; i < section->count && after == '\0'; i++)
        after = letter_of(&section->parts[i]);
    if (before == 'h' || after == 's' || part->kind == PART_ELAPSED)
        return MINUTES;
    return letter;
}

/* How many letters stand for the unit: 0 if it is not shown. */
static size_t width_of(const struct format_section *section, char unit)
{
    for (size_t i = 0; i < section->count; i++)
        if (unit_of(section, i) == unit)
            return section->parts[i].text.len;
    return 0;
}

static struct moment moment_of(const struct format_section *section, double days, bool from_1904)
{
    int places = 0;
    for (size_t i = 0; i < section->count && places < SECOND_PLACES_MAX; i++)
        places += section->parts[i].kind == PART_DIGIT;
    long long per_second = llround(pow(10, places));
    long long ticks = llround(fabs(days) * DAY * (double)per_second);
    struct moment moment = { .seconds = ticks / per_second };
    g_snprintf(moment.decimals, sizeof moment.decimals, "%0*lld", places, ticks % per_second);
    time_t first_day = DAYS_1900_TO_1970;
    if (from_1904)
        first_day = DAYS_1904_TO_1970;
    else if (days > 0 && days < 60)
        first_day--; /* Excel counts a 29 February 1900 that never was */
    time_t since_first = moment.seconds;
    if (days < 0 && width_of(section, 'd') > 0)
        since_first = -since_first;
    gmtime_r(&(time_t){ since_first - first_day * DAY }, &moment.day);
    return moment;
}

static void put_name(struct buf *out, const struct tm *day, char unit, size_t width)
{
    char name[32];
    if (unit == WEEKDAY)
        strftime(name, sizeof name, "%A", day);
    else
        strftime(name, sizeof name, "%B", day);
    if (width == 3)
        name[3] = '\0';
    buf_puts(out, name);
}

static long long count_of(const struct format_section *section, size_t at,
                          const struct moment *moment)
{
    const struct tm *day = &moment->day;
    bool elapsed = section->parts[at].kind == PART_ELAPSED;
    switch (unit_of(section, at)) {
    case 'y':
        return day->tm_year + 1900;
    case 'm':
        return day->tm_mon + 1;
    case 'd':
        return day->tm_mday;
    case 'h':
        if (format_has(section, PART_AM_PM))
            return (day->tm_hour + 11) % 12 + 1;
        return elapsed ? moment->seconds / 3600 : day->tm_hour;
    case MINUTES:
        return elapsed ? moment->seconds / 60 : day->tm_min;
    default:
        return elapsed ? moment->seconds : day->tm_sec;
    }
}

static void put_as_written(struct buf *out, const struct format_section *section,
                           const struct moment *moment)
{
    const char *decimals = moment->decimals;
    for (size_t i = 0; i < section->count; i++) {
        const struct format_part *part = &section->parts[i];
        char unit = unit_of(section, i);
        if (unit == WEEKDAY || (unit == 'm' && part->text.len > 2)) {
            put_name(out, &moment->day, unit, part->text.len);
        } else if (unit != '\0') {
            buf_printf(out, "%0*lld", (int)MIN(part->text.len, 2), count_of(section, i, moment));
        } else if (part->kind == PART_AM_PM) {
            buf_puts(out, moment->day.tm_hour < 12 ? "AM" : "PM");
        } else if (part->kind != PART_DIGIT) {
            buf_append(out, part->text);
        } else if (*decimals != '\0') {
            buf_putc(out, *decimals);
            decimals++;
        }
    }
}

/* Such as the "Due " of `"Due "d/m/yy`. */
static void put_opening_words(struct buf *out, const struct format_section *section)
{
    size_t before = out->len;
    for (size_t i = 0; i < section->count && unit_of(section, i) == '\0'; i++)
        buf_append(out, section->parts[i].text);
    if (strchr(buf_text(out) + before, ' ') == NULL)
        buf_truncate(out, before);
}

static void put_whole_date(struct buf *out, const struct format_section *section,
                           const struct tm *day)
{
    put_opening_words(out, section);
    if (width_of(section, WEEKDAY) > 0) {
        put_name(out, day, WEEKDAY, width_of(section, WEEKDAY));
        buf_putc(out, ' ');
    }
    buf_printf(out, "%04d-%02d-%02d", day->tm_year + 1900, day->tm_mon + 1, day->tm_mday);
    if (width_of(section, 'h') > 0)
        buf_printf(out, " %02d:%02d", day->tm_hour, day->tm_min);
    if (width_of(section, 'h') > 0 && width_of(section, 's') > 0)
        buf_printf(out, ":%02d", day->tm_sec);
}

void number_format_date(struct buf *out, const struct format_section *section, double days,
                        struct format_options options)
{
    if (fabs(days) >= LAST_DAY + 1) { /* the sheet shows #### */
        if (options.for_draft)
            buf_puts(out, "####");
        else
            cells_general(out, days);
        return;
    }
    struct moment moment = moment_of(section, days, options.from_1904);
    bool whole = width_of(section, 'd') > 0 && width_of(section, 'm') > 0;
    /* Sums need the year of "14-Mar", but a draft must not add to what is seen. */
    if (whole && (width_of(section, 'y') > 0 || !options.for_draft)) {
        put_whole_date(out, section, &moment.day);
        return;
    }
    if (days < 0 && section->parts[0].text.ptr[0] != '-')
        buf_putc(out, '-');
    put_as_written(out, section, &moment);
}
