/* Reads the details of a brief, whose grammar is in brief.h. One pass over a value does three
 * things, so that they cannot disagree: it checks the spelling, adds the cost of each choice that
 * the value makes, and writes the line that the person will read.
 *
 * A take_ function takes one part off the front of `rest`, and a read_ function a whole value.
 * `rest` is always followed by a NUL, as a detail's value is. */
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

enum { WORD_CHARACTERS = 32, KEYWORD_DIGITS = 4, CODE_CHARACTERS = 12 };
enum { FIRST_YEAR = 2000, YEARS = 64, SHORT_DAYS = 31, LONG_DAYS = 366, DAY_SECONDS = 86400 };
enum { WHOLE_DIGITS = 9, LEADING_DECIMALS = 4, YEAR_DIGITS = 4 };
/* We expect each of these one time in so many. */
enum { ANOTHER_WORD_ODDS = 4, PERIOD_ODDS = 2, LAST_DAY_ODDS = 2, MINUS_ODDS = 32 };

#define DIGITS "0123456789"

static uint64_t one_of(uint64_t options)
{
    return meter_choice(1, options);
}

/* Takes `text` if it is there, which we expect one time in `odds`. Its absence has a cost too. */
static bool take_optional(struct slice *rest, const char *text, uint64_t odds, uint64_t *cost)
{
    if (!slice_starts(*rest, text)) {
        *cost += meter_choice(odds - 1, odds);
        return false;
    }
    *cost += one_of(odds);
    *rest = slice_skip(*rest, strlen(text));
    return true;
}

/* A space that the grammar demands is no choice, so it costs nothing. */
static bool take_space(struct slice *rest)
{
    if (!slice_starts(*rest, " "))
        return false;
    *rest = slice_skip(*rest, 1);
    return true;
}

/* Takes the longest entry of `list` that fits. */
static bool take_entry(struct slice *rest, const char *list, uint64_t *cost, struct slice *taken)
{
    uint64_t entries = 0;
    struct slice left = slice_of(list);
    struct slice entry;
    *taken = (struct slice){ rest->ptr, 0 };
    while (slice_split(&left, ',', &entry)) {
        entries++;
        bool fits = entry.len <= rest->len && memcmp(entry.ptr, rest->ptr, entry.len) == 0;
        if (fits && entry.len > taken->len)
            taken->len = entry.len;
    }
    *cost += one_of(entries);
    *rest = slice_skip(*rest, taken->len);
    return taken->len > 0;
}

/* Counts from the first digit that is not 0 to the last such digit. Zero itself has one. */
static size_t significant_digits(struct slice number)
{
    size_t seen = 0;
    size_t significant = 1;
    for (size_t i = strspn(number.ptr, "0."); i < number.len; i++) {
        if (number.ptr[i] == '.')
            continue;
        seen++;
        if (number.ptr[i] != '0')
            significant = seen;
    }
    return significant;
}

/* Writes a number with commas between the thousands of its first `whole` digits. */
static void put_grouped(struct buf *line, struct slice number, size_t whole)
{
    for (size_t i = 0; i < whole; i++) {
        if (i > 0 && (whole - i) % 3 == 0)
            buf_putc(line, ',');
        buf_putc(line, number.ptr[i]);
    }
    buf_append(line, slice_skip(number, whole));
}

/* A number is three choices: where its first digit stands, how many digits matter, and those
 * digits. */
static bool take_number(struct slice *rest, size_t most_digits, uint64_t *cost, struct buf *line)
{
    const char *text = rest->ptr;
    size_t whole = strspn(text, DIGITS);
    if (whole == 0 || whole > WHOLE_DIGITS)
        return false;
    if (whole > 1 && text[0] == '0')
        return false;

    struct slice number = { text, whole };
    if (text[whole] == '.' && isdigit((unsigned char)text[whole + 1])) {
        number.len += strlen(".") + strspn(text + whole + 1, DIGITS);
        if (slice_ends(number, "0"))
            return false;
    }
    if (strspn(text, "0.") > 1 + LEADING_DECIMALS)
        return false; /* it is below 0.0001 */
    size_t digits = significant_digits(number);
    if (digits > most_digits)
        return false;

    *cost += one_of(WHOLE_DIGITS + LEADING_DECIMALS);
    *cost += one_of(most_digits);
    *cost += digits * one_of(10);
    bool may_be_year = whole <= YEAR_DIGITS && most_digits != BRIEF_MONEY_DIGITS;
    if (may_be_year)
        buf_append(line, number);
    else
        put_grouped(line, number, whole);
    *rest = slice_skip(*rest, number.len);
    return true;
}

static void put_capitalized(struct buf *line, struct slice word)
{
    int32_t first = utf8_next(&word);
    utf8_put(line, meter_capital(first));
    buf_append(line, word);
}

