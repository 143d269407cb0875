/* Run by the build. Writes the table of vocabulary.h, as C, to the file that is its argument. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unicode/udat.h>
#include <unicode/unum.h>
#include <unicode/unumberformatter.h>
#include <unicode/ustring.h>

#include "agents/inside/check/units.h"
#include "agents/inside/check/vocabulary.h"

enum { ENTRIES_MAX = 20000, TEXT_MAX = 200 };
#define EVERY_LANGUAGE UINT32_MAX

/* Where two give one word different meanings, the earlier wins. */
static const char *const languages[] = { "en", "en_GB", "de", "fr", "es", "it", "pt",
                                         "nl", "sv",    "da", "nb", "fi", "pl", "cs",
                                         "ro", "el",    "ru", "uk", "tr", "ar", "hi" };

/* What ICU spells only as part of a longer number, or not at all. */
static const struct {
    uint64_t value;
    const char *names;
} more_numbers[] = {
    { 1, "eine,einen,einem,einer,une,una,uma,un" },
    { 100, "hundred,hundert,ciento" },
    { 1000, "thousand,tausend,mille,mil,mila,duizend,tusen,千" },
    { 10000, "万" },
    { 1000000, "million,millions,Millionen,Mio,millón,millones,milione,milioni,milhões,miljoen" },
    { 1000000000, "billion,bn,Milliarde,Milliarden,Mrd,milliard,milliards,miliardi" },
};

static struct entry entries[ENTRIES_MAX];
static size_t count;

static void require(bool holds)
{
    if (holds)
        return;
    fputs("The vocabulary could not be made from ICU's data.\n", stderr);
    exit(1);
}

static void add(struct slice name, enum term_kind kind, uint32_t language_set, uint64_t value)
{
    struct tokens tokens = tokens_of(name);
    struct buf phrase = { 0 };
    for (size_t at = 0; at < tokens.count; at++) {
        if (tokens.items[at].kind == TOKEN_MARK || tokens.items[at].kind == TOKEN_DIGITS)
            continue;
        if (phrase.len > 0)
            buf_putc(&phrase, ' ');
        buf_append(&phrase, token_text(&tokens, at));
    }
    struct entry entry = { .kind = kind, .languages = language_set, .value = value };
    bool fits = phrase.len > 0 && phrase.len < PHRASE_BYTES;
    if (fits)
        memcpy(entry.phrase, phrase.ptr, phrase.len);
    buf_free(&phrase);
    tokens_free(&tokens);
    if (!fits)
        return;
    for (size_t i = 0; i < count; i++) {
        if (entries[i].kind != kind || strcmp(entries[i].phrase, entry.phrase) != 0)
            continue;
        if (kind == TERM_UNIT)
            entries[i].value |= value;
        if (kind == TERM_UNIT || entries[i].value == value)
            entries[i].languages |= language_set;
        return;
    }
    require(count < ENTRIES_MAX);
    entries[count++] = entry;
}

static void add_each(const char *names, enum term_kind kind, uint64_t value)
{
    struct slice rest = slice_of(names);
    struct slice name;
    while (slice_split(&rest, ',', &name))
        add(name, kind, EVERY_LANGUAGE, value);
}

static void add_wide(const UChar *name, enum term_kind kind, size_t language, uint64_t value)
{
    char text[TEXT_MAX * 3];
    UErrorCode status = U_ZERO_ERROR;
    u_strToUTF8(text, sizeof text, NULL, name, -1, &status);
    require(U_SUCCESS(status));
    add(slice_of(text), kind, (uint32_t)1 << language, value);
}

static void add_months(size_t language, UDateFormatSymbolType form)
{
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *format =
        udat_open(UDAT_NONE, UDAT_LONG, languages[language], u"UTC", -1, NULL, 0, &status);
    for (int32_t month = 0; month < 12; month++) {
        UChar name[TEXT_MAX];
        udat_getSymbols(format, form, month, name, TEXT_MAX, &status);
        require(U_SUCCESS(status));
        add_wide(name, TERM_MONTH, language, (uint64_t)month + 1);
    }
    udat_close(format);
}

