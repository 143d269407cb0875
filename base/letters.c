#include "base/letters.h"

#include <ctype.h>
#include <locale.h>
#include <wctype.h>

#include "base/memory.h"

/* East Asian text has a wide copy of each ASCII character from ! to ~. */
enum { WIDE_FIRST = 0xFF01, WIDE_LAST = 0xFF5E };
enum { ACCENTED_FIRST = 0xE0, ACCENTED_LAST = 0xFF };

int32_t letter_folded(int32_t character)
{
    /* What each of à to ÿ becomes. */
    static const char unaccented[] = "aaaaaaaceeeeiiiidnooooo ouuuuyty";
    /* The zeros of Arabic, Persian, Devanagari, Bengali and Thai. */
    static const int32_t zeros[] = { 0x660, 0x6F0, 0x966, 0x9E6, 0xE50 };
    static locale_t unicode;

    if (character >= WIDE_FIRST && character <= WIDE_LAST)
        character = character - WIDE_FIRST + '!';
    if (character <= 0)
        return 0;
    if (isascii(character))
        return isalnum(character) ? tolower(character) : 0;
    for (size_t i = 0; i < COUNT(zeros); i++)
        if (character >= zeros[i] && character <= zeros[i] + 9)
            return '0' + character - zeros[i];

    if (unicode == NULL)
        unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (unicode == NULL)
        return character;
    if (!iswalnum_l((wint_t)character, unicode))
        return 0;
    int32_t small = (int32_t)towlower_l((wint_t)character, unicode);
    if (small >= ACCENTED_FIRST && small <= ACCENTED_LAST)
        return unaccented[small - ACCENTED_FIRST];
    return small;
}
