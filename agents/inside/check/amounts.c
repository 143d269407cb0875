/* Amounts and doses: a number, with the sign and the unit that belong to it. */
#include "agents/inside/check/figures.h"
#include "agents/inside/check/numbers.h"
#include "agents/inside/check/units.h"
#include "agents/inside/check/vocabulary.h"

static uint64_t money_in(uint64_t set)
{
    static uint64_t money;
    if (money == 0)
        money = units_of_family(FAMILY_MONEY);
    return set & money;
}

/* Takes the £ of "£185" or the EUR of "EUR 185". */
static uint64_t take_currency(const struct tokens *tokens, size_t *at)
{
    const struct token *token = token_at(tokens, *at);
    struct term term = vocabulary_find(tokens, *at, TERM_UNIT);
    bool is_sign = token_at(tokens, *at + term.length - 1)->kind == TOKEN_SYMBOL;
    bool is_code = !token->lower && token->folded_len == 3;
    if (money_in(term.value) == 0 || !(is_sign || is_code || token_is(tokens, *at, "rs kr")))
        return 0;
    size_t next = *at + term.length;
    if (!is_sign && token_is_mark(tokens, next, ".") && token->lower)
        next++;
    if (token_at(tokens, next)->gap > GAP_SPACE)
        return 0;
    *at = next;
    return money_in(term.value);
}

static int take_sign(const struct tokens *tokens, size_t *at, bool after_currency)
{
    bool stands_apart =
        after_currency || !token_touches(tokens, *at) || token_is_mark(tokens, *at - 1, "(");
    if (!token_is_mark(tokens, *at, "+-") || !stands_apart || !token_touches(tokens, *at + 1))
        return 0;
    int sign = token_is_mark(tokens, *at, "-") ? -1 : 1;
    (*at)++;
    return sign;
}

/* "1.5 million", "60k", "£2m". */
static void take_multiplier(const struct tokens *tokens, bool is_money, struct number *number)
{
    size_t at = number->end;
    struct term term = vocabulary_find(tokens, at, TERM_NUMBER);
    bool attached = token_touches(tokens, at) && token_digits(tokens, at + 1) == 0;
    if (attached && token_is(tokens, at, "k") && (is_money || token_at(tokens, at)->lower))
        term = (struct term){ .length = 1, .value = 1000 };
    if (attached && is_money && token_is(tokens, at, "m"))
        term = (struct term){ .length = 1, .value = 1000000 };
    if (term.value < 1000 || token_at(tokens, at)->gap > GAP_SPACE)
        return;
    number->value *= (double)term.value;
    number->end += term.length;
    if (token_is(tokens, at, "mio mrd") && token_is_mark(tokens, number->end, "."))
        number->end++;
}

/* The unit after a number. Its length counts from `at`. */
static struct term unit_after(const struct tokens *tokens, size_t at)
{
    static const char between[] = "working business calendar consecutive clear full more further";
    size_t next = at;
    if (token_is_mark(tokens, at, ",.") && token_is_mark(tokens, at + 1, "-") &&
        token_touches(tokens, at + 1))
        next += 2; /* 58,- € */
    else if (token_joins(tokens, at, "-") || token_is(tokens, at, between))
        next++;
    struct term term = vocabulary_find(tokens, next, TERM_UNIT);
    size_t after = next + term.length;
    /* In "3 £20 notes" the sign belongs to the next number, and "2B7" is a code. */
    bool leads_on = token_digits(tokens, after) > 0 && token_touches(tokens, after);
    /* "1.1 ml" may be wrapped, but a list's next line does not lend its first word. */
    bool far = token_at(tokens, next)->gap == GAP_LINE && token_at(tokens, next)->capital;
    if (term.length == 0 || far || (leads_on && !token_is(tokens, next, "x")))
        return (struct term){ 0 };
    term.length += next - at;
    return term;
}

static void add_measures(struct figure *figure, double value)
{
    for (size_t row = 0; row < unit_count; row++) {
        if ((figure->units >> row & 1) == 0)
            continue;
        figure_add(figure, SENSE_MEASURE, value * units[row].size);
        figure->meanings[figure->meaning_count - 1].base = (unsigned)unit_base(row);
    }
}

static void add_value(const struct scan *scan, struct figure *figure, double value)
{
    bool has_unit = figure->units != 0;
    if (!scan->is_answer || !has_unit)
        figure_add(figure, SENSE_NUMBER, value);
    /* An answer may name the unit that a table has only in its heading. */
    if ((scan->is_answer && has_unit) || (!scan->is_answer && !has_unit))
        figure_add(figure, SENSE_UNITLESS, value);
    add_measures(figure, value);
}

