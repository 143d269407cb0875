/* What is matched by its letters and digits, not by a value: references, phone numbers, addresses.
 */
#include "agents/inside/check/figures.h"
#include "agents/inside/check/vocabulary.h"

/* This bounds every look ahead, and so keeps the scan linear. */
enum { CODE_TOKENS_MAX = 60, ADDRESS_TOKENS_MAX = 400 };

enum {
    THOUSANDS_DIGITS = 3, /* in each group of 1 240 000 */
    YEAR_DIGITS = 4,
    LONG_NUMBER_DIGITS = 4, /* with fewer, a number in a code is too common to mean anything */
    PHONE_DIGITS_MIN = 7,
    INT_DIGITS_MAX = 9, /* what token_value() can give */
};

static bool is_alphanumeric(const struct tokens *tokens, size_t at)
{
    const struct token *token = token_at(tokens, at);
    return token->kind == TOKEN_DIGITS || (token->kind == TOKEN_WORD && !token->unspaced);
}

/* A web or e-mail address. In a source, the numbers within one are no figures. */
bool read_address(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    enum { HTTP_AND_HOST_TOKENS = 5 }; /* "http", ":", "/", "/" and a name */
    bool has_scheme = token_is(tokens, at, "http https") && token_joins(tokens, at + 1, ":");
    bool has_www = token_is(tokens, at, "www") && token_joins(tokens, at + 1, ".");
    bool web = has_scheme || has_www;
    bool starts_run = !token_touches(tokens, at) || token_is_mark(tokens, at - 1, "<([\"':");
    if (!web && (!starts_run || !is_alphanumeric(tokens, at)))
        return false;
    const char *marks = web ? ":/.-_?=&#+~,()@;" : ".-_+@";
    bool has_at = false;
    figure->end = at + 1;
    for (size_t next = at + 1; next < at + ADDRESS_TOKENS_MAX && token_touches(tokens, next);
         next++) {
        if (is_alphanumeric(tokens, next) || token_is(tokens, next, "%"))
            figure->end = next + 1;
        else if (!token_is_mark(tokens, next, marks))
            break;
        if (token_is_mark(tokens, next, "@") && token_at(tokens, next + 1)->kind == TOKEN_WORD)
            has_at = true;
    }
    if (has_scheme && figure->end >= at + HTTP_AND_HOST_TOKENS)
        figure->literal = LITERAL_ADDRESS;
    else if (web || has_at)
        figure->literal = LITERAL_WORDS;
    return figure->literal != LITERAL_NONE;
}

/* The next group of digits after the one at `at`, or 0. */
static size_t next_group(const struct tokens *tokens, size_t at, bool dots)
{
    size_t next = at + 1;
    if (token_is_mark(tokens, next, ")"))
        next++;
    const char *joiners = dots ? "-/." : "-/";
    if (token_joins(tokens, next, joiners) || token_is_mark(tokens, next, "("))
        next++;
    if (token_digits(tokens, next) == 0 || token_at(tokens, next)->gap > GAP_SPACE)
        return 0;
    /* What follows may be an amount or a time of its own. */
    bool has_decimals =
        !dots && token_joins(tokens, next + 1, ".,:") && token_digits(tokens, next + 2) > 0;
    bool has_unit = token_at(tokens, next + 1)->gap <= GAP_SPACE &&
                    token_text(tokens, next + 1).len > 1 &&
                    vocabulary_find(tokens, next + 1, TERM_UNIT).length > 0;
    bool is_date =
        vocabulary_find(tokens, next + 1, TERM_MONTH).length > 0 && token_digits(tokens, next) <= 2;
    if (has_decimals || has_unit || is_date)
        return 0;
    return next;
}

struct groups {
    size_t end, count, digits, dashes;
    bool like_thousands; /* as 1 240 000 is */
};

static struct groups groups_from(const struct tokens *tokens, size_t at, bool dots)
{
    enum { AMOUNT_GROUPS_MAX = 4 };
    struct groups groups = { .like_thousands = token_digits(tokens, at) <= THOUSANDS_DIGITS };
    while (groups.count < CODE_TOKENS_MAX) {
        groups.count++;
        groups.digits += token_digits(tokens, at);
        groups.end = at + 1;
        at = next_group(tokens, at, dots);
        if (at == 0)
            break;
        if (token_is_mark(tokens, at - 1, "-/"))
            groups.dashes++;
        if (token_digits(tokens, at) != THOUSANDS_DIGITS || token_is_mark(tokens, at - 1, "-/()") ||
            groups.count == AMOUNT_GROUPS_MAX)
            groups.like_thousands = false;
    }
    return groups;
}

