#include "agents/inside/compute/period_forms.h"

#include <ctype.h>
#include <string.h>

#include "agents/inside/compute/dates.h"

enum { MONTHS_IN_QUARTER = 3, MONTHS_IN_HALF = 6 };
enum { SATURDAY = 5, SUNDAY = 6 }; /* as weekday_of() counts, from Monday */

static const char *const ordinals[] = {
    "first|1st|1|1er|erste*|premier|premiere|primer|primera",
    "second|2nd|2|2e|zweite*|deuxieme|seconde|segundo|segunda",
    "third|3rd|3|3e|dritte*|troisieme|tercer",
    "fourth|4th|4|4e|vierte*|quatrieme|cuarto",
};

static const struct {
    const char *phrases;
    int days_ahead;
} named_days[] = {
    { "day after tomorrow|ubermorgen|apres demain|pasado manana", 2 },
    { "day before yesterday|vorgestern|avant hier|anteayer", -2 },
    { "today|tonight|this morning|this afternoon|this evening|heute morgen|heute|aujourd hui|"
      "ce soir|ce matin|hoy|esta noche|esta tarde|esta manana",
      0 },
    { "tomorrow|morgen|demain|manana", 1 },
    { "yesterday|last night|gestern|hier|ayer", -1 },
};

/* How many years to move a period of this year, when the question did not say which is meant. */
static int years_to_move(struct period period, struct viewpoint view, int shift)
{
    if (shift < 0 && period.last >= view.today)
        return -1; /* "last March" is one that has ended */
    if (shift > 0 && period.first <= view.today)
        return 1; /* "next March" has not begun */
    if (shift == 0 && view.forward && period.last < view.today)
        return 1;
    if (shift == 0 && !view.forward && period.first > view.today)
        return -1;
    return 0;
}

/* Gives a year to months, or to one day of a month. `shift` is for "last March". */
static bool place_in_year(struct reader *reader, int month, int months, int day, int shift)
{
    int today = reader->view.today;
    int year = skip_year(reader);
    if (year == 0 && shift == 0)
        year = reader->view.year;
    bool settled = year != 0;
    if (!settled)
        year = date_of(today).year;
    struct period period = period_of_months(year, month, months);
    if (day != 0) {
        period.first = day_of(year, month, day);
        period.last = period.first;
        if (period.first == NO_DAY)
            return false;
    }
    if (!settled)
        period = period_plus_years(period, years_to_move(period, reader->view, shift));
    reader->found.period = period;
    reader->found.year_guessed = !settled && shift == 0;
    return true;
}

static bool read_named_day(struct reader *reader)
{
    for (size_t i = 0; i < COUNT(named_days); i++) {
        if (skip_phrase(reader, named_days[i].phrases)) {
            int day = reader->view.today + named_days[i].days_ahead;
            reader->found.period = (struct period){ day, day };
            return true;
        }
    }
    return false;
}

/* 2025-03-14, 14/03/2025, 14.3.2025 or 03/2025. The result spells out how it was read. */
static bool read_numeric_date(struct reader *reader)
{
    const char *start = reader->wording->words[reader->at].source.ptr;
    struct slice text = { start, strspn(start, "0123456789-/.") };
    while (text.len > 0 && !isdigit((unsigned char)text.ptr[text.len - 1]))
        text.len--;
    size_t until = wording_index(reader->wording, start + text.len);
    size_t month_and_year_end = reader->at + 2; /* each number is a word */
    struct written_date date;
    if (until < month_and_year_end || !date_parse(text, &date))
        return false;
    int day = date.days[DAY_FIRST];
    if (day == NO_DAY)
        day = date.days[MONTH_FIRST];
    if (day == NO_DAY)
        return false;
    reader->found.period = (struct period){ day, day };
    if (until == month_and_year_end)
        reader->found.period.last = day_plus_months(day, 1) - 1;
    reader->at = until;
    return true;
}

/* "March", "last March", "March 2025", "3 March", "the 3rd of March", "March 3, 2025". */
static bool read_month(struct reader *reader)
{
    int shift = 0;
    bool shifted = skip_shift(reader, &shift);
    if (weekday_named(next_word(reader)) >= 0) {
        reader->at++;
        skip_phrase(reader, period_articles);
        if (!isdigit((unsigned char)next_word(reader)[0]) && month_named(next_word(reader)) == 0)
            return false;
    }
    int day = skip_day_of_month(reader);
    if (day != 0)
        skip_phrase(reader, "of|de");
    int month = skip_month(reader, day != 0);
    if (month == 0)
        return false;
    if (day == 0)
        day = skip_day_of_month(reader);
    if (!shifted && skip_phrase(reader, "dernier|pasado"))
        shift = -1;
    if (!shifted && skip_phrase(reader, "prochain"))
        shift = 1;
    return place_in_year(reader, month, 1, day, shift);
}

