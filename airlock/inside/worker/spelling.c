#include "airlock/inside/worker/spelling.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>
#include <unicode/uchar.h>

#include "airlock/brief.h"
#include "airlock/inside/common/pattern.h"
#include "airlock/inside/normalize/normalize.h"
#include "base/utf8.h"

enum { VALUE_MAX = 200 };

/* Other names for the entries of a list, as "name=entry". */
static const char counted_names[] =
    "child=children,kid=children,person=people,guest=people,traveler=people,traveller=people,"
    "baby=infants,babies=infants,dog=pets,cat=pets,vehicle=cars";
static const char purpose_names[] =
    "cost=price,quote=price,charge=price,charged=price,fee=price,paid=price,premium=price,"
    "rent=price,loan=debt,owed=debt,mortgage=debt,salary=income,wage=income";
static const char currency_names[] =
    "$=USD,dollar=USD,€=EUR,euro=EUR,£=GBP,pound=GBP,¥=JPY,円=JPY,yen=JPY,元=CNY,yuan=CNY,₹=INR,"
    "rs=INR,rupee=INR,₩=KRW,won=KRW,c$=CAD,ca$=CAD,a$=AUD,au$=AUD,nz$=NZD,us$=USD,r$=BRL,hk$=HKD,"
    "s$=SGD,franc=CHF,zł=PLN,kč=CZK,₽=RUB,руб=RUB,₴=UAH,₺=TRY,₪=ILS";
static const char period_names[] =
    "hour=an hour,hourly=an hour,night=a night,nightly=a night,day=a day,daily=a day,week=a week,"
    "weekly=a week,month=a month,mo=a month,monthly=a month,year=a year,yr=a year,yearly=a year,"
    "annual=a year,annually=a year,person=a person,each=a person";
static const char unit_names[] =
    "percent=%,per cent=%,yr=years,year old=years old,year-old=years old,h=hours,hr=hours,"
    "min=minutes,ug=mcg,µg=mcg,μg=mcg,gram=g,kilo=kg,kilogram=kg,pound=lb,ounce=oz,liter=L,litre=L,"
    "gal=gallons,meter=m,metre=m,kilometer=km,in=inches,inch=inches,ft=feet,foot=feet,mi=miles,"
    "miles per year=miles a year,miles/year=miles a year,km per year=km a year,km/year=km a year,"
    "sq ft=square feet,sqft=square feet,ft²=square feet,m²=square meters,m2=square meters,"
    "m³=cubic meters,°c=degrees C,c=degrees C,celsius=degrees C,°f=degrees F,f=degrees F,"
    "fahrenheit=degrees F,watt=W,volt=V,amp=A,calorie=kcal,µg/l=mcg/L,μg/l=mcg/L,ug/l=mcg/L,"
    "µg/dl=mcg/dL,μg/dl=mcg/dL,ug/dl=mcg/dL,µmol/l=umol/L,μmol/l=umol/L,mu/l=mIU/L,uiu/ml=mIU/L";
static const char small_numbers[] =
    "zero,one,two,three,four,five,six,seven,eight,nine,ten,eleven,twelve";

/* Blind to ASCII case, and to a plural's s. */
static bool same_name(struct slice a, struct slice b)
{
    struct slice longer = a.len > b.len ? a : b;
    size_t len = a.len > b.len ? b.len : a.len;
    bool plural =
        len > 1 && longer.len == len + 1 && tolower((unsigned char)longer.ptr[len]) == 's';
    return (a.len == b.len || plural) && strncasecmp(a.ptr, b.ptr, len) == 0;
}

static const char *entry_named(struct slice name, const char *list, const char *other_names,
                               struct arena *arena)
{
    name = slice_trim(name);
    for (struct slice rest = slice_of(list), entry; slice_split(&rest, ',', &entry);)
        if (same_name(name, entry))
            return arena_text(arena, entry);
    for (struct slice rest = slice_of(other_names), pair, other; slice_split(&rest, ',', &pair);)
        if (slice_split(&pair, '=', &other) && same_name(name, other))
            return arena_text(arena, pair);
    return NULL;
}

/* The first word or currency sign in `text` that names an entry. */
static const char *entry_among(struct slice text, const char *list, const char *other_names,
                               struct arena *arena)
{
    const char *entry = NULL;
    for (struct match word = { 0 };
         entry == NULL && pattern_next("\\pL{0,2}\\p{Sc}|\\pL+", text, &word);)
        entry = entry_named(word.group[0], list, other_names, arena);
    return entry;
}

/* Finds the first number, and what follows it. A mark before exactly three digits groups them,
 * unless it is a lone point. */