/* Is the mark of 1.240 a decimal one? Money has no three decimals, and a percentage no thousands.
 */
static bool doubt_is_decimal(const struct scan *scan, const struct figure *figure, int32_t mark)
{
    if (money_in(figure->units) != 0)
        return false;
    if (token_is(scan->tokens, figure->end - 1, "% percent"))
        return true;
    const struct habits *habits = &scan->habits;
    if (mark == '.')
        return habits->decimal_point && !habits->decimal_comma;
    return habits->decimal_comma && !habits->decimal_point;
}

static void add_number(const struct scan *scan, struct figure *figure, struct number number)
{
    if (number.doubt != 0) {
        size_t first = figure->meaning_count;
        add_value(scan, figure, number.value);
        for (size_t i = first; i < figure->meaning_count; i++)
            figure->meanings[i].as_written = true;
        if (doubt_is_decimal(scan, figure, number.doubt))
            number.value /= 1000;
    }
    add_value(scan, figure, number.value);
}

static bool is_word_beside(const struct tokens *tokens, size_t word, size_t gap_of)
{
    return token_at(tokens, word)->kind == TOKEN_WORD && token_at(tokens, gap_of)->gap == GAP_SPACE;
}

/* What else a number with no unit may be: "at 8.30" and "by seven" are times, "the 25th" a day. */
static void add_other_senses(const struct scan *scan, struct figure *figure, struct number number)
{
    static const char before_times[] = "at by before after until till from between and about um";
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    bool whole = number.spelled || number.end == at + 1;
    int hour = token_value(tokens, at, 2);
    int minute = token_value(tokens, at + 2, 2);
    if (whole && number.value <= 12 && token_is(tokens, at - 1, before_times))
        figure_add_loose_time(figure, (int)number.value, 0);
    if (!whole && hour >= 0 && hour < 24 && token_is_mark(tokens, at + 1, ".") &&
        token_digits(tokens, at + 2) == 2 && minute < 60)
        figure_add_loose_time(figure, hour, minute);
    if (scan->is_answer && figure->end > number.end)
        figure_add(figure, SENSE_DAY, number.value);
    if (scan->is_answer && !number.spelled && number.value >= 100000 && (whole || number.spaced))
        figure->literal = LITERAL_NUMBER;
    bool beside_word =
        is_word_beside(tokens, at - 1, at) || is_word_beside(tokens, figure->end, figure->end);
    struct slice next = token_text(tokens, figure->end);
    figure->counts_things = is_word_beside(tokens, figure->end, figure->end) &&
                            !token_at(tokens, figure->end)->capital && next.len > 4 &&
                            slice_ends(next, "s") && whole;
    figure->in_prose = whole && number.value < 100 && beside_word;
}

/* In a source, both ends of "10 to 20 mg" and of "£10-20" have the unit. */
static uint64_t units_of_range(const struct scan *scan, const struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    if (figure->first == scan->last.end + 1 && token_joins(tokens, scan->last.end, "-"))
        return money_in(scan->last.units);
    struct number other;
    if (!scan_is_range(scan, figure->end))
        return 0;
    if (!number_in_digits(tokens, figure->end + 1, true, &other) &&
        !number_in_words(tokens, figure->end + 1, &other))
        return 0;
    return unit_after(tokens, other.end).value;
}

/* Whether the words up to the end of their sentence lead to a colon: "There are three ways:". */
static bool introduces_list(const struct tokens *tokens, size_t at)
{
    enum { WORDS_MAX = 12 };
    for (size_t i = 0; i < WORDS_MAX && token_at(tokens, at)->kind == TOKEN_WORD; i++)
        at++;
    return token_is_mark(tokens, at, ":") && token_at(tokens, at + 1)->gap == GAP_LINE;
}

/* "One of them", "the two files" and "eine Woche" are ways of speaking more than they are figures.
 */
static bool spelled_counts(const struct scan *scan, struct number number, struct term unit)
{
    const struct tokens *tokens = scan->tokens;
    bool has_unit = (unit.languages & number.languages) != 0;
    /* A sign such as "kg" is of every language, so it does not show that "to" is Danish. */
    if (number.ordinary_word && (!has_unit || unit.languages == UINT32_MAX))
        return !scan->is_answer && has_unit && number.languages == UINT32_MAX;
    if (!scan->is_answer)
        return true;
    if (number.value == 1)
        return has_unit && token_is(tokens, number.end - 1, "one");
    return has_unit || (number.value > 2 && !introduces_list(tokens, number.end));
}