/* "3 to 9 March" and "between the 3rd and the 9th of March". */
static bool read_days_of_month(struct reader *reader)
{
    int day = skip_day_of_month(reader);
    if (day == 0)
        return false;
    if (!skip_phrase(reader, period_to_words))
        skip_phrase(reader, period_and_words);
    skip_phrase(reader, period_articles);
    struct reader ahead = *reader;
    int last = skip_digits(&ahead, day, DAYS_IN_MONTH_MAX);
    if (last == 0 || !read_month(reader))
        return false;
    reader->found.period.first -= last - day;
    return true;
}

/* "Q1", "the first quarter of 2025", "the second half of last year", "the first three months". */
static bool read_part_of_year(struct reader *reader)
{
    static const char *const quarters[] = { "q1", "q2", "q3", "q4" };
    int index = (int)skip_one_of(reader, quarters, COUNT(quarters));
    if (index < (int)COUNT(quarters))
        return place_in_year(reader, 1 + MONTHS_IN_QUARTER * index, MONTHS_IN_QUARTER, 0, 0);
    bool final = skip_phrase(reader, period_last_words) || skip_phrase(reader, "final");
    if (!final) {
        index = (int)skip_one_of(reader, ordinals, COUNT(ordinals));
        if (index == (int)COUNT(ordinals))
            return false;
    }
    int count = skip_count(reader);
    enum unit unit = skip_unit(reader);
    int months = 0;
    if (unit == QUARTERS && count == 0)
        months = MONTHS_IN_QUARTER;
    else if (unit == HALVES && count == 0)
        months = MONTHS_IN_HALF;
    else if (unit == MONTHS && (final || index == 0))
        months = count;
    struct reader ahead = *reader;
    if (final && skip_year(&ahead) == 0)
        return false; /* "last quarter" alone is the one before this */
    int first = 1 + months * index;
    if (final)
        first = MONTHS_IN_YEAR - months + 1;
    if (months == 0 || months > MONTHS_IN_YEAR || first > MONTHS_IN_YEAR)
        return false;
    skip_phrase(reader, "of the year|des jahres|de l annee|del ano");
    return place_in_year(reader, first, months, 0, 0);
}

static int day_plus(int day, enum unit unit, int count)
{
    static const int days[NO_UNIT] = { [DAYS] = 1, [WEEKS] = 7, [WEEKENDS] = 7, [FORTNIGHTS] = 14 };
    static const int months[NO_UNIT] = { [MONTHS] = 1, [QUARTERS] = 3, [HALVES] = 6, [YEARS] = 12 };
    return day_plus_months(day, count * months[unit]) + count * days[unit];
}

/* So long a time that ends, or starts, today. */
static struct period rolling(int today, enum unit unit, int count)
{
    int other = day_plus(today, unit, count);
    if (count < 0)
        return (struct period){ other + 1, today };
    return (struct period){ today, other };
}

/* The whole week, month or year that is `shift` of them from today's. Weeks start on Monday. */
static struct period whole_unit(int today, enum unit unit, int shift)
{
    int day = day_plus(today, unit, shift);
    int monday = day - weekday_of(day);
    struct date date = date_of(day);
    int months_into_quarter = (date.month - 1) % MONTHS_IN_QUARTER;
    switch (unit) {
    case DAYS:
        return (struct period){ day, day };
    case WEEKS:
        return (struct period){ monday, monday + SUNDAY };
    case WEEKENDS:
        return (struct period){ monday + SATURDAY, monday + SUNDAY };
    case MONTHS:
        return period_of_months(date.year, date.month, 1);
    case QUARTERS:
        return period_of_months(date.year, date.month - months_into_quarter, MONTHS_IN_QUARTER);
    case YEARS:
        return period_of_months(date.year, 1, MONTHS_IN_YEAR);
    default:
        return rolling(today, unit, shift < 0 ? -1 : 1);
    }
}

/* "the last 3 months", "les 3 derniers mois", "the past year". */
static bool read_rolling(struct reader *reader)
{
    int shift = -1;
    int count = skip_count(reader);
    bool loose = skip_phrase(reader, "past|in the last|over the last|within the last");
    if (!loose && (!skip_shift(reader, &shift) || shift == 0))
        return false;
    if (count == 0)
        count = skip_count(reader);
    if (count == 0 && loose)
        count = 1;
    enum unit unit = skip_unit(reader);
    if (count == 0 || unit == NO_UNIT || unit == HALVES)
        return false;
    struct reader ahead = *reader;
    if (skip_year(&ahead) != 0)
        return false; /* "in the last quarter of 2025" */
    reader->found.period = rolling(reader->view.today, unit, shift * count);
    return true;
}

