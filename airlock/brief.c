#include "airlock/brief.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "airlock/alphabet/alphabet.h"
#include "base/utf8.h"

const char brief_tasks[] =
    "compare prices,compare insurance,compare loans,choose a product,check a quote,check a bill,"
    "plan a trip,find a place to stay,find flights,plan an event,plan meals,find recipes,"
    "find a local service,find a school or course,find a job,find a home,find help,"
    "fix a problem,find instructions,explain a test result,research a health question,"
    "research a medicine,research pet care,check legal rights,check tax rules,check benefits,"
    "check official rules,research savings,find reviews,find the latest news,explain a term,"
    "research a topic";
const char brief_counted[] =
    "adults,children,infants,people,pets,nights,rooms,bedrooms,bathrooms,meals,tickets,cars,"
    "drivers,bags,items,options";
const char brief_purposes[] = "budget,price,debt,income";
const char brief_currencies[] =
    "USD,EUR,GBP,CAD,AUD,NZD,CHF,JPY,CNY,INR,KRW,SEK,NOK,DKK,PLN,CZK,HUF,RON,UAH,RUB,TRY,ILS,AED,"
    "SAR,EGP,ZAR,NGN,KES,BRL,MXN,ARS,CLP,COP,SGD,HKD,TWD,THB,IDR,MYR,PHP,VND,PKR,BDT";
const char brief_periods[] = "an hour,a night,a day,a week,a month,a year,a person";
const char brief_units[] =
    "%,years,years old,months,months old,weeks,days,hours,minutes,model year,"
    "mcg,mg,g,kg,oz,lb,tons,mL,L,gallons,cups,mm,cm,m,km,inches,feet,miles,"
    "miles a year,km a year,square feet,square meters,cubic meters,acres,hectares,"
    "mph,km/h,mpg,degrees C,degrees F,W,kW,kWh,V,A,Ah,BTU,"
    "hp,psi,bar,dB,Hz,GB,TB,Mbps,kcal,bpm,mmHg,IU,U/L,IU/L,mIU/L,pg/mL,ng/mL,ng/dL,ng/L,mcg/dL,"
    "mcg/L,mg/dL,mg/L,g/dL,g/L,pmol/L,nmol/L,umol/L,mmol/L,mmol/mol,mEq/L,mL/min,mm/h,fL,ppm,"
    "points,stars";

enum { PHRASE_WORDS = 3, WORD_CHARACTERS = 32, KEYWORD_DIGITS = 4, CODE_CHARACTERS = 12 };
enum { FIRST_YEAR = 2000, YEARS = 64, SHORT_DAYS = 31, LONG_DAYS = 366, DAY_SECONDS = 86400 };
enum { WHOLE_DIGITS = 9, LEADING_DECIMALS = 4 };

static uint64_t one_of(uint64_t options)
{
    return meter_choice(1, options);
}

/* Takes `text` if it is there; it is so one time in `odds`. */
static bool take_optional(struct slice *rest, const char *text, uint64_t odds, uint64_t *cost)
{
    bool there = slice_starts(*rest, text);
    *cost += meter_choice(there ? 1 : odds - 1, odds);
    *rest = slice_skip(*rest, there ? strlen(text) : 0);
    return there;
}

static bool take_space(struct slice *rest)
{
    bool there = slice_starts(*rest, " ");
    *rest = slice_skip(*rest, there);
    return there;
}

/* Takes the longest entry that fits. */
static bool take_entry(struct slice *rest, const char *list, uint64_t *cost, struct slice *taken)
{
    uint64_t entries = 0;
    *taken = (struct slice){ rest->ptr, 0 };
    for (struct slice left = slice_of(list), entry; slice_split(&left, ',', &entry); entries++)
        if (entry.len > taken->len && entry.len <= rest->len &&
            memcmp(entry.ptr, rest->ptr, entry.len) == 0)
            taken->len = entry.len;
    *cost += one_of(entries);
    *rest = slice_skip(*rest, taken->len);
    return taken->len > 0;
}

/* A number is where its first digit stands, how many digits matter, and those digits.
 * `rest` ends with a NUL, as a detail's value does. */
