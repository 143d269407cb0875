#include "agents/inside/compute/period_forms.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "agents/inside/compute/dates.h"

enum unit { DAYS, WEEKS, WEEKENDS, FORTNIGHTS, MONTHS, QUARTERS, HALVES, YEARS, NO_UNIT };

static const char *const units[] = {
    [DAYS] = "day|days|tag|tage|tagen|jour|jours|dia|dias",
    [WEEKS] = "week|weeks|woche|wochen|semaine|semaines|semana|semanas",
    [WEEKENDS] = "weekend|week end|wochenende|fin de semana|finde",
    [FORTNIGHTS] = "fortnight|quinzaine|quincena",
    [MONTHS] = "month|months|monat|monats|monate|monaten|mois|mes|meses",
    [QUARTERS] = "quarter|quarters|quartal|quartals|trimestre|trimestres",
    [HALVES] = "half|halbjahr|halfte|semestre|moitie|mitad",
    [YEARS] = "year|years|jahr|jahres|jahre|jahren|an|ans|annee|annees|ano|anos",
};

static const char *const numbers[] = {
    "one|a|einem|einer|un|une|una", "two|couple of|zwei|deux|dos",
    "three|few|drei|trois|tres",    "four|vier|quatre|cuatro",
    "five|funf|cinq|cinco",         "six|sechs|seis",
    "seven|sieben|sept|siete",      "eight|acht|huit|ocho",
    "nine|neun|neuf|nueve",         "ten|zehn|dix|diez",
    "eleven|elf|onze|once",         "twelve|zwolf|douze|doce",
};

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

static const char this_words[] = "this|current|diese*|laufende*|ce|cet|cette|ces|este|esta";
static const char last_words[] = "last|previous|letzte*|vergangene*|vorige*|dernier*|passe|passee|"
                                 "pasado|pasada|ultimo*|ultima*";
static const char next_words[] = "next|coming|nachste*|kommende*|prochain*|proxim*|que viene";
static const char of_words[] = "of|in|of the|de|del|du|des|im|en";
const char period_to_words[] = "to|until|till|through|thru|bis|bis zum|a|au|al|hasta|jusqu a|"
                               "jusqu au|jusqu en";
const char period_and_words[] = "and|or|und|oder|et|ou|y|o";
const char period_articles[] = "the|dem|den|le|la|l|el";
struct reader {
    const struct wording *wording;
    struct viewpoint view;
    size_t at;
    struct found found;
};

static bool skip(struct reader *reader, const char *phrases)
{
    return wording_skip(reader->wording, &reader->at, phrases);
}

/* The place in `list` of the longest phrase that comes next, or `count`. */
static size_t skip_one_of(struct reader *reader, const char *const *list, size_t count)
{
    size_t best = count;
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t len = wording_match(reader->wording, reader->at, list[i]);
        if (len > longest) {
            best = i;
            longest = len;
        }
    }
    reader->at += longest;
    return best;
}

static enum unit skip_unit(struct reader *reader)
{
    return (enum unit)skip_one_of(reader, units, COUNT(units));
}

/* A number from `low` to `high` in digits, perhaps with an ending as in "3rd"; else 0. */
static int skip_digits(struct reader *reader, int low, int high)
{
    char *ending;
    long number = strtol(wording_word(reader->wording, reader->at), &ending, 10);
    if (number < low || number > high)
        return 0;
    if (ending[0] != '\0' && !word_is(ending, "st|nd|rd|th|er"))
        return 0;
    reader->at++;
    return (int)number;
}

static int skip_count(struct reader *reader)
{
    size_t index = skip_one_of(reader, numbers, COUNT(numbers));
    if (index < COUNT(numbers))
        return (int)index + 1;
    return skip_digits(reader, 1, 400);
}

/* -1 for "last", 1 for "next" and 0 for "this". False if none of them comes next. */
static bool skip_shift(struct reader *reader, int *shift)
{
    if (skip(reader, last_words))
        *shift = -1;
    else if (skip(reader, next_words) || skip(reader, "this coming"))
        *shift = 1;
    else if (skip(reader, this_words))
        *shift = 0;
    else
        return false;
    return true;
}