/* Of ASCII, a word may hold only small letters and digits. Its digits are added to `digits`. */
static bool is_word(struct slice word, size_t *digits)
{
    for (size_t i = 0; i < word.len; i++) {
        unsigned char byte = (unsigned char)word.ptr[i];
        if (isdigit(byte))
            (*digits)++;
        else if (isascii(byte) && !islower(byte))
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
    size_t digits = 0;
    for (size_t words = 1; words <= BRIEF_PHRASE_WORDS; words++) {
        struct slice word = { rest->ptr, strcspn(rest->ptr, " ") };
        if (!is_word(word, &digits))
            return false;
        if (digits > most_digits)
            return false;
        *cost += meter_word(meter, word);
        put(line, word);
        *rest = slice_skip(*rest, word.len);
        if (!take_optional(rest, " ", ANOTHER_WORD_ODDS, cost))
            return true;
        buf_putc(line, ' ');
    }
    return false;
}

/* Takes YYYY-MM-DD, if there is such a day. */
static bool take_day(struct slice *rest, struct tm *day, time_t *seconds, struct buf *line)
{
    *day = (struct tm){ 0 };
    if (strptime(rest->ptr, "%F", day) == NULL)
        return false;
    *seconds = timegm(day);

    /* strptime() accepts 2027-2-30. Only a real day, rightly spelled, is written back the same. */
    char written_back[16];
    if (strftime(written_back, sizeof written_back, "%F", day) == 0)
        return false;
    if (!slice_starts(*rest, written_back))
        return false;

    char month_year[32];
    if (strftime(month_year, sizeof month_year, "%B %Y", day) == 0)
        return false;
    buf_printf(line, "%d %s", day->tm_mday, month_year);
    *rest = slice_skip(*rest, strlen(written_back));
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
    struct slice number = { rest->ptr, strspn(rest->ptr, DIGITS) };
    *rest = slice_skip(*rest, number.len);
    if (number.len < 1 || number.len > 2 || number.ptr[0] == '0')
        return false;
    if (!take_space(rest))
        return false;
    struct slice counted;
    if (!take_entry(rest, brief_counted, cost, &counted))
        return false;

    /* We expect 1 to 9 three times in four, and 10 to 99 otherwise. */
    if (number.len == 1)
        *cost += meter_choice(3, 4) + one_of(9);
    else
        *cost += one_of(4) + one_of(90);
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
    if (!take_entry(rest, brief_purposes, cost, &entry))
        return false;
    if (!take_space(rest))
        return false;
    put_capitalized(line, entry);
    buf_puts(line, ": about ");
    if (!take_number(rest, BRIEF_MONEY_DIGITS, cost, line))
        return false;

    buf_append(line, *rest); /* the currency and the period are shown as they are spelled */
    if (!take_space(rest))
        return false;
    if (!take_entry(rest, brief_currencies, cost, &entry))
        return false;
    if (!take_optional(rest, " ", PERIOD_ODDS, cost))
        return true;
    return take_entry(rest, brief_periods, cost, &entry);
}

static bool read_dates(const struct meter *meter, struct slice *rest, uint64_t *cost,
                       struct buf *line)
{
    (void)meter;
    bool is_range = strchr(rest->ptr, ' ') != NULL;
    buf_puts(line, is_range ? "Dates: " : "Date: ");
    struct tm day;
    time_t first;
    if (!take_day(rest, &day, &first, line))
        return false;
    int year = day.tm_year + 1900;
    if (year < FIRST_YEAR || year >= FIRST_YEAR + YEARS)
        return false;
    *cost += one_of(YEARS * LONG_DAYS);
    if (!take_optional(rest, " to ", LAST_DAY_ODDS, cost))
        return true;

    buf_puts(line, " to ");
    time_t last;
    if (!take_day(rest, &day, &last, line))
        return false;
    /* The last day is two choices: whether the span is short or long, and then its length. */
    time_t days = (last - first) / DAY_SECONDS;
    *cost += one_of(2);
    if (days <= SHORT_DAYS)
        *cost += one_of(SHORT_DAYS);
    else
        *cost += one_of(LONG_DAYS);
    return days >= 1 && days <= LONG_DAYS;
}

static bool read_quantity(const struct meter *meter, struct slice *rest, uint64_t *cost,
                          struct buf *line)
{
    (void)meter;
    if (slice_starts(*rest, "-0 "))
        return false; /* it would be a second spelling of 0 */
    buf_puts(line, "Quantity: ");
    if (take_optional(rest, "-", MINUS_ODDS, cost))
        buf_putc(line, '-');
    if (!take_number(rest, BRIEF_QUANTITY_DIGITS, cost, line))
        return false;

    if (slice_starts(*rest, " %"))
        buf_append(line, slice_skip(*rest, 1)); /* people write 5%, with no space */
    else
        buf_append(line, *rest);
    if (!take_space(rest))
        return false;
    struct slice unit;
    return take_entry(rest, brief_units, cost, &unit);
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
    if (len < 1 || len > CODE_CHARACTERS)
        return false;
    if (code[0] == '-' || code[len - 1] == '-')
        return false;
    return strstr(code, "--") == NULL;
}

static bool read_keyword(const struct meter *meter, struct slice *rest, uint64_t *cost,
                         struct buf *line)
{
    return take_phrase(meter, rest, KEYWORD_DIGITS, cost, line, buf_append);
}

static bool read_note(const struct meter *meter, struct slice *rest, uint64_t *cost,
                      struct buf *line)
{
    struct error ignored;
    if (rest->len == 0 || rest->len > BRIEF_NOTE_BYTES || strchr(rest->ptr, '\n') != NULL)
        return false;
    if (!alphabet_check(*rest, &ignored))
        return false;
    *cost += meter_prose(meter, *rest);
    if (strstr(rest->ptr, ": ") == NULL) /* it has no label of its own */
        buf_puts(line, "Detail: ");
    buf_append(line, *rest);
    *rest = slice_skip(*rest, rest->len);
    return true;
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
    [PB__DETAIL__KIND__NOTE] = { "notes", 8, read_note, NULL },
};

bool brief_read(const struct meter *meter, const Pb__Detail *untrusted_detail, uint64_t *cost,
                struct buf *line)
{
    if ((size_t)untrusted_detail->kind >= BRIEF_KINDS)
        return false;
    struct slice rest = slice_of(untrusted_detail->value);
    if (!brief_kinds[untrusted_detail->kind].read(meter, &rest, cost, line))
        return false;
    return rest.len == 0; /* whatever is left over has not been paid for */
}
