#include "agents/inside/check/numbers.h"

#include <unicode/uchar.h>

#include "agents/inside/check/vocabulary.h"

enum { DIGITS_MAX = 12 };  /* a longer run is a code, and a double would blur its last digits */
enum { GROUP_DIGITS = 3 }; /* between two marks of thousands */
enum { HUNDRED = 100, THOUSAND = 1000 };

#define ANY_LANGUAGE UINT32_MAX

static double append_digits(double value, struct slice digits)
{
    for (size_t i = 0; i < digits.len; i++)
        value = value * 10 + (digits.ptr[i] - '0');
    return value;
}

/* What parts the digits before `at` from a group of thousands: a mark, ' ', or 0 for nothing. */
static int32_t group_mark(const struct tokens *tokens, size_t at, bool spaces)
{
    enum gap gap = token_at(tokens, at)->gap;
    bool after_space = gap == GAP_NO_BREAK || (spaces && gap == GAP_SPACE);
    if (after_space && token_digits(tokens, at) == GROUP_DIGITS)
        return ' ';
    if (!token_joins(tokens, at, ".,'"))
        return 0;
    /* India writes 1,24,000. */
    bool indian = token_digits(tokens, at + 1) == 2 && token_is_mark(tokens, at, ",") &&
                  token_joins(tokens, at + 2, ",") && token_digits(tokens, at + 3) >= 2;
    if (token_digits(tokens, at + 1) == GROUP_DIGITS || indian)
        return token_at(tokens, at)->mark;
    return 0;
}

/* Gives the mark between the groups, or 0 if there was none. */
static int32_t take_thousands(const struct tokens *tokens, bool spaces, struct number *number)
{
    enum { GROUPS_MAX = 3 };
    int32_t mark = group_mark(tokens, number->end, spaces);
    int groups = 0;
    while (mark != 0 && groups < GROUPS_MAX && group_mark(tokens, number->end, spaces) == mark) {
        if (mark != ' ')
            number->end++;
        else if (token_at(tokens, number->end)->gap == GAP_SPACE)
            number->spaced = true;
        number->value = append_digits(number->value, token_text(tokens, number->end));
        number->end++;
        groups++;
    }
    if (groups == 1 && (mark == '.' || mark == ','))
        number->doubt = mark;
    return mark;
}

static void take_decimals(const struct tokens *tokens, struct number *number)
{
    struct slice digits = token_text(tokens, number->end + 1);
    if (digits.len > DIGITS_MAX)
        digits.len = DIGITS_MAX;
    double scale = 1;
    for (size_t i = 0; i < digits.len; i++)
        scale *= 10;
    number->value += append_digits(0, digits) / scale;
    number->doubt = 0;
    number->end += 2;
}

/* The value of a sign such as ½, or 0. */
static double fraction_at(const struct tokens *tokens, size_t at)
{
    const struct token *token = token_at(tokens, at);
    enum { ASCII_LAST = 0x7F };
    if (token->kind != TOKEN_MARK || token->mark <= ASCII_LAST)
        return 0;
    double value = u_getNumericValue(token->mark);
    if (value <= 0 || value >= 1)
        return 0;
    return value;
}

/* In "1,2,3" the commas part a list. The number starts at `first`, and a mark at `end` follows. */
static bool is_in_list(const struct tokens *tokens, size_t first, size_t end)
{
    if (!token_is_mark(tokens, end, ","))
        return false;
    bool two_follow = token_joins(tokens, end + 2, ".,") && token_digits(tokens, end + 3) > 0;
    bool one_before = token_joins(tokens, first - 1, ",") && token_digits(tokens, first - 2) > 0;
    return two_follow || one_before;
}

bool number_in_digits(const struct tokens *tokens, size_t at, bool spaces, struct number *number)
{
    *number = (struct number){ .end = at, .languages = ANY_LANGUAGE };
    size_t digits = token_digits(tokens, at);
    /* As in ".5". */
    bool bare_point = token_is_mark(tokens, at, ".") && !token_touches(tokens, at) &&
                      token_touches(tokens, at + 1);
    bool is_code = digits > 2 && token_zero_led(tokens, at); /* 007 is one, and 07 is a number */
    if (digits > DIGITS_MAX || is_code)
        return false;
    int32_t between_groups = 0;
    if (digits > 0) {
        number->value = append_digits(0, token_text(tokens, at));
        number->end++;
        if (digits <= GROUP_DIGITS && number->value > 0)
            between_groups = take_thousands(tokens, spaces, number);
    }
    size_t mark_at = number->end;
    bool decimal_mark = bare_point || (digits > 0 && token_joins(tokens, mark_at, ".,"));
    if (token_at(tokens, mark_at)->mark == between_groups || is_in_list(tokens, at, mark_at))
        decimal_mark = false;
    if (decimal_mark && token_digits(tokens, mark_at + 1) > 0) {
        take_decimals(tokens, number);
    } else if (fraction_at(tokens, mark_at) > 0) {
        number->value += fraction_at(tokens, mark_at);
        number->end++;
    }
    return number->end > at;
}

/* A number in one language may be an everyday word in another. That is known for the main
 * languages, and assumed for the rest. */
static bool is_ordinary_word(const struct tokens *tokens, size_t at, struct term term)
{
    static const char words[] = "once due elf sei otto cent mil mila mille doze dos seize null "
                                "eine einen einem einer une una uno uma een un um";
    bool english = (term.languages & LANGUAGES_ENGLISH) != 0 && term.languages != ANY_LANGUAGE;
    if (english || term.length > 1)
        return false;
    return (term.languages & LANGUAGES_MAIN) == 0 || token_is(tokens, at, words);
}

/* A number in words, as far as it has been read. */
struct spelled {
    uint64_t thousands; /* such as the 2000 of "two thousand and five" */
    uint64_t rest;
};

/* False if the word cannot go on the number, as the second of "five six" cannot. */
static bool add_number_word(struct spelled *sum, uint64_t value, bool is_first)
{
    if (value >= THOUSAND) {
        if (sum->rest > 0)
            sum->thousands += sum->rest * value;
        else if (is_first)
            sum->thousands += value;
        else
            return false;
        sum->rest = 0;
        return true;
    }
    if (value == HUNDRED && sum->rest > 0 && sum->rest < HUNDRED) {
        sum->rest *= HUNDRED;
        return true;
    }
    bool follows_hundreds = sum->rest % HUNDRED == 0 && value < HUNDRED;
    if (sum->rest > 0 && !follows_hundreds)
        return false;
    sum->rest += value;
    return true;
}

bool number_in_words(const struct tokens *tokens, size_t at, struct number *number)
{
    *number = (struct number){ .end = at, .spelled = true, .languages = ANY_LANGUAGE };
    struct spelled sum = { 0 };
    for (int parts = 0; parts < DIGITS_MAX; parts++) {
        size_t next = number->end;
        if (parts > 0 && sum.rest % HUNDRED == 0 && token_is(tokens, next, "and"))
            next++;
        struct term term = vocabulary_find(tokens, next, TERM_NUMBER);
        if (term.length == 0 || (term.languages & number->languages) == 0)
            break;
        if (!add_number_word(&sum, term.value, parts == 0))
            break;
        number->ordinary_word = parts == 0 && is_ordinary_word(tokens, next, term);
        number->languages &= term.languages;
        number->end = next + term.length;
    }
    number->value = (double)(sum.thousands + sum.rest);
    return number->end > at;
}
