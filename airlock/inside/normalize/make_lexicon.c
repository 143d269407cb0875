/* Runs at build time: makes the lexicon from SCOWL's word lists, those of German, French and
 * Spanish, and ICU's month names. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/udat.h>
#include <unicode/unorm2.h>
#include <unicode/ustring.h>

#include "airlock/inside/normalize/lexicon.h"
#include "base/arena.h"
#include "base/files.h"
#include "base/utf8.h"

/* Which lists held a word. These are not written out. */
enum { IN_SHARED = 1 << 12, IN_US = 1 << 13, IN_UK = 1 << 14, IN_VARIANTS = 1 << 15 };
enum { WRITTEN_FLAGS = IN_SHARED - 1 };
/* SCOWL sorts its words into "sizes": the higher the size, the rarer the word. */
enum { SMALLEST_SIZE = 10, COMMON_SIZE = 40, NAME_SIZE = 50, LARGEST_SIZE = 60, SIZE_STEP = 5 };
enum { NAME_LETTERS_MIN = 3, MONTHS = 12, SEPTEMBER = 9 };
enum { SLOTS = 1 << 18 };

static const struct {
    const char *name;
    unsigned flags;
} lists[] = {
    { "english-words", IN_SHARED },
    { "american-words", IN_US },
    { "british-words", IN_UK },
    { "british_z-words", IN_UK },
    { "variant_1-words", IN_VARIANTS },
    { "variant_2-words", IN_VARIANTS },
    { "british_variant_1-words", IN_VARIANTS },
    { "english-upper", WORD_NAME },
    { "english-proper-names", WORD_NAME },
    { "english-abbreviations", WORD_NAME },
};

static const struct {
    const char *name;
    unsigned language;
} foreign_lists[] = { { "ngerman", WORD_GERMAN },
                      { "french", WORD_FRENCH },
                      { "spanish", WORD_SPANISH } };
/* The Spanish list has only the infinitive of a verb. These forms are English words too. */
static const char *const spanish_forms[] = { "hay", "dice", "dime", "pagan", "van", "vale" };

/* A rule only proposes a pair; the lists must confirm it. There is none for cheque, draught or
 * storey, whose US spellings are also other words. */
static const char *const respellings[][2] = {
    { "our", "or" },       { "is", "iz" },      { "ys", "yz" },      { "re", "er" },
    { "red", "ered" },     { "ring", "ering" }, { "ll", "l" },       { "l", "ll" },
    { "ae", "e" },         { "oe", "e" },       { "enc", "ens" },    { "ogue", "og" },
    { "mme", "m" },        { "grey", "gray" },  { "oul", "ol" },     { "plough", "plow" },
    { "scep", "skep" },    { "inium", "inum" }, { "sulph", "sulf" }, { "gement", "gment" },
    { "eabl", "abl" },     { "eing", "ing" },   { "pyj", "paj" },    { "cos", "coz" },
    { "ellery", "elry" },  { "ctis", "ctic" },  { "xion", "ction" }, { "aerop", "airp" },
    { "moust", "must" },   { "tt", "t" },       { "pp", "p" },       { "ss", "s" },
    { "ghurt", "gurt" },   { "tyre", "tire" },  { "kerb", "curb" },  { "artef", "artif" },
    { "iality", "ialty" }, { "ialit", "ialt" }, { "ette", "et" },    { "rnt", "rned" },
};

/* The lists confirm a pair for each of these, but it is a name or another word. */
static const char *const unpaired[] = { "cardiae",      "costumire", "fayre",     "haem",
                                        "louvre",       "matt",      "novenae",   "patinae",
                                        "preformative", "snowshoed", "trabeculae" };

/* Words that SCOWL lacks, where the accent tells two words apart. */
static const char *const accented[] = { "résumé", "résumés", "rosé", "pâté",
                                        "exposé", "lamé",    "saké", "maté" };
static const char *const initials[] = { "AC",   "CT", "EU",  "EV", "GP", "HOA", "HSA", "HVAC",
                                        "IBAN", "ID", "IRA", "PC", "TV", "UK",  "USB", "VIN" };
/* No two of these give one name to different months. */
static const char *const locales[] = { "en", "de", "fr", "es", "it", "pt", "nl",
                                       "sv", "da", "pl", "ru", "uk", "tr", "el" };

static struct arena arena;
static struct entry {
    const char *key, *value;
    unsigned flags;
} table[SLOTS];

static struct entry *find(const char *key)
{
    uint32_t at = word_hash(slice_of(key)) % SLOTS;
    while (table[at].key != NULL && strcmp(table[at].key, key) != 0)
        at = (at + 1) % SLOTS;
    return &table[at];
}