static bool find_number(struct slice text, double *number, struct slice *after)
{
    static const char pattern[] =
        "((?<![\\pL0-9])[-−])?(?|([1-9][0-9]{0,2}(?:[, '\\x{A0}\\x{202F}][0-9]{3})+(?![0-9]))"
        "|([1-9][0-9]{0,2}(?:(?:\\.[0-9]{3}){2,}|\\.[0-9]{3}(?=,[0-9])))|([0-9]+)|()(?=\\.[0-9]))"
        "(?:[.,]([0-9]+))?";
    struct match found = { 0 };
    if (pattern_next(pattern, text, &found)) {
        *number = 0;
        for (int group = 2; group <= 3; group++)
            for (size_t i = 0; i < found.group[group].len; i++)
                if (isdigit((unsigned char)found.group[group].ptr[i]))
                    *number = *number * 10 + (found.group[group].ptr[i] - '0');
        *number /= pow(10, (double)found.group[3].len) * (found.group[1].len > 0 ? -1 : 1);
        *after = slice_skip(text, found.next);
        return true;
    }
    while (pattern_next("\\pL+", text, &found)) {
        int count = 0;
        for (struct slice rest = slice_of(small_numbers), name; slice_split(&rest, ',', &name);
             count++)
            if (same_name(found.group[0], name)) {
                *number = count;
                *after = slice_skip(text, found.next);
                return true;
            }
    }
    return false;
}

static const char *rounded(double number, int digits, struct arena *arena)
{
    double near = strtod(arena_printf(arena, "%.*e", digits - 1, number * (1 + 1e-12)), NULL);
    char *text = arena_printf(arena, "%.7f", near == 0 ? 0 : near);
    size_t len = strlen(text);
    while (text[len - 1] == '0')
        len--;
    text[text[len - 1] == '.' ? len - 1 : len] = '\0';
    return text;
}

/* The task that shares most words with the text, so that "trip" will do. */
static const char *spell_task(struct slice text, struct arena *arena)
{
    struct slice best = { 0 };
    size_t most = 0;
    bool tied = false;
    for (struct slice rest = slice_of(brief_tasks), task; slice_split(&rest, ',', &task);) {
        size_t shared = 0;
        for (struct match word = { 0 }; pattern_next("\\pL{3,}", text, &word);)
            for (struct slice words = task, other; slice_split(&words, ' ', &other);)
                shared += same_name(word.group[0], other);
        tied = shared == most || (tied && shared < most);
        if (shared > most) {
            best = task;
            most = shared;
        }
    }
    return tied ? NULL : arena_text(arena, best);
}

static const char *spell_count(struct slice text, struct arena *arena)
{
    double number;
    struct slice after;
    const char *counted = entry_among(text, brief_counted, counted_names, arena);
    if (counted == NULL || !find_number(text, &number, &after))
        return NULL;
    return arena_printf(arena, "%g %s", number, counted);
}

static const char *spell_money(struct slice text, struct arena *arena)
{
    double number;
    struct slice after;
    struct match code = { 0 };
    const char *currency = NULL; /* a code outranks a sign: "$40 CAD" */
    while (currency == NULL && pattern_next("(?-i)(?<!\\pL)[A-Z]{3}(?!\\pL)", text, &code))
        currency = entry_named(code.group[0], brief_currencies, "", arena);
    if (currency == NULL)
        currency = entry_among(text, brief_currencies, currency_names, arena);
    if (currency == NULL || !find_number(text, &number, &after))
        return NULL;
    if (pattern_found("^ ?(k|thousand)\\b", after) ||
        pattern_found("(?<![0-9.,])[1-9][0-9]{0,2}\\.[0-9]{3}(?![0-9.,])", text))
        number *= 1e3; /* no price has three decimals, so 3.000 is three thousand */
    else if (pattern_found("^ ?(m|million)\\b", after))
        number *= 1e6;
    const char *purpose = entry_among(text, brief_purposes, purpose_names, arena);
    const char *period = entry_among(after, brief_periods, period_names, arena);
    return arena_printf(arena, "%s %s %s%s%s", purpose != NULL ? purpose : "budget",
                        rounded(number, BRIEF_MONEY_DIGITS, arena), currency,
                        period != NULL ? " " : "", period != NULL ? period : "");
}

static const char *spell_quantity(struct slice text, struct arena *arena)
{
    double number;
    struct slice after;
    if (!find_number(text, &number, &after))
        return NULL;
    const char *unit =
        entry_named(slice_skip(after, slice_starts(after, "-")), brief_units, unit_names, arena);
    if (unit == NULL)
        return NULL;
    return arena_printf(arena, "%s %s", rounded(number, BRIEF_QUANTITY_DIGITS, arena), unit);
}

/* The days, months and years that a text names, each in order. */
struct date_parts {
    int value[3][2];
    size_t count[3];
};
enum { YEAR, MONTH, DAY };

