#include "agents/inside/compute/dates.h"

#include <ctype.h>
#include <string.h>

#include "agents/inside/compute/wording.h"
#include "agents/inside/index/words.h"

enum { DATE_BYTES_MAX = 48, NUMBERS_MAX = 3, DIGITS_MAX = 8 };

struct parts {
    int numbers[NUMBERS_MAX];
    size_t digits[NUMBERS_MAX];
    size_t count;
    int month; /* if it is named */
    char mark; /* the first that stands between two numbers */
};

/* Words that a date may hold besides its month. */
static const char fillers[] =
    "st|nd|rd|th|er|of|de|del|t|at|um|mon|tue|tues|wed|thu|thur|thurs|fri|"
    "sat|sun|mo|di|mi|do|fr|sa|so|年|月|日";

static bool add_word(struct parts *parts, struct slice text)
{
    struct word word = { 0 };
    bool known = true;
    while (known && words_next(&text, &word)) {
        const char *folded = buf_text(&word.folded);
        int month = month_named(folded);
        if (month != 0)
            parts->month = month;
        else
            known = word_is(folded, fillers) || weekday_named(folded) >= 0;
    }
    buf_free(&word.folded);
    return known;
}

static bool is_letter(char byte)
{
    return isalpha((unsigned char)byte) || (unsigned char)byte >= 0x80;
}

/* Stops at a time of day. False if the text holds what no date does. */
static bool split_parts(struct slice text, struct parts *parts)
{
    while (text.len > 0) {
        size_t len = 0;
        int number = 0;
        for (; len < text.len && len < DIGITS_MAX && isdigit((unsigned char)text.ptr[len]); len++)
            number = number * 10 + (text.ptr[len] - '0');
        if (len > 0 && len < text.len && text.ptr[len] == ':')
            return true;
        if (len > 0) {
            if (parts->count == NUMBERS_MAX)
                return false;
            parts->numbers[parts->count] = number;
            parts->digits[parts->count++] = len;
        } else if (is_letter(text.ptr[0])) {
            while (len < text.len && is_letter(text.ptr[len]))
                len++;
            if (!add_word(parts, (struct slice){ text.ptr, len }))
                return false;
        } else if (strchr("-/., '", text.ptr[0]) != NULL) {
            len = 1;
            if (parts->count == 1 && parts->mark == '\0')
                parts->mark = text.ptr[0];
        } else {
            return false;
        }
        text = slice_skip(text, len);
    }
    return true;
}

static int year_in(const struct parts *parts, size_t at)
{
    int number = parts->numbers[at];
    if (parts->digits[at] == 4)
        return number;
    if (parts->digits[at] != 2)
        return 0;
    return number + (number < 70 ? 2000 : 1900);
}

static int day_with_named_month(const struct parts *parts)
{
    if (parts->count == 1 && parts->digits[0] == 4)
        return day_of(parts->numbers[0], parts->month, 1);
    if (parts->count != 2)
        return NO_DAY;
    if (parts->digits[0] == 4)
        return day_of(parts->numbers[0], parts->month, parts->numbers[1]);
    return day_of(year_in(parts, 1), parts->month, parts->numbers[0]);
}

/* The forms that can be read in only one way. */
static int plain_day(const struct parts *parts)
{
    const int *numbers = parts->numbers;
    if (parts->month != 0)
        return day_with_named_month(parts);
    if (parts->count == 3)
        return day_of(numbers[0], numbers[1], numbers[2]);
    if (parts->count == 1 && parts->digits[0] == 8)
        return day_of(numbers[0] / 10000, numbers[0] / 100 % 100, numbers[0] % 100);
    if (parts->count != 2 || (parts->mark != '-' && parts->mark != '/'))
        return NO_DAY; /* 2025.03 is an amount */
    if (parts->digits[0] == 4 && parts->digits[1] == 2)
        return day_of(numbers[0], numbers[1], 1);
    return day_of(numbers[1], numbers[0], 1);
}

bool date_parse(struct slice text, struct written_date *date)
{
    struct parts parts = { 0 };
    *date = (struct written_date){ .days = { NO_DAY, NO_DAY, NO_DAY } };
    if (text.len > DATE_BYTES_MAX || !split_parts(text, &parts))
        return false;
    if (parts.month != 0 || parts.count != 3 || parts.digits[0] == 4) {
        int day = plain_day(&parts);
        *date = (struct written_date){ .days = { day, day, day } };
        return day != NO_DAY;
    }
    /* "1,012.50" and "1 012,50" are amounts. */
    if (parts.digits[1] > 2 || parts.mark == ',')
        return false;
    const int *numbers = parts.numbers;
    date->dotted = parts.mark == '.';
    date->days[DAY_FIRST] = day_of(year_in(&parts, 2), numbers[1], numbers[0]);
    date->days[MONTH_FIRST] = day_of(year_in(&parts, 2), numbers[0], numbers[1]);
    if (parts.digits[2] == 2)
        date->days[YEAR_FIRST] = day_of(year_in(&parts, 0), numbers[1], numbers[2]);
    for (size_t order = 0; order < DATE_ORDERS; order++)
        if (date->days[order] != NO_DAY)
            return true;
    return false;
}