static struct entry *add(struct slice word)
{
    char *key = arena_text(&arena, word);
    for (char *at = key; *at != '\0'; at++)
        *at = (char)tolower((unsigned char)*at);
    struct entry *entry = find(key);
    entry->key = key;
    return entry;
}

/* Whether a name's capitals are to be kept, when its letters may have been listed before. */
static bool name_wins(const struct entry *entry, struct slice name, int size)
{
    if (entry->flags & WORD_COMMON)
        return false; /* "bill", not "Bill" */
    if (entry->flags & WORD_NAME)
        return islower((unsigned char)name.ptr[1]); /* Sam, not SAM */
    return size <= COMMON_SIZE || entry->flags == 0;
}

static void add_name(struct slice name, int size)
{
    if (name.len < NAME_LETTERS_MIN || size > NAME_SIZE)
        return;
    if (!isupper((unsigned char)name.ptr[0]))
        return;
    struct entry *entry = add(name);
    if (name_wins(entry, name, size)) {
        entry->flags |= WORD_NAME;
        entry->value = arena_text(&arena, name);
    }
}

static void add_listed(struct slice word, unsigned flags, int size)
{
    if (word.len == 0 || memchr(word.ptr, '\'', word.len) != NULL)
        return;
    if (flags == WORD_NAME) {
        add_name(word, size);
        return;
    }
    struct entry *entry = add(word);
    entry->flags |= flags | WORD_ENGLISH;
    if (size <= COMMON_SIZE)
        entry->flags |= WORD_COMMON;
}

/* Not every list comes in every size. */
static void add_list(const char *folder, const char *name, unsigned flags)
{
    for (int size = SMALLEST_SIZE; size <= LARGEST_SIZE; size += SIZE_STEP) {
        const char *path = arena_printf(&arena, "%s/scowl/%s.%d", folder, name, size);
        struct buf file = { 0 };
        struct error err;
        if (file_read(path, 8 * MIB, &file, &err))
            for (struct slice rest = buf_slice(&file), word; slice_split(&rest, '\n', &word);)
                add_listed(word, flags, size);
        buf_free(&file);
    }
}

static int32_t without_accent(int32_t letter)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar parts[8];
    const UNormalizer2 *nfd = unorm2_getNFDInstance(&status);
    if (unorm2_getDecomposition(nfd, letter, parts, COUNT(parts), &status) > 0)
        return parts[0];
    return letter;
}

/* Only a word that could be taken for an English one is kept: "prise" is no British "prize", and
 * "Bürger" is no "burger" with a stray accent. */
static void add_if_it_looks_english(struct slice word, unsigned language)
{
    struct buf small = { 0 };
    struct buf plain = { 0 };
    while (word.len > 0) {
        int32_t letter = u_tolower(utf8_next(&word));
        utf8_put(&small, letter);
        utf8_put(&plain, without_accent(letter));
    }
    const struct entry *english = find(buf_text(&plain));
    bool all_capitals = (english->flags & WORD_NAME) && isupper((unsigned char)english->value[1]);
    if (all_capitals || (english->flags & WORD_ENGLISH)) {
        add(buf_slice(&small))->flags |= language;
        if (small.len != plain.len) {
            buf_putc(&small, 's'); /* the Spanish list has no plurals */
            add(buf_slice(&small))->flags |= language;
        }
    }
    buf_free(&small);
    buf_free(&plain);
}

static bool add_foreign_list(const char *folder, const char *name, unsigned language)
{
    struct buf file = { 0 };
    struct error err;
    bool read = file_read(arena_printf(&arena, "%s/%s", folder, name), 32 * MIB, &file, &err);
    for (struct slice rest = buf_slice(&file), word; slice_split(&rest, '\n', &word);)
        if (utf8_valid(word))
            add_if_it_looks_english(word, language);
    buf_free(&file);
    return read;
}

/* The word that `steps` rules make of `word` and that is in one of the `wanted` lists, or NULL. */
static const char *respell(const char *word, int steps, unsigned wanted)
{
    if (steps == 0) {
        const struct entry *entry = find(word);
        return entry->flags & wanted ? entry->key : NULL;
    }
    for (size_t i = 0; i < COUNT(respellings); i++) {
        const char *from = respellings[i][0];
        for (const char *at = strstr(word, from); at != NULL; at = strstr(at + 1, from)) {
            char next[2 * LEXICON_WORD_MAX];
            snprintf(next, sizeof next, "%.*s%s%s", (int)(at - word), word, respellings[i][1],
                     at + strlen(from));
            const char *found = respell(next, steps - 1, wanted);
            if (found != NULL)
                return found;
        }
    }
    return NULL;
}