/* Phone, account and card numbers: 01632 960 777, +1 (555) 010-2368, 20-45-77, 1.2.3. */
bool read_digit_groups(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    bool has_plus = token_is_mark(tokens, at, "+");
    bool has_area = token_is_mark(tokens, at, "(") && token_is_mark(tokens, at + 2, ")");
    if ((has_plus || has_area) && token_touches(tokens, at + 1))
        at++;
    if (token_digits(tokens, at) == 0)
        return false;
    bool like_phone = at > figure->first || token_zero_led(tokens, at);
    bool dots = token_joins(tokens, at + 1, ".") && token_joins(tokens, at + 3, ".") &&
                token_digits(tokens, at + 4) > 0;
    /* In a source, numbers that merely stand side by side are a table's row. */
    if (!scan->is_answer && !like_phone && !dots && !token_joins(tokens, at + 1, "-/"))
        return false;
    struct groups groups = groups_from(tokens, at, dots);
    if (groups.count < 2)
        return false;
    figure->end = groups.end;
    bool is_long = groups.digits >= PHONE_DIGITS_MIN;
    if (like_phone && is_long)
        figure->literal = LITERAL_PHONE;
    else if (groups.like_thousands)
        return false;
    else if (dots || groups.dashes >= 2 || (is_long && groups.dashes == 0))
        figure->literal = LITERAL_CODE;
    return figure->literal != LITERAL_NONE;
}

struct run {
    size_t end;
    bool digits, lower;
    size_t length;
};

/* Letters and digits with no space between, such as KD-90417-C. */
static struct run run_from(const struct tokens *tokens, size_t at)
{
    size_t first = at;
    struct run run = { .end = at };
    while (is_alphanumeric(tokens, at) && at < first + CODE_TOKENS_MAX) {
        const struct token *token = token_at(tokens, at);
        run.digits |= token->kind == TOKEN_DIGITS;
        run.lower |= token->lower;
        run.length += token->folded_len;
        at++;
        run.end = at;
        /* In "B12-rich" and "F22/next" the code has ended. */
        bool word_follows =
            run.digits && token_at(tokens, at + 1)->lower && token_text(tokens, at + 1).len > 2;
        if (token_joins(tokens, at, "_") || (token_joins(tokens, at, "-/") && !word_follows))
            at++;
        else if (!token_touches(tokens, at))
            break;
    }
    return run;
}

static bool is_year(const struct tokens *tokens, size_t at, int last)
{
    int value = token_value(tokens, at, YEAR_DIGITS);
    return value >= YEAR_FIRST && value <= last;
}

/* A code in capitals may go on after a space: DX19 KVM, SY3 7AB, GB29 NWBK 6016 1331. */
static size_t end_with_groups(const struct tokens *tokens, size_t end)
{
    enum { GROUP_MIN = 2, GROUP_MAX = 4 }; /* letters and digits */
    bool after_digits = false;
    for (int groups = 0; groups < CODE_TOKENS_MAX; groups++) {
        if (token_at(tokens, end)->gap > GAP_SPACE)
            break;
        struct run run = run_from(tokens, end);
        if (run.lower || run.length < GROUP_MIN || run.length > GROUP_MAX)
            break;
        /* A short number or a year after a code is more often a figure of its own. */
        bool only_digits = token_digits(tokens, end) == run.length;
        bool own_figure = run.length < GROUP_MAX || is_year(tokens, end, YEAR_LAST);
        if (only_digits && own_figure && !after_digits)
            break;
        if (token_joins(tokens, run.end, ".,:") && token_digits(tokens, run.end + 1) > 0)
            break;
        after_digits = only_digits;
        end = run.end;
    }
    return end;
}

/* A booking's reference may have no digit. It is known by its capitals, and the word before. */
static bool is_code_of_letters(const struct tokens *tokens, size_t at, struct run run)
{
    static const char names[] =
        "code reference ref number password locator nummer referenz passwort";
    enum { LETTERS_MIN = 5, WORDS_BACK = 3 }; /* what is shorter is an abbreviation, such as HMRC */
    if (run.lower || !token_at(tokens, at)->capital || run.length < LETTERS_MIN)
        return false;
    for (size_t back = 1; back <= WORDS_BACK; back++)
        if (token_is(tokens, at - back, names))
            return true;
    return false;
}

