#include "airlock/inside/worker/spelling_amounts.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "airlock/brief.h"
#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/spelling_names.h"
#include "airlock/inside/worker/spelling_number.h"

static bool is_unlisted(const char *entry)
{
    return entry != NULL && strcmp(entry, UNLISTED) == 0;
}

/* The entry of `list` that `name` spells, in any ASCII case. */
static const char *entry_spelled(struct slice name, const char *list, struct arena *arena)
{
    struct slice entry;
    for (struct slice rest = slice_of(list); slice_split(&rest, ',', &entry);)
        if (entry.len == name.len && strncasecmp(entry.ptr, name.ptr, name.len) == 0)
            return arena_text(arena, entry);
    return NULL;
}

static bool is_among(const char *entry, const char *list, struct arena *arena)
{
    return entry_spelled(slice_of(entry), list, arena) != NULL;
}

/* The entry that `text` names: NULL if it names none, and UNLISTED if it names two. */
static const char *entry_named(const char *names, struct slice text)
{
    const char *entry = NULL;
    for (struct match name = { 0 }; pattern_next(names, text, &name);) {
        if (entry != NULL && strcmp(entry, name.mark) != 0)
            return UNLISTED;
        entry = name.mark;
    }
    return entry;
}

static const char *rounded(double number, int digits, struct arena *arena)
{
    /* The nudge makes 185 round up, as people expect. */
    double near = strtod(arena_printf(arena, "%.*e", digits - 1, number * (1 + 1e-12)), NULL);
    if (near == 0)
        return "0";
    char *text = arena_printf(arena, "%.7f", near);
    size_t len = strlen(text);
    while (text[len - 1] == '0')
        len--;
    if (text[len - 1] == '.')
        len--;
    text[len] = '\0';
    return text;
}

/* The unit that is the whole of `name`. */
static const char *unit_named(struct slice name, struct arena *arena)
{
    /* In another case these would be on the list, as other units. */
    if (pattern_found("(?-i)^(?:M|mM|Mg|[GT]b|MBps|ms)$", name))
        return NULL;
    const char *unit = entry_spelled(name, brief_units, arena);
    if (unit != NULL)
        return unit;
    struct match match;
    if (pattern_starts(unit_names, name, &match) && match.group[0].len == name.len)
        return match.mark;
    /* The list has some units as plurals, and some without. */
    if (name.len > 2 && slice_ends(name, "s"))
        return entry_spelled((struct slice){ name.ptr, name.len - 1 }, brief_units, arena);
    if (name.len > 2)
        return entry_spelled(slice_of(arena_printf(arena, "%.*ss", (int)name.len, name.ptr)),
                             brief_units, arena);
    return NULL;
}

/* What is counted in "2 adults" or "2 small dogs", but not in "4 star rooms". */
static const char *counted_after(struct slice text, struct arena *arena)
{
    struct match counted = { 0 };
    struct match between;
    if (!pattern_next(counted_names, text, &counted))
        return NULL;
    struct slice gap = { text.ptr, (size_t)(counted.group[0].ptr - text.ptr) };
    if (!pattern_starts("[\\s-]*+(?:(\\pL++)\\s++)?$", gap, &between))
        return NULL;
    if (has_number(gap) || unit_named(between.group[1], arena) != NULL)
        return NULL;
    /* "2 adults and 3 children" are two details. */
    struct slice rest = slice_skip(text, counted.next);
    if (has_number(rest) && pattern_found(counted_names, rest))
        return NULL;
    return counted.mark;
}

/* What is counted in "Adults: 2". */
static const char *counted_before(struct slice text)
{
    for (struct match counted = { 0 }; pattern_next(counted_names, text, &counted);) {
        struct match gap;
        if (pattern_starts("[\\s:=]*+$", slice_skip(text, counted.next), &gap))
            return counted.mark;
    }
    return NULL;
}

const char *spell_count(struct slice text, struct arena *arena)
{
    struct number number;
    if (!number_find(text, &number) || number.doubtful_mark != 0 || has_number(number.before))
        return NULL;
    const char *counted;
    if (pattern_found("\\w", number.after))
        counted = counted_after(number.after, arena);
    else
        counted = counted_before(number.before);
    if (counted == NULL)
        return NULL;
    return arena_printf(arena, "%g %s", number.value, counted);
}

static const char *first_code(const char *pattern, struct slice text, struct arena *arena)
{
    for (struct match word = { 0 }; pattern_next(pattern, text, &word);) {
        const char *code = entry_spelled(word.group[0], brief_currencies, arena);
        if (code != NULL)
            return code;
    }
    return NULL;
}

/* A code outranks a sign, as in "$40 CAD". In small letters, some codes are only words. */
static const char *currency_in(struct slice text, struct arena *arena)
{
    const char *currency = first_code("(?-i)(?<!\\pL)[A-Z]{3}(?!\\pL)", text, arena);
    if (currency == NULL)
        currency = first_code("(?<!\\pL)(?!try|rub|cop|ron)[a-z]{3}(?!\\pL)", text, arena);
    if (currency == NULL)
        currency = entry_named(currency_names, text);
    return currency;
}