/* A word that Americans also write is never changed, which keeps four from becoming for. */
static void pair_spelling(struct entry *entry)
{
    bool is_variant = entry->flags & (IN_UK | IN_VARIANTS);
    bool is_american = entry->flags & (IN_SHARED | IN_US);
    if (!is_variant || is_american)
        return;
    const char *us = respell(entry->key, 1, IN_US);
    if (us == NULL)
        us = respell(entry->key, 2, IN_US); /* "colourise" takes two rules */
    if (us == NULL && (entry->flags & IN_UK))
        us = respell(entry->key, 1, IN_SHARED);
    if (us != NULL) {
        entry->flags = (entry->flags & ~(unsigned)WORD_NAME) | WORD_VARIANT;
        entry->value = us;
    }
}

static bool add_months(const char *locale, UDateFormatSymbolType type)
{
    UErrorCode status = U_ZERO_ERROR;
    UDateFormat *format = udat_open(UDAT_NONE, UDAT_LONG, locale, u"UTC", -1, NULL, 0, &status);
    for (int month = 0; month < MONTHS && U_SUCCESS(status); month++) {
        UChar name[LEXICON_WORD_MAX] = { 0 };
        char bytes[LEXICON_WORD_MAX] = { 0 };
        udat_getSymbols(format, type, month, name, LEXICON_WORD_MAX, &status);
        u_strToLower(name, LEXICON_WORD_MAX, name, -1, "", &status);
        u_strToUTF8(bytes, LEXICON_WORD_MAX - 1, NULL, name, -1, &status);
        add(slice_of(bytes))->flags |= (unsigned)(month + 1) << WORD_MONTH_SHIFT;
    }
    udat_close(format);
    return U_SUCCESS(status);
}

static void write_words(FILE *out, unsigned common)
{
    for (const struct entry *entry = table; entry < table + SLOTS; entry++)
        if (entry->key != NULL && (entry->flags & WORD_COMMON) == common)
            fprintf(out, "%s %03x%s\n", entry->key, entry->flags & WRITTEN_FLAGS,
                    entry->value ? entry->value : "");
}

/* Common words stand together, so that looking them up touches little memory. */
static bool write_table(const char *path)
{
    FILE *out = fopen(path, "w");
    if (out == NULL)
        return false;
    fputs("The normalizer's lexicon\n", out);
    write_words(out, WORD_COMMON);
    write_words(out, 0);
    bool written = !ferror(out);
    return fclose(out) == 0 && written;
}

static bool add_english(const char *folder)
{
    for (size_t i = 0; i < COUNT(lists); i++)
        add_list(folder, lists[i].name, lists[i].flags);
    /* A missing file is no fault by itself, so two words show that the lists were there. */
    return find("the")->flags != 0 && find("colour")->flags != 0;
}

static bool add_all_months(void)
{
    if (!add_months("en", UDAT_SHORT_MONTHS))
        return false;
    for (size_t i = 0; i < COUNT(locales); i++)
        if (!add_months(locales[i], UDAT_MONTHS))
            return false;
    return true;
}

static bool add_foreign(const char *folder)
{
    for (size_t i = 0; i < COUNT(foreign_lists); i++)
        if (!add_foreign_list(folder, foreign_lists[i].name, foreign_lists[i].language))
            return false;
    for (size_t i = 0; i < COUNT(spanish_forms); i++)
        add_if_it_looks_english(slice_of(spanish_forms[i]), WORD_SPANISH);
    return true;
}

static void add_corrections(void)
{
    add(slice_of("sept"))->flags |= SEPTEMBER << WORD_MONTH_SHIFT;
    for (size_t i = 0; i < COUNT(accented); i++)
        add(slice_of(accented[i]))->flags |= WORD_ENGLISH;
    for (size_t i = 0; i < COUNT(unpaired); i++)
        find(unpaired[i])->flags |= IN_SHARED;
    for (size_t i = 0; i < COUNT(initials); i++) {
        struct entry *entry = add(slice_of(initials[i]));
        entry->value = initials[i];
        entry->flags = WORD_NAME;
    }
}

static bool make_lexicon(const char *folder, const char *path)
{
    if (!add_english(folder) || !add_all_months() || !add_foreign(folder))
        return false;
    add_corrections();
    for (size_t i = 0; i < SLOTS; i++)
        pair_spelling(&table[i]);
    return write_table(path);
}

int main(int argc, char **argv)
{
    if (argc == 3 && make_lexicon(argv[1], argv[2]))
        return 0;
    fputs("Could not make the lexicon. It needs the word lists of the packages scowl, "
          "wngerman, wfrench and wspanish.\n",
          stderr);
    return 1;
}