/* "two weeks ago", "vor zwei Wochen", "in three days". */
static bool read_distance(struct reader *reader)
{
    int sign = 0;
    if (skip_phrase(reader, "vor|il y a|hace"))
        sign = -1;
    else if (reader->view.forward && skip_phrase(reader, "in|dans|dentro de"))
        sign = 1;
    int count = skip_count(reader);
    enum unit unit = skip_unit(reader);
    if (skip_phrase(reader, "ago"))
        sign = -1;
    if (sign == 0 || count == 0 || unit == NO_UNIT)
        return false;
    reader->found.period = whole_unit(reader->view.today, unit, sign * count);
    return true;
}

static bool read_unit(struct reader *reader)
{
    int today = reader->view.today;
    int shift = 0;
    enum unit unit = skip_shifted_unit(reader, &shift);
    if (unit == NO_UNIT && skip_phrase(reader, period_units[WEEKENDS])) {
        unit = WEEKENDS;
        if (!reader->view.forward && weekday_of(today) < SATURDAY)
            shift = -1;
    }
    if (unit == NO_UNIT && skip_phrase(reader, "year to date|ytd|heuer"))
        unit = YEARS;
    if (unit == NO_UNIT &&
        skip_phrase(reader, "start of the year|beginning of the year|jahresanfang")) {
        reader->found.period = period_of_months(date_of(today).year, 1, 1);
        return true;
    }
    if (unit == NO_UNIT || unit == HALVES)
        return false;
    reader->found.period = whole_unit(today, unit, shift);
    return true;
}

/* "Friday", "next Friday", "vendredi dernier", "Friday next week", "next week on Friday". */
static bool read_weekday(struct reader *reader)
{
    int today = reader->view.today;
    int shift = 0;
    size_t start = reader->at;
    bool in_week = skip_shifted_unit(reader, &shift) == WEEKS;
    if (in_week) {
        skip_phrase(reader, "on|am");
    } else {
        reader->at = start;
        shift = 0;
        skip_shift(reader, &shift);
    }
    int weekday = weekday_named(next_word(reader));
    if (weekday < 0)
        return false;
    reader->at++;
    struct reader ahead = *reader;
    int week = 0;
    skip_phrase(&ahead, "of|de la");
    if (skip_shifted_unit(&ahead, &week) == WEEKS) {
        in_week = true;
        shift = week;
        reader->at = ahead.at;
    } else if (shift == 0) {
        skip_shift(reader, &shift);
    }
    int day = today - weekday_of(today) + weekday;
    bool coming = shift > 0 || (shift == 0 && reader->view.forward);
    bool today_will_do = shift == 0; /* for "Friday", but not for "next Friday" */
    if (in_week || (day == today && !today_will_do))
        day += DAYS_IN_WEEK * shift;
    else if (coming && day < today)
        day += DAYS_IN_WEEK;
    else if (!coming && day > today)
        day -= DAYS_IN_WEEK;
    reader->found.period = (struct period){ day, day };
    return true;
}

/* "On the 20th": the nearest one, in the direction that the question looks. */
static bool read_day_alone(struct reader *reader)
{
    if (!skip_phrase(reader, "on the"))
        return false;
    const char *word = next_word(reader);
    bool ordinal = word[strspn(word, "0123456789")] != '\0';
    int number = skip_day_of_month(reader);
    struct reader ahead = *reader;
    skip_phrase(&ahead, "of");
    if (!ordinal || number == 0 || skip_month(&ahead, true) != 0 ||
        skip_phrase(&ahead, period_to_words))
        return false;
    int day = reader->view.today;
    int step = reader->view.forward ? 1 : -1;
    while (date_of(day).day != number)
        day += step;
    reader->found.period = (struct period){ day, day };
    return true;
}

static bool read_year(struct reader *reader)
{
    skip_phrase(reader, "year|jahr|annee|ano");
    int year = skip_year_in_digits(reader);
    if (year == 0)
        return false;
    reader->found.period = period_of_months(year, 1, MONTHS_IN_YEAR);
    return true;
}

/* Longer forms come before the shorter ones that they start with. */
bool read_period(const struct wording *wording, size_t at, struct viewpoint view,
                 struct found *found)
{
    static bool (*const forms[])(struct reader *) = {
        read_named_day,    read_numeric_date, read_days_of_month, read_month,
        read_part_of_year, read_rolling,      read_distance,      read_weekday,
        read_unit,         read_year,         read_day_alone,
    };
    if (wording_word(wording, at)[0] == '\0')
        return false;
    for (size_t i = 0; i < COUNT(forms); i++) {
        struct reader reader = { .wording = wording, .view = view, .at = at };
        if (forms[i](&reader)) {
            *found = reader.found;
            found->from = at;
            found->until = reader.at;
            return true;
        }
    }
    return false;
}
