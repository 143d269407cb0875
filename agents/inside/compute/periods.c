#include "agents/inside/compute/periods.h"

#include <ctype.h>
#include <string.h>

#include "agents/inside/compute/period_forms.h"

static const char each_words[] = "a|per|each|every|many|pro|par|por";
static const char year_ends[] = "end of|ende|fin|fin de|finales de";
static const char starts[] = "start of|beginning of|anfang|debut|debut de|principios de";
/* A total that passed over one of these would be for the wrong days. */
static const char unclear_words[] =
    "spring|summer|autumn|winter|christmas|easter|tax year|financial year|fiscal year|school year|"
    "term|ago|since|before|until|weekends|weekdays|mondays|tuesdays|wednesdays|thursdays|fridays|"
    "saturdays|sundays|half of|early|late|mid|fruhling|sommer|herbst|weihnachten|ostern|seit|"
    "printemps|automne|hiver|noel|paques|depuis|primavera|verano|otono|invierno|navidad|desde";

/* Whether one of the phrases, and perhaps an article, stands just before the period. It then
 * becomes a part of it. */
static bool follows(const struct wording *wording, struct found *found, const char *phrases)
{
    for (size_t back = 1; back <= 4 && back <= found->from; back++) {
        size_t at = found->from - back;
        if (!wording_skip(wording, &at, phrases))
            continue;
        if (at < found->from)
            wording_skip(wording, &at, period_articles);
        if (at == found->from) {
            found->from -= back;
            return true;
        }
    }
    return false;
}

static bool dash_before(const struct wording *wording, size_t at)
{
    struct slice word = wording->words[at - 1].source;
    const char *gap = word.ptr + word.len;
    struct slice between = { gap, (size_t)(wording->words[at].source.ptr - gap) };
    between = slice_trim(between);
    return slice_starts(between, "-") || slice_starts(between, "–");
}

/* In "March to May 2025", and in "November 2024 to February", one end gives the other its year. */
static void share_year(struct found *start, struct found *end)
{
    if (start->year_guessed) {
        int years = date_of(end->period.last).year - date_of(start->period.first).year;
        start->period = period_plus_years(start->period, years);
        if (start->period.first > end->period.last)
            start->period = period_plus_years(start->period, -1);
    } else if (end->year_guessed) {
        int years = date_of(start->period.first).year - date_of(end->period.last).year;
        end->period = period_plus_years(end->period, years);
        if (end->period.last < start->period.first)
            end->period = period_plus_years(end->period, 1);
    }
    start->year_guessed = start->year_guessed && end->year_guessed;
    end->year_guessed = start->year_guessed;
}

/* Takes "to May" into the period before it, or opens one end for "since" and "before". */
static void widen(const struct wording *wording, struct viewpoint view, struct found *found)
{
    if (!follows(wording, found, starts))
        follows(wording, found, "month of|monat|mois de|mois d|mes de");
    bool to_its_end = follows(wording, found, year_ends);
    bool between = follows(wording, found, "between|zwischen|entre");
    size_t at = found->until;
    bool joined = wording_skip(wording, &at, between ? period_and_words : period_to_words);
    if (!joined && at < wording->count)
        joined = dash_before(wording, at);
    wording_skip(wording, &at, period_articles);
    wording_skip(wording, &at, year_ends);
    struct found end;
    if (joined && wording_skip(wording, &at, "now|date|jetzt|maintenant|ahora")) {
        found->period.last = view.today;
        found->until = at;
    } else if (joined && read_period(wording, at, view, &end)) {
        share_year(found, &end);
        found->period.last = end.period.last;
        found->until = end.until;
        /* "Monday to Friday", asked on a Wednesday. */
        if (found->period.first > found->period.last &&
            found->period.first - found->period.last < 7)
            found->period.first -= 7;
    } else if (follows(wording, found, "since|seit|depuis|desde|ab|a partir de")) {
        if (to_its_end)
            found->period.first = found->period.last + 1;
        found->period.last = found->period.first <= view.today ? view.today : LATEST_DAY;
    } else if (follows(wording, found, "after|nach|apres|despues de")) {
        found->period = (struct period){ found->period.last + 1, LATEST_DAY };
    } else if (follows(wording, found, "before|vor|avant|antes de")) {
        int last = to_its_end ? found->period.last : found->period.first - 1;
        found->period = (struct period){ view.forward ? view.today : EARLIEST_DAY, last };
    } else if (follows(wording, found, "until|till|up to|bis|bis zum|jusqu a*|jusqu en|hasta")) {
        found->period.first = view.forward ? view.today : EARLIEST_DAY;
    } else if (wording_skip(wording, &found->until, "onward|onwards")) {
        found->period.last = LATEST_DAY;
    }
}

/* "The last week of March" is neither last week nor March, and there is no "31 February". */
static bool is_part_of_something(const struct wording *wording, const struct found *found)
{
    if (found->from == 0)
        return false;
    const char *before = wording->words[found->from - 1].folded;
    if (isdigit((unsigned char)before[0]) && !wording->words[found->from - 1].used)
        return strlen(before) <= 2 && month_named(wording->words[found->from].folded) != 0;
    if (found->from < 2 || !word_is(before, "of|in|im|de|du|del"))
        return false;
    const char *part = wording->words[found->from - 2].folded;
    bool each = found->from > 2 && word_is(wording->words[found->from - 3].folded, each_words);
    if (word_is(part, "week*|days|woche*|semaine*|semana*"))
        return !each;
    return word_is(part, "end|start|beginning|middle|part|rest") && word_is(before, "of");
}

/* "2025/26" is a year that starts on a day which we do not know. */
static bool splits_a_year(const struct wording *wording, const struct found *found)
{
    struct slice word = wording->words[found->until - 1].source;
    const char *after = word.ptr + word.len;
    return (after[0] == '/' || after[0] == '-') && isdigit((unsigned char)after[1]);
}

struct periods periods_take(struct wording *wording, struct viewpoint view)
{
    struct periods periods = { 0 };
    struct found all[PERIODS_MAX];
    wording_take(wording, "por la manana|de la manana|am morgen"); /* morning, not tomorrow */
    for (size_t at = 0; at < wording->count; at++) {
        struct found found;
        if (!read_period(wording, at, view, &found))
            continue;
        widen(wording, view, &found);
        wording_use(wording, found.from, found.until);
        if (periods.count == PERIODS_MAX || found.period.first > found.period.last ||
            splits_a_year(wording, &found) || is_part_of_something(wording, &found))
            periods.unclear = true;
        else
            all[periods.count++] = found;
    }
    /* In "March and April 2025" both are of 2025. */
    int year = 0;
    for (size_t i = 0; i < periods.count; i++)
        if (!all[i].year_guessed)
            year = date_of(all[i].period.last).year;
    periods.year_guessed = periods.count > 0 && year == 0;
    for (size_t i = 0; i < periods.count; i++) {
        periods.items[i] = all[i].period;
        if (all[i].year_guessed && year != 0)
            periods.items[i] =
                period_plus_years(all[i].period, year - date_of(all[i].period.last).year);
    }
    if (wording_has(wording, unclear_words))
        periods.unclear = true;
    return periods;
}