/* A source's "MM-448102" bears out "policy 448102", but no sum of money. */
static void add_long_numbers(const struct tokens *tokens, struct figure *figure)
{
    for (size_t at = figure->first; at < figure->end; at++) {
        if (token_digits(tokens, at) < LONG_NUMBER_DIGITS || token_zero_led(tokens, at))
            continue;
        int value = token_value(tokens, at, INT_DIGITS_MAX);
        if (value > 0)
            figure_add(figure, SENSE_NUMBER, value);
    }
}

/* Two capitals and then digits: BA 2490, QQ 12 34 56 C. */
static bool read_lettered_number(const struct tokens *tokens, struct figure *figure)
{
    size_t at = figure->first;
    const struct token *letters = token_at(tokens, at);
    if (!letters->capital || letters->lower || letters->folded_len != 2 ||
        token_is(tokens, at, "id no nr ni uk us eu tv ad bc am pm ok or is in of to"))
        return false;
    if (token_digits(tokens, at + 1) == 0 || token_at(tokens, at + 1)->gap != GAP_SPACE)
        return false;
    struct groups groups = groups_from(tokens, at + 1, false);
    if (groups.digits < LONG_NUMBER_DIGITS)
        return false;
    enum { LIKELY_YEAR_LAST = 2099 }; /* "FY 2026" names a year, and "BA 2150" a flight */
    if (groups.count == 1 && is_year(tokens, at + 1, LIKELY_YEAR_LAST))
        return false;
    bool goes_on = token_touches(tokens, groups.end) && is_alphanumeric(tokens, groups.end);
    if (goes_on || token_joins(tokens, groups.end, ".,:"))
        return false;
    const struct token *after = token_at(tokens, groups.end);
    bool has_suffix = groups.count > 1 && after->gap == GAP_SPACE && after->capital &&
                      after->folded_len == 1 && !is_alphanumeric(tokens, groups.end + 1);
    figure->end = groups.end;
    if (has_suffix)
        figure->end++;
    figure->literal = LITERAL_CODE;
    return true;
}

/* A size such as 16x25x4 is one figure. In a source its numbers are read too, each for itself. */
bool read_size(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t end = figure->first + 1;
    if (!scan->is_answer || token_digits(tokens, figure->first) == 0)
        return false;
    while (token_is(tokens, end, "x") && token_digits(tokens, end + 1) > 0)
        end += 2;
    figure->end = end;
    enum { THREE_SIDES_TOKENS = 5 }; /* with two, "2 x 500 mg" is a count and a dose */
    if (end - figure->first < THREE_SIDES_TOKENS)
        return false;
    figure->literal = LITERAL_CODE;
    return true;
}

bool read_code(struct scan *scan, struct figure *figure)
{
    const struct tokens *tokens = scan->tokens;
    size_t at = figure->first;
    const struct token *first = token_at(tokens, at);
    /* In "mid-2026", and a file's "bill_2026-03-14", what follows the word is read for itself. */
    bool plain_word = first->lower && (!first->capital || !scan->is_answer);
    const char *joiners = scan->is_answer ? "-" : "-_";
    if (plain_word && token_joins(tokens, at + 1, joiners) && token_digits(tokens, at + 2) > 0)
        return false;
    if (token_is(tokens, at, "m cm km") && first->lower && token_is(tokens, at + 1, "2 3")) {
        figure->end = at + 2; /* square or cubic */
        return token_touches(tokens, at + 1);
    }
    if (scan->is_answer && read_lettered_number(tokens, figure))
        return true;
    struct run run = run_from(tokens, at);
    if (run.end == at || (!run.digits && !is_code_of_letters(tokens, at, run)))
        return false;
    figure->end = run.end;
    figure->literal = LITERAL_CODE;
    if (token_digits(tokens, at) == run.length && token_zero_led(tokens, at) &&
        run.length >= PHONE_DIGITS_MIN)
        figure->literal = LITERAL_PHONE;
    if (!scan->is_answer)
        add_long_numbers(tokens, figure);
    else if (!run.lower && run.digits)
        figure->end = end_with_groups(tokens, run.end);
    return true;
}