/* "last year" or "l'année dernière". */
static enum unit skip_shifted_unit(struct reader *reader, int *shift)
{
    size_t start = reader->at;
    enum unit unit = NO_UNIT;
    if (skip_shift(reader, shift)) {
        unit = skip_unit(reader);
    } else {
        unit = skip_unit(reader);
        bool english = wording_match(reader->wording, reader->at, "last|next|this") > 0;
        if (skip(reader, "before last"))
            *shift = -2;
        else if (skip(reader, "after next"))
            *shift = 2;
        else if (english || !skip_shift(reader, shift))
            unit = NO_UNIT; /* "a month last year" is not last month */
    }
    if (unit == NO_UNIT)
        reader->at = start;
    return unit;
}

/* The year after a month or a quarter: "2025", "of 2025", "last year". 0 if there is none. */
static int skip_year(struct reader *reader)
{
    size_t start = reader->at;
    skip(reader, of_words);
    int year = skip_digits(reader, 1970, 2099);
    if (year != 0)
        return year;
    int shift = 0;
    skip(reader, period_articles);
    if (skip_shifted_unit(reader, &shift) == YEARS)
        return date_of(reader->view.today).year + shift;
    reader->at = start;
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
    int years = 0;
    if (shift < 0)
        years = period.last >= today ? -1 : 0;
    else if (shift > 0)
        years = period.first <= today ? 1 : 0;
    else if (reader->view.forward)
        years = period.last < today ? 1 : 0;
    else
        years = period.first > today ? -1 : 0;
    reader->found.period = settled ? period : period_plus_years(period, years);
    reader->found.year_guessed = !settled && shift == 0;
    return true;
}

