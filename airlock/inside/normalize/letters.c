/* Letters that pose as others: from another script, or under an accent that the word never has. */
#include <ctype.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/uscript.h>
#include <unicode/uspoof.h>
#include <unicode/ustring.h>

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/normalize/pass.h"
#include "base/utf8.h"

enum script { LATIN, CYRILLIC, GREEK, OTHER, SCRIPTS };
enum { SKELETON_MAX = 24, LETTERS_CACHED = 1024, LATIN_MAJORITY = 3, LONG_WORD = 5, UNIT_MAX = 3 };

/* For the way back, from a Latin letter in a Russian or a Greek word. */
static const UChar *const twins[][2] = {
    [CYRILLIC] = { u"aceijopsxyëABCEHIJKMOPSTXY", u"асеіјорѕхуёАВСЕНІЈКМОРЅТХУ" },
    [GREEK] = { u"aikopuvóABEHIKMNOPTXYZ", u"αικορυνόΑΒΕΗΙΚΜΝΟΡΤΧΥΖ" },
};

struct letter {
    int32_t code_point;
    enum script script;
    char latin; /* the ASCII letter that it looks like, apart from accents; or 0 */
};

/* How many letters are of each script, and how many of those could be of no other. */
struct census {
    size_t all[SCRIPTS], telling[SCRIPTS];
};

/* Of words that could tell the language. */
struct tally {
    size_t words, english, long_ones;
    size_t only_english; /* and not German, French or Spanish too */
    unsigned ruled_out;  /* those of the three that lack one of the English words */
};

struct repair {
    struct pass *pass;
    USpoofChecker *checker;
    struct letter cache[LETTERS_CACHED];
    struct buf plain;
    struct tally whole;
};

static char latin_lookalike(struct repair *repair, int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar letter = (UChar)c, skeleton[SKELETON_MAX] = { 0 };
    if (repair->checker == NULL)
        repair->checker = uspoof_open(&status);
    int32_t len =
        uspoof_getSkeleton(repair->checker, 0, &letter, 1, skeleton, SKELETON_MAX, &status);
    repair->pass->broken |= U_FAILURE(status);
    if (c > 0xFFFF || skeleton[0] > 'z' || !isalpha(skeleton[0]) ||
        (len > 1 && u_isalpha(skeleton[1])))
        return '\0';
    return (char)(skeleton[0] == 'l' && u_isupper(c) && c != 0x04C0 ? 'I' : skeleton[0]);
}

static struct letter letter_of(struct repair *repair, int32_t c)
{
    if (c < 0x80)
        return (struct letter){ c, LATIN, (char)c };
    struct letter *letter = &repair->cache[c % LETTERS_CACHED];
    if (letter->code_point != c) {
        UErrorCode status = U_ZERO_ERROR;
        UScriptCode script = uscript_getScript(c, &status);
        *letter = (struct letter){ c,
                                   script == USCRIPT_LATIN      ? LATIN
                                   : script == USCRIPT_CYRILLIC ? CYRILLIC
                                   : script == USCRIPT_GREEK    ? GREEK
                                                                : OTHER,
                                   '\0' };
        /* Scripts without case attach Latin words to their own letters, as Hebrew does. */
        if (u_isupper(c) || u_islower(c) || script == USCRIPT_LISU)
            letter->latin = c == 0x04CF                  ? 'l'
                            : c == 0x043A || c == 0x03BA ? 'k'
                                                         : latin_lookalike(repair, c);
    }
    return *letter;
}

static int32_t twin_in(enum script script, int32_t c)
{
    const UChar *at = u_strchr32(twins[script][0], c);
    return at != NULL ? twins[script][1][at - twins[script][0]] : 0;
}

bool is_letter(int32_t c)
{
    return c < 0x80 ? isalpha(c) : (U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK)) != 0;
}

/* Takes a run of letters, or a run of anything else. */
static bool next_run(struct slice *rest, struct slice *run, bool *letters)
{
    struct slice start = *rest, ahead = *rest;
    if (rest->len == 0)
        return false;
    *letters = take_ascii_letters(rest).len > 0 || is_letter(utf8_next(&ahead));
    for (ahead = *rest; ahead.len > 0 && is_letter(utf8_next(&ahead)) == *letters;)
        *rest = ahead;
    *run = (struct slice){ start.ptr, start.len - rest->len };
    return true;
}

