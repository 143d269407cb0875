/* Runs at build time: writes the allowlist as ranges of code points. */
#include <stdio.h>
#include <string.h>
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

/* Letters that only phonetic transcription uses. */
static const UChar phonetic[] = u"ɐɑɒɕɘɚɜɝɞɟɡɢɤɥɦɧɪɫɬɭɮɯɰɱɳɴɶɷɸɹɺɻɼɾɿʀʁʂʄʅʆʇʍʎʏʐʑ";

/* Unicode calls these letters or symbols, but they show nothing, or stand for what was lost. */
static const UChar blanks[] = u"\u2800\uFFFC\uFFFD\U00013441\U00013442\U00016FE4\U0001D159";

enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };
enum { ARABIC_STRETCH = 0x0640, HAN_ZERO = 0x3007 };
enum { HEBREW_CHANT_FIRST = 0x0591, HEBREW_CHANT_LAST = 0x05AF };

/* The letters that some living language writes with. */
static USet *letters_in_use(UErrorCode *status)
{
    USet *all = uset_openEmpty();
    uset_addAll(all, uspoof_getRecommendedSet(status));
    uset_addRange(all, 0x0250, 0x0292); /* West African alphabets; phonetics are taken out below */
    uset_removeAllStrings(all);
    for (const UChar *letter = phonetic; *letter != 0; letter++)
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
    if (!living || script <= USCRIPT_INHERITED)
        return 0;
    return (uint8_t)script;
}

/* These show nothing, or only restyle another character, so they could carry hidden bits. */
static bool adds_nothing(UChar32 c)
{
    if (c == 0 || c == ARABIC_STRETCH)
        return true;
    if (u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT))
        return true;
    bool is_variant = u_getIntPropertyValue(c, UCHAR_NFKC_QUICK_CHECK) == UNORM_NO;
    return is_variant && !u_strchr32(ordinary, c);
}

/* Chanting marks and the like are no part of a spelling. */
static bool mark_is_optional(UChar32 c, uint8_t script, bool used)
{
    if (script == SCRIPT_ARABIC)
        return !used;
    return c >= HEBREW_CHANT_FIRST && c <= HEBREW_CHANT_LAST;
}

static struct glyph classify(UChar32 c, const USet *in_use)
{
    const struct glyph refused = { .kind = GLYPH_REFUSED };
    uint32_t category = U_GET_GC_MASK(c);
    if (category & (U_GC_CN_MASK | U_GC_CO_MASK))
        return refused; /* unassigned, or for private use */
    if (c == ZERO_WIDTH_NON_JOINER || c == ZERO_WIDTH_JOINER)
        return (struct glyph){ .kind = GLYPH_JOINER };
    if (adds_nothing(c))
        return refused;
    if (c >= '0' && c <= '9')
        return (struct glyph){ .kind = GLYPH_DIGIT };
    if (u_strchr32(accents, c))
        return (struct glyph){ .kind = GLYPH_MARK, .script = SCRIPT_ACCENTED };
    if (u_strchr32(shared_letters, c) || c == HAN_ZERO)
        return (struct glyph){ .kind = GLYPH_LETTER };
    if (u_strchr32(signs, c) || (category & U_GC_SC_MASK))
        return (struct glyph){ .kind = GLYPH_SIGN };

    uint8_t script = script_of(c);
    bool used = uset_contains(in_use, c) || uset_contains(in_use, u_tolower(c));
    if (script == 0)
        return refused;
    if (script == SCRIPT_ACCENTED) {
        /* These scripts have many letters that no language uses, and many of them look alike. */
        if ((category & U_GC_L_MASK) && used)
            return (struct glyph){ .kind = GLYPH_LETTER, .script = script };
        return refused;
    }
    if (category & (U_GC_PO_MASK | U_GC_NO_MASK))
        return (struct glyph){ .kind = GLYPH_SIGN };
    if (category & U_GC_L_MASK)
        return (struct glyph){ .kind = GLYPH_LETTER, .script = script };
    if ((category & U_GC_M_MASK) && !mark_is_optional(c, script, used))
        return (struct glyph){ .kind = GLYPH_MARK, .script = script };
    return refused;
}

static enum glyph_look look_of(UChar32 c)
{
    uint32_t category = U_GET_GC_MASK(c);
    if (category & (U_GC_C_MASK | U_GC_Z_MASK))
        return LOOK_UNSEEN;
    if (u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) || u_strchr32(blanks, c))
        return LOOK_UNSEEN;
    if (category & U_GC_M_MASK)
        return LOOK_ON_ANOTHER;
    return LOOK_ALONE;
}

int main(int argc, char **argv)
{
    UErrorCode status = U_ZERO_ERROR;
    USet *in_use = letters_in_use(&status);
    FILE *out = NULL;
    if (argc == 2 && U_SUCCESS(status))
        out = fopen(argv[1], "w");
    if (out == NULL) {
        fprintf(stderr, "Could not write the alphabet (ICU says %s).\n", u_errorName(status));
        return 1;
    }
    struct glyph last = { 0 };
    for (UChar32 c = 0; c <= UCHAR_MAX_VALUE; c++) {
        struct glyph glyph = classify(c, in_use);
        glyph.look = (uint8_t)look_of(c);
        if (c == 0 || memcmp(&glyph, &last, sizeof glyph) != 0)
            fprintf(out, "{ 0x%X, { %d, %d, %d } },\n", (unsigned)c, glyph.kind, glyph.script,
                    glyph.look);
        last = glyph;
    }
    if (fclose(out) != 0)
        return 1;
    return 0;
}