static bool take_number(struct slice *rest, size_t most_digits, uint64_t *cost, struct buf *line)
{
    const char *text = rest->ptr;
    size_t whole = strspn(text, "0123456789");
    size_t decimals = text[whole] == '.' ? strspn(text + whole + 1, "0123456789") : 0;
    size_t len = whole + (decimals > 0) + decimals, first = strspn(text, "0."), digits = 1;
    if (whole == 0 || whole > WHOLE_DIGITS || (whole > 1 && text[0] == '0') ||
        (decimals > 0 && text[len - 1] == '0') || first > 1 + LEADING_DECIMALS)
        return false;
    for (size_t i = first, seen = 0; i < len; i++) {
        seen += text[i] != '.';
        digits = text[i] > '0' ? seen : digits;
    }
    if (digits > most_digits)
        return false;
    *cost += one_of(WHOLE_DIGITS + LEADING_DECIMALS) + one_of(most_digits) + digits * one_of(10);
    bool grouped = whole > 4 || most_digits == BRIEF_MONEY_DIGITS; /* a year has no comma */
    for (size_t i = 0; i < len; i++) {
        if (grouped && i > 0 && i < whole && (whole - i) % 3 == 0)
            buf_putc(line, ',');
        buf_putc(line, text[i]);
    }
    *rest = slice_skip(*rest, len);
    return true;
}

static void put_capitalized(struct buf *line, struct slice word)
{
    utf8_put(line, meter_capital(utf8_next(&word)));
    buf_append(line, word);
}

static bool is_word(struct slice word, size_t *digits)
{
    for (size_t i = 0; i < word.len; i++) {
        unsigned char byte = (unsigned char)word.ptr[i];
        *digits += isdigit(byte) != 0;
        if (byte < 0x80 && !islower(byte) && !isdigit(byte))
            return false;
    }
    return word.len > 0 && utf8_count(word) <= WORD_CHARACTERS;
}

static bool take_phrase(const struct meter *meter, struct slice *rest, size_t most_digits,
                        uint64_t *cost, struct buf *line, void (*put)(struct buf *, struct slice))
{
    struct error ignored;
    if (!alphabet_check(*rest, &ignored))
        return false;
    for (size_t words = 1, digits = 0; words <= PHRASE_WORDS; words++) {
        struct slice word = { rest->ptr, strcspn(rest->ptr, " ") };
        if (!is_word(word, &digits) || digits > most_digits)
            return false;
        *cost += meter_word(meter, word);
        put(line, word);
        *rest = slice_skip(*rest, word.len);
        if (!take_optional(rest, " ", 4, cost))
            return true;
        buf_putc(line, ' ');
    }
    return false;
}

/* Takes YYYY-MM-DD, if there is such a day. */
static bool take_day(struct slice *rest, struct tm *day, time_t *seconds, struct buf *line)
{
    char again[16], month_year[32];
    *day = (struct tm){ 0 };
    if (strptime(rest->ptr, "%F", day) == NULL)
        return false;
    *seconds = timegm(day);
    if (strftime(again, sizeof again, "%F", day) == 0 || !slice_starts(*rest, again) ||
        strftime(month_year, sizeof month_year, "%B %Y", day) == 0)
        return false;
    buf_printf(line, "%d %s", day->tm_mday, month_year);
    *rest = slice_skip(*rest, strlen(again));
    return true;
}

static bool read_task(const struct meter *meter, struct slice *rest, uint64_t *cost,
                      struct buf *line)
{
    (void)meter;
    struct slice task;
    buf_printf(line, "Task: %s", rest->ptr);
    return take_entry(rest, brief_tasks, cost, &task);
}

static bool read_place(const struct meter *meter, struct slice *rest, uint64_t *cost,
                       struct buf *line)
{
    buf_puts(line, "Place: ");
    return take_phrase(meter, rest, 0, cost, line, put_capitalized);
}

static bool read_count(const struct meter *meter, struct slice *rest, uint64_t *cost,
                       struct buf *line)
{
    (void)meter;
    struct slice number = { rest->ptr, strspn(rest->ptr, "0123456789") }, counted;
    *rest = slice_skip(*rest, number.len);
    if (number.len < 1 || number.len > 2 || number.ptr[0] == '0' || !take_space(rest) ||
        !take_entry(rest, brief_counted, cost, &counted))
        return false;
    *cost += number.len == 1 ? meter_choice(3, 4) + one_of(9) : one_of(4) + one_of(90);
    put_capitalized(line, counted);
    buf_puts(line, ": ");
    buf_append(line, number);
    return true;
}