/* Digits that run on into letters, as in 7AB or 8140-X2, are a code. */
static bool runs_into_code(const struct tokens *tokens, size_t at)
{
    if (token_joins(tokens, at, "_"))
        return true;
    if (token_joins(tokens, at, "-/") && token_at(tokens, at + 1)->kind == TOKEN_WORD)
        return !token_at(tokens, at + 1)->lower;
    const struct token *next = token_at(tokens, at);
    return next->gap == GAP_NONE && next->kind == TOKEN_WORD && !next->unspaced;
}

/* 1/2 or 3/4. */
static bool read_fraction(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    int above = token_value(tokens, figure->first, 3);
    int below = token_value(tokens, figure->first + 2, 1);
    if (above < 1 || above >= below || !token_joins(tokens, figure->first + 1, "/"))
        return false;
    struct term unit = unit_after(tokens, figure->first + 3);
    figure->end = figure->first + 3 + unit.length;
    figure->units = unit.value;
    add_value(scan, figure, (double)above / below);
    return true;
}

/* Numbers that are spelled as other words: "twice a day", and in a source "a week" or "first". */
static bool read_implied(struct scan *scan, struct figure *figure)
{
    static const char *const times[] = { "once einmal", "twice zweimal", "dreimal" };
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    for (size_t i = 0; i < COUNT(times); i++) {
        if (!token_is(tokens, at, times[i]))
            continue;
        bool how_often = token_is(tokens, at + 1, "daily weekly taglich") ||
                         (token_is(tokens, at + 1, "a per every each am pro im") &&
                          unit_after(tokens, at + 2).length > 0);
        if (!how_often)
            return false;
        figure->units = (uint64_t)1 << (unit_count - 1); /* "times" is the table's last row */
        figure->end = at + 1;
        add_value(scan, figure, (double)i + 1);
        return true;
    }
    if (scan->is_answer)
        return false;
    struct term ordinal = vocabulary_find(tokens, at, TERM_ORDINAL);
    if (ordinal.length > 0) {
        figure->end = at + ordinal.length;
        figure_add(figure, SENSE_DAY, (double)ordinal.value);
        return true;
    }
    bool half = token_is(tokens, at, "half");
    if (half && token_is(tokens, at + 1, "a an"))
        at++;
    if (!half && !token_is(tokens, at, "a an each every per"))
        return false;
    struct term unit = unit_after(tokens, at + 1);
    figure->units = unit.value;
    figure->end = at + 1 + unit.length;
    if (unit.length == 0)
        return false;
    add_measures(figure, half ? 0.5 : 1);
    return true;
}

bool read_amount(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    if (read_fraction(scan, figure) || read_implied(scan, figure))
        return true;
    size_t at = figure->first;
    figure->sign = take_sign(tokens, &at, false);
    figure->units = take_currency(tokens, &at);
    if (figure->units != 0 && figure->sign == 0)
        figure->sign = take_sign(tokens, &at, true);
    struct number number;
    bool spaces = at >= scan->parts_until;
    if (number_in_digits(tokens, at, spaces, &number))
        take_multiplier(tokens, figure->units != 0, &number);
    else if (at > figure->first || !number_in_words(tokens, at, &number))
        return false;

    struct term unit = { 0 };
    if (figure->units == 0) {
        unit = unit_after(tokens, number.end);
        figure->units = unit.value;
    }
    if (number.spelled && !spelled_counts(scan, number, unit))
        return false;
    figure->end = number.end + unit.length;
    if (unit.length == 0 && token_touches(tokens, number.end) &&
        token_is(tokens, number.end, "st nd rd th er e s"))
        figure->end++;
    if (!number.spelled && figure->units == 0 && runs_into_code(tokens, figure->end))
        return false;

    add_number(scan, figure, number);
    if (figure->units == 0)
        add_other_senses(scan, figure, number);
    if (token_is(tokens, number.end, "h") && token_is(tokens, at - 1, "a as vers de des"))
        figure_add(figure, SENSE_TIME, number.value * 60); /* the French "à 14h" */
    if (scan->is_answer)
        return true;
    if (figure->units == 0) {
        figure->units = units_of_range(scan, figure);
        if (figure->units != 0)
            add_number(scan, figure, number);
    }
    /* "2 150.00" may be two cells of a row, so the scan comes back for them. "1 185 €" is not. */
    if (number.spaced && money_in(figure->units) == 0) {
        scan->parts_until = figure->end;
        figure->end = figure->first;
    }
    return true;
}