static bool add_part(struct date_parts *parts, int part, long value)
{
    if (parts->count[part] == 2 || value > 9999)
        return false;
    parts->value[part][parts->count[part]++] = (int)value;
    return true;
}

static bool find_date_parts(struct slice text, struct date_parts *parts, struct arena *arena)
{
    static const char pattern[] = "([0-9]{4})[-/]([0-9]{1,2})[-/]([0-9]{1,2})|([0-9]+)|(\\pL{3,})";
    bool ok = true;
    for (struct match found = { 0 }; ok && pattern_next(pattern, text, &found);) {
        struct tm named = { 0 };
        const char *end = strptime(arena_text(arena, found.group[5]), "%b", &named);
        if (found.group[1].len > 0)
            for (int part = YEAR; ok && part <= DAY; part++)
                ok = add_part(parts, part, strtol(found.group[1 + part].ptr, NULL, 10));
        else if (found.group[4].len > 0)
            ok = add_part(parts, found.group[4].len == 4 ? YEAR : DAY,
                          strtol(found.group[4].ptr, NULL, 10));
        else if (end != NULL && (*end == '\0' || strcasecmp(end, "t") == 0))
            ok = add_part(parts, MONTH, named.tm_mon + 1);
    }
    return ok && parts->count[MONTH] > 0 && parts->count[DAY] > 0;
}

/* Reads "16-23 May 2027" and the like. With no year, it is the next such day. 3/4/27 is refused. */
static const char *spell_dates(struct slice text, struct arena *arena)
{
    struct date_parts parts = { 0 };
    if (!find_date_parts(text, &parts, arena))
        return NULL;
    int *year = parts.value[YEAR], *month = parts.value[MONTH], *day = parts.value[DAY];
    for (int part = YEAR; part <= DAY; part++)
        if (parts.count[part] == 1)
            parts.value[part][1] = parts.value[part][0];
    bool new_year = month[1] < month[0];
    struct tm today;
    if (parts.count[YEAR] == 0 && gmtime_r(&(time_t){ time(NULL) }, &today) != NULL) {
        bool past = month[0] * 32 + day[0] < (today.tm_mon + 1) * 32 + today.tm_mday;
        year[1] = today.tm_year + 1900 + past + new_year;
    }
    if (parts.count[YEAR] < 2)
        year[0] = year[1] - new_year;
    const char *first = arena_printf(arena, "%04d-%02d-%02d", year[0], month[0], day[0]);
    const char *last = arena_printf(arena, "%04d-%02d-%02d", year[1], month[1], day[1]);
    return strcmp(first, last) == 0 ? first : arena_printf(arena, "%s to %s", first, last);
}

static const char *spell_code(struct slice text, struct arena *arena)
{
    struct match found = { 0 };
    if (!pattern_next("^(?:(?:error|model|code)\\b[ :]*)*(.+)$", text, &found))
        return NULL;
    char *code = arena_text(arena, found.group[1]);
    for (char *at = code; *at != '\0'; at++)
        *at = strchr(" ./:", *at) != NULL ? '-' : (char)toupper((unsigned char)*at);
    return code;
}

/* Normalized words, in lower case, with only spaces between them. */
static const char *spell_phrase(struct slice text, const char *tables, struct arena *arena)
{
    struct normalized normal;
    struct error ignored;
    if (pattern_found("://|@|\\pL\\.\\pL{2}", text) ||
        !normalize(text, tables, arena, &normal, &ignored))
        return NULL;
    struct buf phrase = { 0 };
    for (struct match word = { 0 }; pattern_next("([\\pL\\pM\\p{Nd}\\x{200C}\\x{200D}]+)(?:'s\\b)?",
                                                 slice_of(normal.text), &word);) {
        buf_puts(&phrase, phrase.len > 0 ? " " : "");
        while (word.group[1].len > 0)
            utf8_put(&phrase, u_tolower(utf8_next(&word.group[1])));
    }
    const char *spelled = arena_text(arena, buf_slice(&phrase));
    buf_free(&phrase);
    return spelled;
}

const char *spelling_of(Pb__Detail__Kind kind, const char *untrusted_value, const char *tables,
                        struct arena *arena)
{
    static const char *(*const spell[BRIEF_KINDS])(struct slice, struct arena *) = {
        [PB__DETAIL__KIND__TASK] = spell_task,         [PB__DETAIL__KIND__COUNT] = spell_count,
        [PB__DETAIL__KIND__MONEY] = spell_money,       [PB__DETAIL__KIND__DATES] = spell_dates,
        [PB__DETAIL__KIND__QUANTITY] = spell_quantity, [PB__DETAIL__KIND__CODE] = spell_code,
    };
    struct slice text = slice_trim(slice_of(untrusted_value));
    if (text.len > VALUE_MAX)
        return NULL;
    return spell[kind] != NULL ? spell[kind](text, arena) : spell_phrase(text, tables, arena);
}
