/* ICU writes numbers and dates as each locale does. None may come out with another value. */
#include "tests/unit/unit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/unum.h>
#include <unicode/ustring.h>

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/normalize/normalize.h"
#include "airlock/inside/worker/spelling.h"
#include "base/utf8.h"

enum { TEXT_MAX = 128 };

static struct arena arena;

static const char *narrow(const UChar *wide, UErrorCode status)
{
    char *text = arena_alloc(&arena, 3 * TEXT_MAX);
    u_strToUTF8(text, 3 * TEXT_MAX, NULL, wide, -1, &status);
    assert_true(U_SUCCESS(status));
    return text;
}

/* With no currency, it is a bare number. */
static const char *written(const char *locale, const UChar *currency, double value, int decimals)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[TEXT_MAX];
    UNumberFormatStyle style = currency != NULL ? UNUM_CURRENCY : UNUM_DECIMAL;
    UNumberFormat *format = unum_open(style, NULL, 0, locale, NULL, &status);
    if (currency != NULL)
        unum_setTextAttribute(format, UNUM_CURRENCY_CODE, currency, -1, &status);
    unum_setAttribute(format, UNUM_FRACTION_DIGITS, decimals);
    unum_formatDouble(format, value, wide, TEXT_MAX, NULL, &status);
    unum_close(format);
    return narrow(wide, status);
}

/* Up to eight digits, of which the last few are often zeros. */
static double random_value(uint64_t *seed, int decimals)
{
    uint64_t limit = (uint64_t)pow(10, (double)(1 + random_next(seed) % 8));
    uint64_t round = (uint64_t)pow(10, (double)(random_next(seed) % 4));
    uint64_t digits = 1 + random_next(seed) % limit;
    if (digits > round)
        digits -= digits % round;
    return (double)digits / pow(10, decimals);
}

/* From the first digit of a text to the last, with the digits of any script as 0 to 9. */
static const char *figure_in(const char *text)
{
    struct buf plain = { 0 };
    struct slice rest = slice_of(text);
    while (rest.len > 0) {
        const char *start = rest.ptr;
        UChar32 character = (UChar32)utf8_next(&rest);
        int32_t digit = u_charDigitValue(character);
        if (digit >= 0)
            buf_printf(&plain, "%d", digit);
        else if (character == 0x2019) /* a curly apostrophe, between Swiss thousands */
            buf_putc(&plain, '\'');
        else if (character == 0x060C) /* an Arabic comma */
            buf_putc(&plain, ',');
        else
            buf_append(&plain, (struct slice){ start, (size_t)(rest.ptr - start) });
    }
    struct match match = { 0 };
    assert_true(pattern_next("\\d(?:.*\\d)?", slice_of(arena_take(&arena, &plain)), &match));
    return arena_text(&arena, match.group[0]);
}

static bool is_plainly(const char *figure, double value)
{
    /* Spaces between groups mislead nobody, but a point before three digits would. */
    if (!pattern_found("^(?![1-9]\\d{0,2}\\.\\d{3}$)\\d+(?: \\d{3})*(?:\\.\\d+)?$",
                       slice_of(figure)))
        return false;
    char *digits = arena_strdup(&arena, figure);
    for (char *space = strchr(digits, ' '); space != NULL; space = strchr(space, ' '))
        memmove(space, space + 1, strlen(space));
    return fabs(strtod(digits, NULL) - value) < 1e-6;
}

/* The figure is left as it was written, or is the value in plain digits. */
static void check_prose(const char *locale, const char *text, double value)
{
    struct normalized as_written;
    struct normalized normal;
    struct error err;
    assert_true(normalize_typed(slice_of(text), TABLES, &arena, &as_written, &err));
    assert_true(normalize(slice_of(text), TABLES, &arena, &normal, &err));
    const char *figure = figure_in(normal.text);
    if (strcmp(figure, figure_in(as_written.text)) != 0 && !is_plainly(figure, fabs(value)))
        fail_msg("In %s, %.3f is \"%s\", and became \"%s\".\n", locale, value, text, normal.text);
    if (value < 0 && !pattern_found("-\\S|\\S-", slice_of(normal.text)))
        fail_msg("In %s, \"%s\" lost its minus: \"%s\".\n", locale, text, normal.text);
}

