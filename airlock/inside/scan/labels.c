#include "airlock/inside/scan/labels.h"

#include <ctype.h>

#include "airlock/inside/pattern/pattern.h"

enum { CONTEXT_BYTES = 48 };

size_t count_digits(struct slice text)
{
    size_t digits = 0;
    for (size_t i = 0; i < text.len; i++)
        digits += isdigit((unsigned char)text.ptr[i]) != 0;
    return digits;
}

struct slice text_before(struct slice text, struct slice value)
{
    const char *start = value.ptr - text.ptr > CONTEXT_BYTES ? value.ptr - CONTEXT_BYTES : text.ptr;
    while ((*start & 0xC0) == 0x80)
        start++;
    return (struct slice){ start, (size_t)(value.ptr - start) };
}

enum label label_before(struct slice text, struct slice value)
{
    static const char secret[] =
        "\\b(?:pin|passcode|password|(?:door|gate|alarm|access|security) code)(?: code)?" IS "$";
    static const char product[] =
        "\\b(?:model+[eo]?|mod[eè]le|part|item|product|error|fault|error code|version|update|isbn|"
        "isbn-1[03]|ean|upc|sku|iso|iec|din|rfc|form|flight|zip|zip code|postal code|postcode)" IS
        "$";
    static const char personal[] =
        "(?:\\b(?:account|acct|policy|member|membership|customer|client|patient|record|mrn|pupil|"
        "student|employee|claim|case|loan|serial|s/"
        "n|vin|chip|microchip|invoice|order|quote|booking|"
        "reservation|confirmation|reference|ref|tracking|contract|licen[cs]e|plate|card|meter|"
        "prescription|rx|p[oó]liza|cuenta|compte|contrat|konto|vertrag)\\b|\\b" NUMBERED
        "|\\pL{3}nummer|#|番号|номер)" IS "$";
    struct slice before = text_before(text, value);
    if (pattern_found(secret, before))
        return LABEL_SECRET;
    if (pattern_found(product, before))
        return LABEL_PRODUCT;
    /* "Loan 312450" is an amount. */
    if (value.len <= 6 && count_digits(value) == value.len &&
        pattern_found("\\b(?:loan|quote|order|invoice|claim|meter|card|contract)(?: is| was|:)? $",
                      before))
        return LABEL_NONE;
    return pattern_found(personal, before) ? LABEL_PERSONAL : LABEL_NONE;
}

#define DATE                                                                                       \
    "(?:" YEAR "[-/.][01]?[0-9][-/.][0-3]?[0-9]|[0-3]?[0-9][-/.][0-3]?[0-9][-/"                    \
    ".](?:19|20)?[0-9]{2})"

bool is_ordinary_number(struct slice value)
{
    static const char pattern[] =
        "^(?:" DATE "(?:[ t][0-9]{1,2}(?:[:.]?[0-9]{2}){0,2}z?|[ /-]" DATE ")?|" YEAR
        "(?:[ /-]" YEAR ")+|" YEAR "[/-][0-9]{2}|[1-9][0-9]{0,3}0{3,9}|[0-9]{1,6}\\.[0-9]{1,3}|"
        "[1-9][0-9]{0,2}(?:[ .][0-9]{3}){0,2}[ .]000|[0-9]{1,5}[05][ "
        "/-][0-9]{1,6}0(?:-?[a-z]{1,6})?|"
        "[0-9]{1,4}(?:[x/][0-9]{1,4}){1,3}[a-z]{0,2}[0-9]{0,2}|"
        "(?:[0-9]{1,4}|[0-9]{1,4}00)(?:\\.[0-9]{1,2})?-?[a-z]{1,12}(?:[-/][a-z]{1,12}){0,2})$";
    return pattern_found(pattern, value) ||
           pattern_found("^[0-9]{1,4}\\.[0-9]{1,3}-[0-9]{1,4}\\.[0-9]{1,3}$", value);
}