static void add_numbers(size_t language, enum term_kind kind)
{
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormat *format = unum_open(UNUM_SPELLOUT, NULL, 0, languages[language], NULL, &status);
    if (kind == TERM_ORDINAL)
        unum_setTextAttribute(format, UNUM_DEFAULT_RULESET, u"%spellout-ordinal", -1, &status);
    for (int32_t number = 0; number < 1000; number++) {
        /* The rest are put together from these when they are read. */
        if (number > 100 && number % 100 != 0)
            continue;
        UChar name[TEXT_MAX];
        unum_format(format, number, name, TEXT_MAX, NULL, &status);
        require(U_SUCCESS(status));
        add_wide(name, kind, language, (uint64_t)number);
    }
    unum_close(format);
}

static void add_unit(size_t language, size_t row)
{
    static const double plural_forms[] = { 1, 2, 5, 1.5 };
    char skeleton[TEXT_MAX];
    UChar wide[TEXT_MAX];
    snprintf(skeleton, sizeof skeleton, "%s unit-width-full-name .#", units[row].icu);
    u_uastrcpy(wide, skeleton);
    UErrorCode status = U_ZERO_ERROR;
    UNumberFormatter *format =
        unumf_openForSkeletonAndLocale(wide, -1, languages[language], &status);
    UFormattedNumber *result = unumf_openResult(&status);
    for (size_t i = 0; i < COUNT(plural_forms); i++) {
        unumf_formatDouble(format, plural_forms[i], result, &status);
        unumf_resultToString(result, wide, TEXT_MAX, &status);
        require(U_SUCCESS(status));
        add_wide(wide, TERM_UNIT, language, (uint64_t)1 << row);
    }
    unumf_closeResult(result);
    unumf_close(format);
}

static void add_language(size_t language)
{
    add_months(language, UDAT_MONTHS);
    add_months(language, UDAT_STANDALONE_MONTHS);
    /* The short names of the others are too often words, such as "sty" and "lip". */
    if ((LANGUAGES_MAIN >> language & 1) != 0)
        add_months(language, UDAT_SHORT_MONTHS);
    add_numbers(language, TERM_NUMBER);
    for (size_t row = 0; row < unit_count; row++)
        if (units[row].icu != NULL)
            add_unit(language, row);
}

static int by_phrase(const void *a, const void *b)
{
    const struct entry *one = a;
    const struct entry *other = b;
    int order = strcmp(one->phrase, other->phrase);
    if (order != 0)
        return order;
    return (int)one->kind - (int)other->kind;
}

int main(int argc, char **argv)
{
    require(argc == 2);
    for (size_t i = 0; i < COUNT(more_numbers); i++)
        add_each(more_numbers[i].names, TERM_NUMBER, more_numbers[i].value);
    for (size_t row = 0; row < unit_count; row++)
        add_each(units[row].names, TERM_UNIT, (uint64_t)1 << row);
    for (size_t language = 0; language < COUNT(languages); language++)
        add_language(language);
    add_numbers(0, TERM_ORDINAL);
    qsort(entries, count, sizeof entries[0], by_phrase);

    FILE *out = fopen(argv[1], "w");
    require(out != NULL);
    fputs("#include \"agents/inside/check/vocabulary.h\"\n\n", out);
    fputs("const struct entry vocabulary[] = {\n", out);
    for (size_t i = 0; i < count; i++)
        fprintf(out, "    { \"%s\", %d, %" PRIu32 "U, %" PRIu64 "U },\n", entries[i].phrase,
                (int)entries[i].kind, entries[i].languages, entries[i].value);
    fprintf(out, "};\nconst size_t vocabulary_count = %zu;\n", count);
    require(fclose(out) == 0);
    return 0;
}
