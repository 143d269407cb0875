#include "agents/inside/compute/period_words.h"

#include <ctype.h>
#include <stdlib.h>

/* Other numbers are more likely amounts. */
enum {
    YEAR_NAMED_FIRST = 1970,
    YEAR_NAMED_LAST = 2099,
    UNITS_COUNTED_MAX = 400, /* leaves room for "the last 365 days" */
};

const char *const period_units[NO_UNIT] = {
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

static const char this_words[] = "this|current|diese*|laufende*|ce|cet|cette|ces|este|esta";
const char period_last_words[] = "last|previous|letzte*|vergangene*|vorige*|dernier*|passe|passee|"
                                 "pasado|pasada|ultimo*|ultima*";
static const char next_words[] = "next|coming|nachste*|kommende*|prochain*|proxim*|que viene";
static const char of_words[] = "of|in|of the|de|del|du|des|im|en";
const char period_to_words[] = "to|until|till|through|thru|bis|bis zum|a|au|al|hasta|jusqu a|"
                               "jusqu au|jusqu en";
const char period_and_words[] = "and|or|und|oder|et|ou|y|o";
const char period_articles[] = "the|dem|den|le|la|l|el";

const char *next_word(const struct reader *reader)
{
    return wording_word(reader->wording, reader->at);
}

bool skip_phrase(struct reader *reader, const char *phrases)
{
    return wording_skip(reader->wording, &reader->at, phrases);
}

size_t skip_one_of(struct reader *reader, const char *const *list, size_t count)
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

enum unit skip_unit(struct reader *reader)
{
    return (enum unit)skip_one_of(reader, period_units, COUNT(period_units));
}

int skip_digits(struct reader *reader, int low, int high)
{
    char *ending;
    long number = strtol(next_word(reader), &ending, 10);
    if (number < low || number > high)
        return 0;
    if (ending[0] != '\0' && !word_is(ending, "st|nd|rd|th|er"))
        return 0;
    reader->at++;
    return (int)number;
}

int skip_day_of_month(struct reader *reader)
{
    return skip_digits(reader, 1, DAYS_IN_MONTH_MAX);
}

int skip_year_in_digits(struct reader *reader)
{
    return skip_digits(reader, YEAR_NAMED_FIRST, YEAR_NAMED_LAST);
}

int skip_count(struct reader *reader)
{
    size_t index = skip_one_of(reader, numbers, COUNT(numbers));
    if (index < COUNT(numbers))
        return (int)index + 1;
    return skip_digits(reader, 1, UNITS_COUNTED_MAX);
}

bool skip_shift(struct reader *reader, int *shift)
{
    if (skip_phrase(reader, period_last_words))
        *shift = -1;
    else if (skip_phrase(reader, next_words) || skip_phrase(reader, "this coming"))
        *shift = 1;
    else if (skip_phrase(reader, this_words))
        *shift = 0;
    else
        return false;
    return true;
}

enum unit skip_shifted_unit(struct reader *reader, int *shift)
{
    size_t start = reader->at;
    enum unit unit = NO_UNIT;
    if (skip_shift(reader, shift)) {
        unit = skip_unit(reader);
    } else {
        unit = skip_unit(reader);
        bool english = wording_match(reader->wording, reader->at, "last|next|this") > 0;
        if (skip_phrase(reader, "before last"))
            *shift = -2;
        else if (skip_phrase(reader, "after next"))
            *shift = 2;
        else if (english || !skip_shift(reader, shift))
            unit = NO_UNIT; /* "a month last year" is not last month */
    }
    if (unit == NO_UNIT)
        reader->at = start;
    return unit;
}

int skip_year(struct reader *reader)
{
    size_t start = reader->at;
    skip_phrase(reader, of_words);
    int year = skip_year_in_digits(reader);
    if (year != 0)
        return year;
    int shift = 0;
    skip_phrase(reader, period_articles);
    if (skip_shifted_unit(reader, &shift) == YEARS)
        return date_of(reader->view.today).year + shift;
    reader->at = start;
    return 0;
}

/* Whether the words on either side of the next one are such as stand beside a month. */
static bool stands_like_a_month(const struct reader *reader)
{
    const char *after = wording_word(reader->wording, reader->at + 1);
    if (isdigit((unsigned char)after[0]) || month_named(after) != 0)
        return true;
    if (reader->at == 0)
        return false;
    const char *before = reader->wording->words[reader->at - 1].folded;
    if (month_named(before) != 0)
        return true;
    return word_is(before, "in|of|for|from|since|between|and|or|to|until|during|last|"
                           "next|this|about|before|after|than|through|over");
}

/* Some names of months are everyday words too: "may I", "two weeks ago", "take out". */
int skip_month(struct reader *reader, bool beside_number)
{
    const char *word = next_word(reader);
    if (word_is(word, "ago|out|set|gen|mag|lug|marco"))
        return 0;
    if (word_is(word, "may|mar|jan") && !beside_number && !stands_like_a_month(reader))
        return 0;
    int month = month_named(word);
    if (month != 0)
        reader->at++;
    return month;
}