static bool read_named_day(struct reader *reader)
{
    for (size_t i = 0; i < COUNT(named_days); i++) {
        if (skip(reader, named_days[i].phrases)) {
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
    struct written_date date;
    if (until < reader->at + 2 || !date_parse(text, &date))
        return false;
    int day = date.days[DAY_FIRST];
    if (day == NO_DAY)
        day = date.days[MONTH_FIRST];
    if (day == NO_DAY)
        return false;
    reader->found.period = (struct period){ day, day };
    if (until == reader->at + 2)
        reader->found.period.last = day_plus_months(day, 1) - 1;
    reader->at = until;
    return true;
}

/* Some names of months are everyday words too: "may I", "two weeks ago", "take out". */
static int skip_month(struct reader *reader, bool beside_number)
{
    const char *word = wording_word(reader->wording, reader->at);
    if (word_is(word, "ago|out|set|gen|mag|lug|marco"))
        return 0;
    if (!beside_number && word_is(word, "may|mar|jan")) {
        const char *next = wording_word(reader->wording, reader->at + 1);
        const char *before = reader->at > 0 ? reader->wording->words[reader->at - 1].folded : "";
        bool dated = isdigit((unsigned char)next[0]) || month_named(next) != 0;
        if (month_named(before) != 0)
            dated = true;
        if (!dated && !word_is(before, "in|of|for|from|since|between|and|or|to|until|during|last|"
                                       "next|this|about|before|after|than|through|over"))
            return 0;
    }
    int month = month_named(word);
    if (month != 0)
        reader->at++;
    return month;
}

/* "March", "last March", "March 2025", "3 March", "the 3rd of March", "March 3, 2025". */
static bool read_month(struct reader *reader)
{
    int shift = 0;
    bool shifted = skip_shift(reader, &shift);
    if (weekday_named(wording_word(reader->wording, reader->at)) >= 0) {
        reader->at++;
        skip(reader, period_articles);
        if (!isdigit((unsigned char)wording_word(reader->wording, reader->at)[0]) &&
            month_named(wording_word(reader->wording, reader->at)) == 0)
            return false;
    }
    int day = skip_digits(reader, 1, 31);
    if (day != 0)
        skip(reader, "of|de");
    int month = skip_month(reader, day != 0);
    if (month == 0)
        return false;
    if (day == 0)
        day = skip_digits(reader, 1, 31);
    if (!shifted && skip(reader, "dernier|pasado"))
        shift = -1;
    if (!shifted && skip(reader, "prochain"))
        shift = 1;
    return place_in_year(reader, month, 1, day, shift);
}

/* "3 to 9 March" and "between the 3rd and the 9th of March". */
static bool read_days_of_month(struct reader *reader)
{
    int day = skip_digits(reader, 1, 31);
    if (day == 0)
        return false;
    if (!skip(reader, period_to_words))
        skip(reader, period_and_words);
    skip(reader, period_articles);
    struct reader ahead = *reader;
    int last = skip_digits(&ahead, day, 31);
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
    if (index < 4)
        return place_in_year(reader, 1 + 3 * index, 3, 0, 0);
    bool final = skip(reader, last_words) || skip(reader, "final");
    if (!final)
        index = (int)skip_one_of(reader, ordinals, COUNT(ordinals));
    if (!final && index == 4)
        return false;
    int count = skip_count(reader);
    enum unit unit = skip_unit(reader);
    int months = 0;
    if (unit == QUARTERS && count == 0)
        months = 3;
    else if (unit == HALVES && count == 0)
        months = 6;
    else if (unit == MONTHS && (final || index == 0))
        months = count;
    struct reader ahead = *reader;
    if (final && skip_year(&ahead) == 0)
        return false; /* "last quarter" alone is the one before this */
    int first = final ? 13 - months : 1 + months * index;
    if (months == 0 || months > 12 || first > 12)
        return false;
    skip(reader, "of the year|des jahres|de l annee|del ano");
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
    switch (unit) {
    case DAYS:
        return (struct period){ day, day };
    case WEEKS:
        return (struct period){ monday, monday + 6 };
    case WEEKENDS:
        return (struct period){ monday + 5, monday + 6 };
    case MONTHS:
        return period_of_months(date.year, date.month, 1);
    case QUARTERS:
        return period_of_months(date.year, date.month - (date.month - 1) % 3, 3);
    case YEARS:
        return period_of_months(date.year, 1, 12);
    default:
        return rolling(today, unit, shift < 0 ? -1 : 1);
    }
}

/* "the last 3 months", "les 3 derniers mois", "the past year". */
static bool read_rolling(struct reader *reader)
{
    int shift = -1;
    int count = skip_count(reader);
    bool loose = skip(reader, "past|in the last|over the last|within the last");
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
    if (skip(reader, "vor|il y a|hace"))
        sign = -1;
    else if (reader->view.forward && skip(reader, "in|dans|dentro de"))
        sign = 1;
    int count = skip_count(reader);
    enum unit unit = skip_unit(reader);
    if (skip(reader, "ago"))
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
    if (unit == NO_UNIT && skip(reader, units[WEEKENDS])) {
        unit = WEEKENDS;
        if (!reader->view.forward && weekday_of(today) < 5)
            shift = -1;
    }
    if (unit == NO_UNIT && skip(reader, "year to date|ytd|heuer"))
        unit = YEARS;
    if (unit == NO_UNIT && skip(reader, "start of the year|beginning of the year|jahresanfang")) {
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
        skip(reader, "on|am");
    } else {
        reader->at = start;
        shift = 0;
        skip_shift(reader, &shift);
    }
    int weekday = weekday_named(wording_word(reader->wording, reader->at));
    if (weekday < 0)
        return false;
    reader->at++;
    struct reader ahead = *reader;
    int week = 0;
    skip(&ahead, "of|de la");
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
        day += 7 * shift;
    else if (coming && day < today)
        day += 7;
    else if (!coming && day > today)
        day -= 7;
    reader->found.period = (struct period){ day, day };
    return true;
}

/* "On the 20th": the nearest one, in the direction that the question looks. */
static bool read_day_alone(struct reader *reader)
{
    if (!skip(reader, "on the"))
        return false;
    const char *word = wording_word(reader->wording, reader->at);
    bool ordinal = word[strspn(word, "0123456789")] != '\0';
    int number = skip_digits(reader, 1, 31);
    struct reader ahead = *reader;
    skip(&ahead, "of");
    if (!ordinal || number == 0 || skip_month(&ahead, true) != 0 || skip(&ahead, period_to_words))
        return false;
    int day = reader->view.today;
    while (date_of(day).day != number)
        day += reader->view.forward ? 1 : -1;
    reader->found.period = (struct period){ day, day };
    return true;
}

static bool read_year(struct reader *reader)
{
    skip(reader, "year|jahr|annee|ano");
    int year = skip_digits(reader, 1970, 2099);
    if (year == 0)
        return false;
    reader->found.period = period_of_months(year, 1, 12);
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