static bool read_money(const struct meter *meter, struct slice *rest, uint64_t *cost,
                       struct buf *line)
{
    (void)meter;
    struct slice entry;
    if (!take_entry(rest, brief_purposes, cost, &entry) || !take_space(rest))
        return false;
    put_capitalized(line, entry);
    buf_puts(line, ": about ");
    if (!take_number(rest, BRIEF_MONEY_DIGITS, cost, line))
        return false;
    buf_append(line, *rest);
    return take_space(rest) && take_entry(rest, brief_currencies, cost, &entry) &&
           (!take_optional(rest, " ", 2, cost) || take_entry(rest, brief_periods, cost, &entry));
}

static bool read_dates(const struct meter *meter, struct slice *rest, uint64_t *cost,
                       struct buf *line)
{
    (void)meter;
    struct tm day;
    time_t first, last;
    buf_puts(line, strchr(rest->ptr, ' ') != NULL ? "Dates: " : "Date: ");
    if (!take_day(rest, &day, &first, line) || day.tm_year + 1900 < FIRST_YEAR ||
        day.tm_year + 1900 >= FIRST_YEAR + YEARS)
        return false;
    *cost += one_of(YEARS * LONG_DAYS);
    if (!take_optional(rest, " to ", 2, cost))
        return true;
    buf_puts(line, " to ");
    if (!take_day(rest, &day, &last, line))
        return false;
    time_t days = (last - first) / DAY_SECONDS;
    *cost += one_of(2) + one_of(days <= SHORT_DAYS ? SHORT_DAYS : LONG_DAYS);
    return days >= 1 && days <= LONG_DAYS;
}

static bool read_quantity(const struct meter *meter, struct slice *rest, uint64_t *cost,
                          struct buf *line)
{
    (void)meter;
    struct slice unit;
    if (slice_starts(*rest, "-0 "))
        return false;
    buf_puts(line, take_optional(rest, "-", 32, cost) ? "Quantity: -" : "Quantity: ");
    if (!take_number(rest, BRIEF_QUANTITY_DIGITS, cost, line))
        return false;
    buf_append(line, slice_skip(*rest, slice_starts(*rest, " %")));
    return take_space(rest) && take_entry(rest, brief_units, cost, &unit);
}

static bool read_code(const struct meter *meter, struct slice *rest, uint64_t *cost,
                      struct buf *line)
{
    (void)meter;
    static const char characters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-";
    const char *code = rest->ptr;
    size_t len = strspn(code, characters);
    *cost += one_of(CODE_CHARACTERS) + len * one_of(strlen(characters));
    *rest = slice_skip(*rest, len);
    buf_printf(line, "Code: %s", code);
    return len >= 1 && len <= CODE_CHARACTERS && code[0] != '-' && code[len - 1] != '-' &&
           strstr(code, "--") == NULL;
}

static bool read_keyword(const struct meter *meter, struct slice *rest, uint64_t *cost,
                         struct buf *line)
{
    return take_phrase(meter, rest, KEYWORD_DIGITS, cost, line, buf_append);
}

const struct brief_kind brief_kinds[BRIEF_KINDS] = {
    [PB__DETAIL__KIND__TASK] = { "task", 1, read_task, NULL },
    [PB__DETAIL__KIND__PLACE] = { "places", 2, read_place, NULL },
    [PB__DETAIL__KIND__COUNT] = { "counts", 3, read_count, NULL },
    [PB__DETAIL__KIND__MONEY] = { "money", 1, read_money, NULL },
    [PB__DETAIL__KIND__DATES] = { "dates", 1, read_dates, NULL },
    [PB__DETAIL__KIND__QUANTITY] = { "quantities", 1, read_quantity, NULL },
    [PB__DETAIL__KIND__CODE] = { "error_code", 1, read_code, NULL },
    [PB__DETAIL__KIND__KEYWORD] = { "keywords", 6, read_keyword, "Keywords: " },
};

bool brief_read(const struct meter *meter, const Pb__Detail *untrusted_detail, uint64_t *cost,
                struct buf *line)
{
    struct slice rest = slice_of(untrusted_detail->value);
    return (size_t)untrusted_detail->kind < BRIEF_KINDS &&
           brief_kinds[untrusted_detail->kind].read(meter, &rest, cost, line) && rest.len == 0;
}