static struct census take_census(struct repair *repair, struct slice text)
{
    struct census census = { 0 };
    while (text.len > 0) {
        int32_t c = utf8_next(&text);
        if (!is_letter(c))
            continue;
        struct letter letter = letter_of(repair, c);
        census.all[letter.script]++;
        census.telling[letter.script] +=
            letter.script == LATIN ? !twin_in(CYRILLIC, c) && !twin_in(GREEK, c) : !letter.latin;
    }
    return census;
}

/* Leaves the word in `plain`, as it looks in ASCII, and gives the flags of that. */
static unsigned as_ascii(struct repair *repair, struct slice word)
{
    buf_truncate(&repair->plain, 0);
    buf_append(&repair->plain, take_ascii_letters(&word));
    while (word.len > 0) {
        int32_t c = utf8_next(&word);
        char latin = letter_of(repair, c).latin;
        if (latin != '\0' || u_isalpha(c))
            utf8_put(&repair->plain, latin != '\0' ? latin : c);
    }
    return lexicon_find(&repair->pass->lexicon, buf_slice(&repair->plain)).flags;
}

/* The script that a word is really in, or OTHER to leave it as it is. */
static enum script true_script(struct repair *repair, struct slice word, const struct census *line)
{
    struct census own = take_census(repair, word);
    enum script local = line->telling[GREEK] > line->telling[CYRILLIC] ? GREEK : CYRILLIC;
    size_t foreign = own.all[CYRILLIC] + own.all[GREEK] + own.all[OTHER];
    if (own.telling[CYRILLIC] + own.telling[GREEK] + own.telling[OTHER] > 0)
        return own.telling[LATIN] + own.telling[OTHER] > 0 || own.telling[local] == 0 ||
                       (local == GREEK && line->telling[GREEK] <= 2)
                   ? OTHER
                   : local;
    if (foreign == 0)
        return OTHER;
    if (own.telling[LATIN] == 0 && line->telling[local] > (local == GREEK ? 2 : 0) &&
        own.all[local] > 0)
        return local;
    bool english = as_ascii(repair, word) & (WORD_ENGLISH | WORD_NAME);
    struct slice last = slice_skip(word, word.len - 2);
    if (own.all[GREEK] == 1 && foreign == 1 && (!english || own.all[LATIN] == 0) &&
        memmem("αγινρσ", strlen("αγινρσ"), last.ptr, last.len) != NULL)
        return OTHER; /* a symbol, as in "α blocker" or "IFNγ" */
    bool outnumbered = line->all[LATIN] >= LATIN_MAJORITY * foreign && line->telling[OTHER] == 0;
    return own.all[LATIN] > 0 || outnumbered || (english && line->all[LATIN] > 0) ? LATIN : OTHER;
}

static void put_in_script(struct repair *repair, struct slice word, enum script script,
                          struct buf *out)
{
    for (struct slice rest = word; rest.len > 0;) {
        struct letter letter = letter_of(repair, utf8_next(&rest));
        int32_t c = letter.code_point, latin = letter.script == LATIN ? c : letter.latin;
        int32_t twin = script == LATIN ? latin : latin ? twin_in(script, latin) : 0;
        if (letter.script != script && twin != 0)
            report_character(&repair->pass->report, REMOVED(LOOKALIKE_LETTERS), c);
        utf8_put(out, letter.script != script && twin != 0 ? twin : c);
    }
}

/* An accent is passed over, unless it makes a word of another language. */
static unsigned language_flags(struct repair *repair, struct slice word)
{
    if (is_ascii(word))
        return as_ascii(repair, word);
    unsigned flags = lexicon_find(&repair->pass->lexicon, word).flags;
    if (flags != 0 && (flags & ~(unsigned)WORD_FOREIGN) == 0)
        return flags;
    return as_ascii(repair, word);
}

static bool ends_with_number(struct slice text)
{
    if (slice_ends(text, " "))
        text.len--;
    return text.len > 0 && isdigit((unsigned char)text.ptr[text.len - 1]);
}