static void prose_keeps_the_value_in_every_locale(void **state)
{
    (void)state;
    static const char *const sentences[][2] = {
        { "Diesel kostet ", " pro Liter." },
        { "We think that they paid ", " for this." },
        { "", "" },
    };
    uint64_t seed = 15;
    for (int32_t i = 0; i < 4 * unum_countAvailable(); i++) {
        const char *locale = unum_getAvailable(i / 4);
        const char *const *sentence = sentences[random_next(&seed) % COUNT(sentences)];
        int decimals = (int)(random_next(&seed) % 4);
        double value = random_value(&seed, decimals);
        if (random_next(&seed) % 8 == 0)
            value = -value;
        /* In English, $1,759 has one reading. */
        const UChar *currencies[] = { NULL, NULL, u"EUR", decimals < 3 ? u"USD" : u"CHF" };
        const char *amount = written(locale, currencies[i % 4], value, decimals);
        const char *unit = i % 4 == 0 ? " kg" : "";
        check_prose(locale,
                    arena_printf(&arena, "%s%s%s%s", sentence[0], amount, unit, sentence[1]),
                    value);
        arena_free(&arena);
    }
}

static const char *const pick_locales[] = {
    "en_US", "en_GB", "en_IN", "en_IE", "de_DE", "de_AT", "de_CH", "fr_FR",
    "fr_CA", "fr_CH", "fr_BE", "es_ES", "es_MX", "es_AR", "es_US",
};

/* False if it was refused. A pick is rounded, to within `share` of its value. */
static bool check_pick(Pb__Detail__Kind kind, const char *text, double value, double share)
{
    const char *spelled = spelling_of(kind, text, TABLES, &arena);
    if (spelled == NULL)
        return false;
    if (fabs(strtod(figure_in(spelled), NULL) - value) > share * value)
        fail_msg("%.3f is \"%s\", and became \"%s\".\n", value, text, spelled);
    return true;
}

static void a_pick_has_the_right_value_or_is_refused(void **state)
{
    (void)state;
    uint64_t seed = 16;
    for (size_t i = 0; i < 100 * COUNT(pick_locales); i++) {
        const char *locale = pick_locales[i % COUNT(pick_locales)];
        int decimals = (int)(random_next(&seed) % 4);
        double value = random_value(&seed, decimals);
        if (decimals == 3 && llround(value * 1000) % 10 == 0)
            value += 0.009; /* a needless third decimal would be taken for thousands */
        /* Swiss French writes 8.519 € just as German writes 8519 €, and only the latter is met. */
        if (decimals == 3 && strcmp(locale, "fr_CH") == 0)
            continue;
        const char *money = written(locale, u"EUR", value, decimals);
        const char *weight = arena_printf(&arena, "%s kg", written(locale, NULL, value, decimals));
        bool money_read = check_pick(PB__DETAIL__KIND__MONEY, money, value, 0.051);
        bool weight_read = check_pick(PB__DETAIL__KIND__QUANTITY, weight, value, 0.00051);
        bool doubtful = pattern_found("^[1-9]\\d{0,2}[.,]\\d{3}$", slice_of(figure_in(money))) ||
                        pattern_found("^[1-9]\\d{0,2}[.,]\\d{3}$", slice_of(figure_in(weight)));
        if (!doubtful && !(money_read && weight_read))
            fail_msg("\"%s\" or \"%s\" was refused.\n", money, weight);
        arena_free(&arena);
    }
}

static const char *written_day(const char *locale, UDateFormatStyle style, UDate day,
                               const UChar *pattern)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar wide[TEXT_MAX];
    UDateFormat *format = udat_open(UDAT_NONE, style, locale, u"UTC", -1, NULL, 0, &status);
    if (pattern != NULL)
        udat_applyPattern(format, false, pattern, -1);
    udat_format(format, day, wide, TEXT_MAX, NULL, &status);
    udat_close(format);
    return narrow(wide, status);
}

static void a_picked_day_is_right_or_is_refused(void **state)
{
    (void)state;
    static const UDateFormatStyle styles[] = { UDAT_FULL, UDAT_LONG, UDAT_MEDIUM, UDAT_SHORT };
    uint64_t seed = 17;
    for (size_t i = 0; i < 40 * COUNT(pick_locales); i++) {
        UDateFormatStyle style = styles[random_next(&seed) % COUNT(styles)];
        UDate day = (double)(20000 + random_next(&seed) % 4000) * U_MILLIS_PER_DAY;
        const char *text = written_day(pick_locales[i % COUNT(pick_locales)], style, day, NULL);
        const char *right = written_day("en", style, day, u"yyyy-MM-dd");
        const char *spelled = spelling_of(PB__DETAIL__KIND__DATES, text, TABLES, &arena);
        if (spelled != NULL)
            assert_string_equal(spelled, right);
        else if (strchr(text, '/') == NULL)
            fail_msg("\"%s\" was refused.\n", text);
        arena_free(&arena);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_keeps_the_value_in_every_locale),
        cmocka_unit_test(a_pick_has_the_right_value_or_is_refused),
        cmocka_unit_test(a_picked_day_is_right_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
