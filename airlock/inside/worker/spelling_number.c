#include "airlock/inside/worker/spelling_number.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/worker/spelling_names.h"

#define LEAD "[1-9]\\d{0,2}"
#define GAP "[ '’\\x{A0}\\x{2009}\\x{202F}]"

static double value_of_digits(struct slice text)
{
    double value = 0;
    for (size_t i = 0; i < text.len; i++)
        if (isdigit((unsigned char)text.ptr[i]))
            value = value * 10 + (text.ptr[i] - '0');
    return value;
}

static void note_doubt(struct slice written, struct number *number)
{
    struct match match;
    if (!pattern_starts(LEAD "([.,])(?=\\d{3}$)\\d*?(0*)$", written, &match))
        return;
    number->doubtful_mark = match.group[1].ptr[0];
    number->last_zeros = (int)match.group[2].len;
}

/* `written` is digits, and the marks between them. */
static bool read_digits(struct slice written, struct number *number)
{
    /* Group 1 is the whole part, and group 2 the decimals. */
    static const char styles[] = "(?|(\\d*)(?:[.,](\\d+))?"                          /* 1234,5 */
                                 "|(" LEAD "(?:" GAP "\\d{3})+)(?:[.,](\\d+))?"      /* 1 234,5 */
                                 "|(" LEAD "(?:,\\d\\d)*(?:,\\d{3})+)(?:\\.(\\d+))?" /* 1,234.5 */
                                 "|(" LEAD "(?:\\.\\d{3})+)(?:,(\\d+))?)$";          /* 1.234,5 */
    struct match match;
    if (!pattern_starts(styles, written, &match))
        return false;
    double decimals = value_of_digits(match.group[2]) / pow(10, (double)match.group[2].len);
    number->value = value_of_digits(match.group[1]) + decimals;
    note_doubt(written, number);
    return true;
}

static bool find_word(struct slice text, struct match *word)
{
    *word = (struct match){ 0 };
    if (!pattern_next(number_names, text, word) || strcmp(word->mark, UNLISTED) == 0)
        return false;
    struct match another = *word;
    return !pattern_next(number_names, text, &another);
}

static bool read_sign(struct number *number)
{
    /* "Au moins 5" and "al menos 5" mean at least five. */
    static const char minus[] =
        "(?:(?<![\\pL\\d])[-−–‐‑]|\\bminus |(?<!au |al |lo )\\b(?:moins|menos) )$";
    /* In "- 5" and "-$5", the dash may be a bullet. */
    if (pattern_found("^[-−–](?: |\\pL{0,3}\\p{Sc}? ?(?<![-−–]))$", number->before))
        return false;
    if (pattern_found(minus, number->before))
        number->value = -number->value;
    return true;
}

bool number_find(struct slice text, struct number *number)
{
    static const char digits[] =
        "(?:\\d|(?<![\\pL.])[.,](?=\\d))(?:\\d|[.,](?=\\d)|" GAP "(?=\\d))*+";
    struct match found = { 0 };
    *number = (struct number){ 0 };
    if (pattern_found("[¼-¾⅐-⅞]", text))
        return false;
    if (pattern_next(digits, text, &found)) {
        if (!read_digits(found.group[0], number))
            return false;
    } else if (find_word(text, &found)) {
        number->value = strtod(found.mark, NULL);
    } else {
        return false;
    }
    number->before = (struct slice){ text.ptr, (size_t)(found.group[0].ptr - text.ptr) };
    number->after = slice_skip(text, found.next);
    return read_sign(number);
}

bool has_number(struct slice text)
{
    for (struct match word = { 0 }; pattern_next(number_names, text, &word);)
        if (strcmp(word.mark, "1") != 0)
            return true;
    return pattern_found("\\p{Nd}", text);
}
