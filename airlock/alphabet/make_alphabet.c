/* Runs at build time: writes the allowlist as ranges of code points. */
#include <stdio.h>
#include <unicode/uchar.h>
#include <unicode/ulocdata.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>
#include <unicode/ustring.h>

#include "airlock/alphabet/alphabet.h"

/* Beside these: currency signs, and the punctuation of one script. */
static const UChar signs[] = u"!\"#$%&'()*+,-./:;<=>?@^_|~¿§°±·×÷‰←→↔≈≠≤≥√∞∑∫、。・،؟।";
/* The accents that some alphabet puts on a letter with no precomposed form, as in Yoruba. */
static const UChar accents[] = u"\u0300\u0301\u0302\u0303\u0304\u030C";
/* Compatibility forms that are the ordinary spelling in Thai and Lao, and two Arabic honorifics. */
static const UChar ordinary[] = u"\u0E33\u0EB3\u0EDC\u0EDD\uFDFA\uFDFB";
/* Letters of no one script: the okina, and Japanese length and closing marks. */
static const UChar shared_letters[] = u"\u02BB\u30FC\u3006";

/* The letters that some living language writes with. */
static USet *letters_in_use(UErrorCode *status)
{
    USet *all = uset_openEmpty();
    uset_addAll(all, uspoof_getRecommendedSet(status));
    uset_addRange(all, 0x0250, 0x0292); /* West African alphabets; phonetics are taken out below */
    uset_removeAllStrings(all);
    for (const UChar *letter = u"ɐɑɒɕɘɚɜɝɞɟɡɢɤɥɦɧɪɫɬɭɮɯɰɱɳɴɶɷɸɹɺɻɼɾɿʀʁʂʄʅʆʇʍʎʏʐʑ"; *letter;
         letter++)
        uset_remove(all, *letter);
    for (int32_t i = 0; i < uloc_countAvailable(); i++) {
        ULocaleData *locale = ulocdata_open(uloc_getAvailable(i), status);
        USet *letters = ulocdata_getExemplarSet(locale, NULL, 0, ULOCDATA_ES_STANDARD, status);
        if (U_FAILURE(*status))
            break;
        uset_addAll(all, letters);
        uset_close(letters);
        ulocdata_close(locale);
    }
    return all;
}

/* Zero for a character of no living script. */
static uint8_t script_of(UChar32 c)
{
    UErrorCode status = U_ZERO_ERROR;
    UScriptCode script = uscript_getScript(c, &status);
    if (script == USCRIPT_LATIN || script == USCRIPT_GREEK || script == USCRIPT_CYRILLIC)
        return SCRIPT_ACCENTED;
    if (uscript_hasScript(c, USCRIPT_ARABIC) || script == USCRIPT_SYRIAC)
        return SCRIPT_ARABIC;
    bool living = uscript_getUsage(script) > USCRIPT_USAGE_EXCLUDED || script == USCRIPT_MONGOLIAN;
    return living && script > USCRIPT_INHERITED ? (uint8_t)script : 0;
}

static struct glyph classify(UChar32 c, const USet *in_use)
{
    const struct glyph refused = { GLYPH_REFUSED, 0 };
    uint32_t category = U_GET_GC_MASK(c);
    uint8_t script = script_of(c);
    bool used = uset_contains(in_use, c) || uset_contains(in_use, u_tolower(c));
    if (c == 0x200C || c == 0x200D)
        return (struct glyph){ GLYPH_JOINER, 0 };
    if (c == 0 || c == 0x0640 /* the Arabic stretch */ ||
        u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) ||
        (u_getIntPropertyValue(c, UCHAR_NFKC_QUICK_CHECK) == UNORM_NO && !u_strchr32(ordinary, c)))
        return refused;
    if (c >= '0' && c <= '9')
        return (struct glyph){ GLYPH_DIGIT, 0 };
    if (u_strchr32(accents, c))
        return (struct glyph){ GLYPH_MARK, SCRIPT_ACCENTED };
    if (u_strchr32(shared_letters, c) || c == 0x3007 /* the Han zero */)
        return (struct glyph){ GLYPH_LETTER, 0 };
    if (u_strchr32(signs, c) || (category & U_GC_SC_MASK) ||
        ((category & (U_GC_PO_MASK | U_GC_NO_MASK)) && script != 0 && script != SCRIPT_ACCENTED))
        return (struct glyph){ GLYPH_SIGN, 0 };
    if ((category & U_GC_L_MASK) && script != 0 && (script != SCRIPT_ACCENTED || used))
        return (struct glyph){ GLYPH_LETTER, script };
    /* Chanting marks and the like are no part of a spelling. */
    bool optional = script == SCRIPT_ARABIC ? !used : c >= 0x0591 && c <= 0x05AF;
    if ((category & U_GC_M_MASK) && script != 0 && script != SCRIPT_ACCENTED && !optional)
        return (struct glyph){ GLYPH_MARK, script };
    return refused;
}

int main(int argc, char **argv)
{
    UErrorCode status = U_ZERO_ERROR;
    USet *in_use = letters_in_use(&status);
    FILE *out = argc == 2 && U_SUCCESS(status) ? fopen(argv[1], "w") : NULL;
    if (out == NULL) {
        fprintf(stderr, "Could not write the alphabet (ICU says %s).\n", u_errorName(status));
        return 1;
    }
    struct glyph last = { 0 };
    for (UChar32 c = 0; c <= UCHAR_MAX_VALUE; c++) {
        bool assigned = !(U_GET_GC_MASK(c) & (U_GC_CN_MASK | U_GC_CO_MASK));
        struct glyph glyph = assigned ? classify(c, in_use) : (struct glyph){ GLYPH_REFUSED, 0 };
        if (c == 0 || glyph.kind != last.kind || glyph.script != last.script)
            fprintf(out, "{ 0x%X, { %d, %d } },\n", (unsigned)c, glyph.kind, glyph.script);
        last = glyph;
    }
    return fclose(out) != 0;
}
