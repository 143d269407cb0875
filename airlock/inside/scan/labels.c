#include "airlock/inside/scan/labels.h"

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/common/pattern.h"

enum { CONTEXT_BYTES = 48 };

struct slice text_before(struct slice text, struct slice value)
{
    const char *start = value.ptr - text.ptr > CONTEXT_BYTES ? value.ptr - CONTEXT_BYTES : text.ptr;
    while ((*start & 0xC0) == 0x80)
        start++;
    return (struct slice){ start, (size_t)(value.ptr - start) };
}

// clang-format off
#define DATE \
    "(?:" YEAR "[-/.][01]?[0-9][-/.][0-3]?[0-9]|[0-3]?[0-9][-/.][0-3]?[0-9][-/.](?:19|20)?[0-9]{2})"

static const char secret[] =
    "\\b(?:pin|passcode|password|(?:door|gate|alarm|access|security) code)(?: code)?" IS "$";
static const char product[] =
    "\\b(?:model+[eo]?|mod[eè]le|part|item|product|error|fault|error code|version|update|isbn|"
    "isbn-1[03]|ean|upc|sku|iso|iec|din|rfc|form|flight|zip|zip code|postal code|postcode)" IS "$";
static const char personal[] =
    "(?:\\b(?:account|acct|policy|member|membership|customer|client|patient|record|mrn|pupil|"
    "student|employee|claim|case|loan|serial|s/n|vin|chip|microchip|invoice|order|quote|booking|"
    "reservation|confirmation|reference|ref|tracking|contract|licen[cs]e|plate|card|meter|"
    "prescription|rx|p[oó]liza|cuenta|compte|contrat|konto|vertrag)\\b|"
    "\\b" NUMBERED "|(?<=\\pL{3})nummer|#|番号|номер)" IS "$";

static const char ordinary[] =
    "^(?:" DATE "(?:[ t][0-9]{1,2}(?:[:.]?[0-9]{2}){0,2}z?|[ /-]" DATE ")?|"
    YEAR "(?:[ /-]" YEAR ")+|" YEAR "[/-][0-9]{2}|"                    /* 2026/27 */
    "[1-9][0-9]{0,3}0{3,9}|[1-9][0-9]{0,2}(?:[ .][0-9]{3}){0,2}[ .]000|" /* 120000, 120 000 */
    "[0-9]{1,6}\\.[0-9]{1,3}|"                                         /* 1487.20 */
    "[0-9]{1,4}\\.[0-9]{1,3}-[0-9]{1,4}\\.[0-9]{1,3}|"                 /* 12.5-15.5 */
    "[0-9]{1,5}[05][ /-][0-9]{1,6}0(?:-?[a-z]{1,6})?|"                 /* 1500-2000rpm */
    "[0-9]{1,4}(?:[x/][0-9]{1,4}){1,3}[a-z]{0,2}[0-9]{0,2}|"           /* 225/65R17 */
    "(?:[0-9]{1,4}|[0-9]{1,4}00)(?:\\.[0-9]{1,2})?-?[a-z]{1,12}(?:[-/][a-z]{1,12}){0,2})$";
// clang-format on

enum label label_before(struct slice text, struct slice value)
{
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

bool is_ordinary_number(struct slice value)
{
    return pattern_found(ordinary, value);
}
