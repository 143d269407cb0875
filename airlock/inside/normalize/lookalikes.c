#include "airlock/inside/normalize/lookalikes.h"

#include <ctype.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include "airlock/inside/common/ascii.h"
#include "base/utf8.h"

enum { SKELETON_MAX = 24, UCHAR_LAST = 0xFFFF };
enum { KAPPA = 0x03BA, CYRILLIC_KA = 0x043A, CAPITAL_PALOCHKA = 0x04C0, SMALL_PALOCHKA = 0x04CF };

/* For the way back, from a Latin letter in a Russian or a Greek word. */
static const struct {
    const UChar *latin, *native;
} twins[] = {
    [CYRILLIC] = { u"aceijopsxyëABCEHIJKMOPSTXY", u"асеіјорѕхуёАВСЕНІЈКМОРЅТХУ" },
    [GREEK] = { u"aikopuvóABEHIKMNOPTXYZ", u"αικορυνόΑΒΕΗΙΚΜΝΟΡΤΧΥΖ" },
};

void lookalikes_free(struct lookalikes *lookalikes)
{
    uspoof_close(lookalikes->checker);
    buf_free(&lookalikes->plain);
}

bool is_letter(int32_t c)
{
    if (c < ASCII_END)
        return isalpha(c);
    return (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

static bool starts_with_letter(struct slice text)
{
    return is_letter(utf8_next(&text));
}

bool next_run(struct slice *rest, struct slice *run, bool *of_letters)
{
    if (rest->len == 0)
        return false;
    struct slice start = *rest;
    struct slice ascii = take_ascii_letters(rest); /* the quick way through most words */
    *of_letters = ascii.len > 0 || starts_with_letter(start);
    for (struct slice ahead = *rest; ahead.len > 0; *rest = ahead) {
        int32_t c = utf8_next(&ahead);
        if (is_letter(c) != *of_letters)
            break;
    }
    *run = (struct slice){ start.ptr, start.len - rest->len };
    return true;
}

/* ICU gives the same "skeleton" for characters that can be taken for each other. */
static char latin_by_skeleton(struct lookalikes *lookalikes, int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar letter = (UChar)c;
    UChar skeleton[SKELETON_MAX] = { 0 };
    if (lookalikes->checker == NULL)
        lookalikes->checker = uspoof_open(&status);
    int32_t len =
        uspoof_getSkeleton(lookalikes->checker, 0, &letter, 1, skeleton, SKELETON_MAX, &status);
    if (U_FAILURE(status))
        lookalikes->pass->broken = true;

    bool starts_as_ascii = skeleton[0] <= 'z' && isalpha(skeleton[0]);
    bool has_second_letter = len > 1 && u_isalpha(skeleton[1]); /* æ looks like "ae" */
    if (c > UCHAR_LAST || !starts_as_ascii || has_second_letter)
        return '\0';
    /* ICU's skeleton for every upright stroke is "l", though a capital mostly stands for "I". */
    if (skeleton[0] == 'l' && u_isupper(c) && c != CAPITAL_PALOCHKA)
        return 'I';
    return (char)skeleton[0];
}

static char latin_lookalike(struct lookalikes *lookalikes, int32_t c)
{
    if (c == SMALL_PALOCHKA)
        return 'l';
    if (c == CYRILLIC_KA || c == KAPPA)
        return 'k';
    return latin_by_skeleton(lookalikes, c);
}

static enum script script_from_icu(UScriptCode script)
{
    switch (script) {
    case USCRIPT_LATIN:
        return LATIN;
    case USCRIPT_CYRILLIC:
        return CYRILLIC;
    case USCRIPT_GREEK:
        return GREEK;
    default:
        return OTHER;
    }
}

struct letter letter_of(struct lookalikes *lookalikes, int32_t c)
{
    if (c < ASCII_END)
        return (struct letter){ c, LATIN, (char)c };
    struct letter *letter = &lookalikes->cache[c % LETTERS_CACHED];
    if (letter->code_point == c)
        return *letter;
    UErrorCode status = U_ZERO_ERROR;
    UScriptCode script = uscript_getScript(c, &status);
    *letter = (struct letter){ .code_point = c, .script = script_from_icu(script) };
    /* Scripts without case attach Latin words to their own letters, as Hebrew does, so they are
     * left alone. Lisu has no case either, but its letters are Latin capitals in all but name. */
    bool has_case = u_isupper(c) || u_islower(c);
    if (has_case || script == USCRIPT_LISU)
        letter->latin = latin_lookalike(lookalikes, c);
    return *letter;
}

int32_t twin_in(enum script script, int32_t c)
{
    const UChar *found = u_strchr32(twins[script].latin, c);
    if (found == NULL)
        return 0;
    return twins[script].native[found - twins[script].latin];
}

unsigned as_ascii(struct lookalikes *lookalikes, struct slice word)
{
    struct buf *plain = &lookalikes->plain;
    buf_truncate(plain, 0);
    buf_append(plain, take_ascii_letters(&word));
    while (word.len > 0) {
        int32_t c = utf8_next(&word);
        char latin = letter_of(lookalikes, c).latin;
        if (latin != '\0')
            utf8_put(plain, latin);
        else if (u_isalpha(c)) /* a mark is left out */
            utf8_put(plain, c);
    }
    return lexicon_find(&lookalikes->pass->lexicon, buf_slice(plain)).flags;
}
