#include "airlock/inside/normalize/units.h"

#include <strings.h>

#include "airlock/inside/common/pattern.h"

enum { SYMBOL_BYTES_MAX = 5 };

bool is_unit_symbol(struct slice word)
{
    /* Litres are left out, since l and L mean the same. */
    static const char symbol[] =
        "(?-i)(?:[pnμmcdhkMGT]?" /* a prefix, from pico to tera */
        "(?:[gmstbABCFHJKMNSTUVW]|Wh|Ah|VA|Nm|Pa|Hz|Sv|Gy|Bq|eV|cal|bar|bit)|"
        "[cdhk]|Cal|PS|IE)$"; /* these take no prefix */
    struct match match;
    return word.len <= SYMBOL_BYTES_MAX && pattern_starts(symbol, word, &match);
}

struct slice unit_spelled_by(struct slice word)
{
    struct slice found = { 0 };
    size_t count = 0;
    struct slice unit;
    for (struct slice rest = slice_of(UNITS "|USD"); slice_split(&rest, '|', &unit);) {
        if (slice_equal(unit, word))
            return unit;
        if (unit.len == word.len && strncasecmp(unit.ptr, word.ptr, word.len) == 0) {
            found = unit;
            count++;
        }
    }
    if (count > 1)
        return (struct slice){ 0 };
    return found;
}