/* A price has a third decimal only where it counts, as for fuel, so 3.000 and 1,250 are in the
 * thousands. Any other is, if its mark parts thousands in the way that its currency is written. */
static bool money_is_in_thousands(const struct number *number, const char *currency,
                                  struct arena *arena)
{
    if (number->last_zeros > 0)
        return true;
    bool sign_follows = pattern_found("^\\s?\\pL{0,2}\\p{Sc}", number->after);
    if (is_among(currency, "USD,GBP,CAD,AUD,NZD,JPY,CNY,INR,KRW,SGD,HKD,MXN", arena))
        return number->doubtful_mark == ',' && !sign_follows;
    return number->doubtful_mark == '.' && pattern_found("^\\s?(?:€|euro)", number->after);
}

/* Takes "k" or "million" off what follows the number. One if there is none; zero if it is unknown.
 */
static double take_scale(struct slice *after)
{
    struct match scale;
    if (!pattern_starts(scale_names, *after, &scale))
        return 1;
    *after = slice_skip(*after, scale.group[0].len);
    return strtod(scale.mark, NULL);
}

static const char other_purposes[] =
    "\\b(?:deductible|excess|co-?pay|deposit|down payment|refund|fine|penalty|discount|limit of "
    "cover|"
    "coverage|savings|interest|tax|selbstbe\\w+|kaution|anzahlung|erstattung|bußgeld|rabatt|"
    "zinsen|steuer|franchise|caution|acompte|amende|franquicia|deducible|fianza|multa)\\b";

/* "For 2 nights" says what the money is for, and not how often it is paid. */
static struct slice without_what_it_is_for(struct slice after)
{
    struct match tail = { 0 };
    if (!pattern_next("\\b(?:for|für|pour|para) \\S+", after, &tail) || !has_number(tail.group[0]))
        return after;
    if (pattern_found("\\p{Sc}|\\b(?:per|pro|par|por|each|an?|im|al)\\b|/",
                      slice_skip(after, tail.next)))
        return after;
    return (struct slice){ after.ptr, (size_t)(tail.group[0].ptr - after.ptr) };
}

const char *spell_money(struct slice text, struct arena *arena)
{
    struct number number;
    if (!number_find(text, &number))
        return NULL;
    double scale = take_scale(&number.after);
    struct slice after = without_what_it_is_for(number.after);
    struct slice words = slice_of(arena_printf(arena, "%.*s %.*s", (int)number.before.len,
                                               number.before.ptr, (int)after.len, after.ptr));
    if (scale == 0 || has_number(words))
        return NULL;

    const char *currency = currency_in(words, arena);
    const char *period = entry_named(period_names, words);
    if (currency == NULL || is_unlisted(currency) || is_unlisted(period))
        return NULL;
    if (number.doubtful_mark != 0) {
        if (scale > 1 || !money_is_in_thousands(&number, currency, arena))
            return NULL;
        scale = 1000;
    }

    if (pattern_found(other_purposes, words)) /* as a budget or a price, it would mislead */
        return NULL;
    const char *purpose = "budget";
    struct match named = { 0 };
    if (pattern_next(purpose_names, words, &named))
        purpose = named.mark;
    const char *amount = rounded(number.value * scale, BRIEF_MONEY_DIGITS, arena);
    if (period == NULL)
        return arena_printf(arena, "%s %s %s", purpose, amount, currency);
    return arena_printf(arena, "%s %s %s %s", purpose, amount, currency, period);
}

/* For a number with a doubtful mark: 1000 if the mark parts thousands, 1 if it parts decimals, and
 * 0 if the unit does not tell, as in "1.250 kg". */
static double quantity_scale(const struct number *number, const char *unit, struct arena *arena)
{
    static const char english[] = "miles,miles a year,feet,square feet,lb,gallons,acres,BTU";
    static const char whole[] = "km,km a year,kWh,kcal,IU,W,square meters,hours,points";
    if (strcmp(unit, "%") == 0)
        return number->last_zeros == 0 ? 1 : 0;
    if (number->last_zeros == 3)
        return 1000;
    if (number->doubtful_mark == ',' && is_among(unit, english, arena))
        return 1000;
    if (number->last_zeros > 0 && is_among(unit, whole, arena))
        return 1000;
    return 0;
}

const char *spell_quantity(struct slice text, struct arena *arena)
{
    struct number number;
    struct match name;
    if (!number_find(text, &number) || has_number(number.before))
        return NULL;
    if (!pattern_starts("[\\s-]*+(.+?)\\.?$", number.after, &name))
        return NULL;
    const char *unit = unit_named(name.group[1], arena);
    if (unit == NULL)
        return NULL;
    double scale = 1;
    if (number.doubtful_mark != 0)
        scale = quantity_scale(&number, unit, arena);
    if (scale == 0)
        return NULL;
    const char *amount = rounded(number.value * scale, BRIEF_QUANTITY_DIGITS, arena);
    return arena_printf(arena, "%s %s", amount, unit);
}