/* Names, units, single letters and the parts of codes and contractions tell no language. */
static void count_words(struct repair *repair, struct slice text, struct tally *tally)
{
    struct slice run;
    bool after_number = false;
    for (bool letters; next_run(&text, &run, &letters);) {
        if (!letters) {
            after_number = ends_with_number(run);
            continue;
        }
        bool partial = text.len > 0 && (isdigit((unsigned char)text.ptr[0]) || text.ptr[0] == '\'');
        if (run.len == 1 || partial)
            continue;
        unsigned flags = language_flags(repair, run);
        bool unit = after_number && run.len <= UNIT_MAX && !(flags & WORD_ENGLISH);
        if ((flags & WORD_NAME) || unit)
            continue;
        tally->words++;
        if (!(flags & WORD_ENGLISH))
            continue;
        tally->english++;
        tally->ruled_out |= ~flags & WORD_FOREIGN;
        if (!(flags & WORD_FOREIGN) && !(after_number && run.len <= UNIT_MAX))
            tally->only_english++;
        if ((flags & WORD_COMMON) && repair->plain.len >= LONG_WORD)
            tally->long_ones++;
    }
}

/* No fewer than there are, and quick to count. */
static size_t most_words(struct slice text)
{
    size_t count = 0;
    bool before = false;
    for (size_t i = 0; i < text.len; i++) {
        bool letter = isalpha((uint8_t)text.ptr[i]);
        count += (size_t)((letter & !before) | ((uint8_t)text.ptr[i] >= 0x80));
        before = letter;
    }
    return count;
}

/* Counts until the lines that are left could not change the answer. */
static void tell_language(struct repair *repair, struct slice text)
{
    struct tally *whole = &repair->whole;
    size_t left = most_words(text);
    size_t not_english = 0;
    for (struct slice line; slice_split(&text, '\n', &line);) {
        count_words(repair, line, whole);
        left -= most_words(line);
        not_english = whole->words - whole->english;
        if (whole->long_ones > 0 && whole->only_english > not_english + left)
            break;
    }
    repair->pass->english = whole->english > not_english;
    repair->pass->surely_english = whole->only_english > not_english;
    /* "color centre" has a Spanish word and a French one, but only English has both. */
    bool no_other_fits = repair->pass->amid_english || whole->ruled_out == WORD_FOREIGN;
    if (no_other_fits && whole->english > 0 && not_english == 0)
        repair->pass->surely_english = true;
}

/* Only then is an accent called stray: short words of many languages look English without theirs.
 */
static bool plainly_english(struct repair *repair, struct slice line)
{
    struct tally own = { 0 };
    count_words(repair, line, &own);
    return 4 * own.english >= 3 * own.words &&
           (repair->pass->english ? repair->whole.long_ones > 0 : own.long_ones >= 2);
}

static void repair_line(struct repair *repair, struct slice line, struct buf *out)
{
    bool english = plainly_english(repair, line), letters;
    struct census census = take_census(repair, line);
    for (struct slice run; next_run(&line, &run, &letters);) {
        bool suspect = letters && !is_ascii(run);
        enum script script = suspect ? true_script(repair, run, &census) : OTHER;
        if (script != OTHER) {
            put_in_script(repair, run, script, out);
        } else if (suspect && english && take_census(repair, run).all[LATIN] > 0 &&
                   !lexicon_find(&repair->pass->lexicon, run).flags &&
                   (as_ascii(repair, run) & WORD_COMMON)) {
            report_add(&repair->pass->report, REMOVED(STRAY_MARKS), run);
            buf_append(out, buf_slice(&repair->plain));
        } else {
            buf_append(out, run);
        }
    }
}

void repair_letters(struct pass *pass)
{
    struct repair repair = { .pass = pass };
    struct buf out = { 0 };
    tell_language(&repair, buf_slice(&pass->text));
    for (struct slice rest = buf_slice(&pass->text), line; slice_split(&rest, '\n', &line);) {
        if (is_ascii(line))
            buf_append(&out, line);
        else
            repair_line(&repair, line, &out);
        buf_putc(&out, '\n');
    }
    pass_replace(pass, &out);
    uspoof_close(repair.checker);
    buf_free(&repair.plain);
}
