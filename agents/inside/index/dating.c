#include "agents/inside/index/dating.h"

#include <time.h>

#include "agents/inside/check/figures.h"
#include "base/utf8.h"

enum { HEAD_BYTES = 500, NOON = 12, SECONDS_PER_DAY = 86400, YEARS_BACK = 30 };

/* What follows one of these is not when the document was written. */
static bool is_about_another_time(const struct tokens *tokens, size_t first)
{
    static const char words[] =
        "to until till through thru by before due expires expiry ends ending born birth dob since "
        "bis geboren geburtsdatum geb seit fallig au jusqu ne nee naissance hasta nacimiento";
    for (size_t back = 1; back <= 2 && back <= first; back++)
        if (token_is(tokens, first - back, words))
            return true;
    return first > 1 && token_is_mark(tokens, first - 1, "-") &&
           token_digits(tokens, first - 2) > 0;
}

/* 0 unless the figure is a whole date that can be read in only one way. */
static int64_t time_of(const struct figure *figure)
{
    int date = 0;
    for (size_t i = 0; i < figure->meaning_count; i++) {
        if (figure->meanings[i].sense != SENSE_DATE)
            continue;
        if (date != 0 && date != (int)figure->meanings[i].value)
            return 0;
        date = (int)figure->meanings[i].value;
    }
    if (date == 0)
        return 0;
    struct tm parts = { .tm_year = date / 10000 - 1900,
                        .tm_mon = date / 100 % 100 - 1,
                        .tm_mday = date % 100,
                        .tm_hour = NOON,
                        .tm_isdst = -1 };
    return mktime(&parts);
}

/* The latest date in `text` that the document may be from, or 0. */
static int64_t latest_in(struct slice text, int64_t modified)
{
    struct tokens tokens = tokens_of(text);
    struct scan scan = scan_of(&tokens, false);
    struct figure figure;
    int64_t earliest = modified - (int64_t)YEARS_BACK * 365 * SECONDS_PER_DAY;
    int64_t latest = 0;
    while (scan_next(&scan, &figure)) {
        int64_t when = time_of(&figure);
        bool possible = when > earliest && when <= modified + SECONDS_PER_DAY;
        if (possible && when > latest && !is_about_another_time(&tokens, figure.first))
            latest = when;
    }
    tokens_free(&tokens);
    return latest;
}

int64_t dating_guess(struct slice text, const char *name, int64_t modified)
{
    int64_t when = latest_in(utf8_prefix(text, HEAD_BYTES), modified);
    if (when == 0)
        when = latest_in(slice_of(name), modified);
    return when != 0 ? when : modified;
}

bool dating_is_stated(struct slice text, int64_t when)
{
    struct tm parts;
    if (localtime_r(&(time_t){ (time_t)when }, &parts) == NULL)
        return false;
    int day = (parts.tm_year + 1900) * 10000 + (parts.tm_mon + 1) * 100 + parts.tm_mday;
    struct tokens tokens = tokens_of(text);
    struct scan scan = scan_of(&tokens, false);
    struct figure figure;
    bool stated = false;
    while (!stated && scan_next(&scan, &figure))
        for (size_t i = 0; i < figure.meaning_count; i++)
            if (figure.meanings[i].sense == SENSE_DATE && (int)figure.meanings[i].value == day)
                stated = true;
    tokens_free(&tokens);
    return stated;
}
