/* Letters that pose as others: from another script, or under an accent that the word never has.
 * A Cyrillic "а" in "bаnk" looks like the Latin one, so choosing it could carry a bit unseen. */
#include <string.h>

#include "airlock/inside/common/ascii.h"
#include "airlock/inside/normalize/english.h"
#include "base/utf8.h"

enum { LATIN_MAJORITY = 3 };    /* times as many letters in the line as the word has of others */
enum { GREEK_SYMBOLS_MAX = 2 }; /* a line with no more than this may only have a Δ or a π */
enum { GREEK_LETTER_BYTES = 2 };

/* How many letters are of each script. A telling one could be of no other, as "ж" and "g". */
struct census {
    size_t all[SCRIPTS];
    size_t telling[SCRIPTS];
};

static bool is_telling(struct letter letter)
{
    if (letter.script != LATIN)
        return letter.latin == '\0';
    return twin_in(CYRILLIC, letter.code_point) == 0 && twin_in(GREEK, letter.code_point) == 0;
}

static struct census take_census(struct lookalikes *lookalikes, struct slice text)
{
    struct census census = { 0 };
    while (text.len > 0) {
        int32_t c = utf8_next(&text);
        if (!is_letter(c))
            continue;
        struct letter letter = letter_of(lookalikes, c);
        census.all[letter.script]++;
        if (is_telling(letter))
            census.telling[letter.script]++;
    }
    return census;
}

static size_t count_not_latin(const size_t counts[static SCRIPTS])
{
    return counts[CYRILLIC] + counts[GREEK] + counts[OTHER];
}

/* GREEK or CYRILLIC, if the line has enough letters that can only be that. Or else OTHER. */
static enum script native_script(const struct census *line)
{
    size_t greek = line->telling[GREEK];
    size_t cyrillic = line->telling[CYRILLIC];
    if (greek > cyrillic)
        return greek > GREEK_SYMBOLS_MAX ? GREEK : OTHER;
    return cyrillic > 0 ? CYRILLIC : OTHER;
}

/* As in "α blocker" or "IFNγ". */
static bool ends_in_greek_symbol(struct slice word, const struct census *own, bool is_english)
{
    static const char symbols[] = "αγινρσ";
    bool has_one_greek_letter = own->all[GREEK] == 1 && count_not_latin(own->all) == 1;
    if (!has_one_greek_letter)
        return false;
    if (is_english && own->all[LATIN] > 0)
        return false; /* "dramα" */
    struct slice last = slice_skip(word, word.len - GREEK_LETTER_BYTES);
    return memmem(symbols, strlen(symbols), last.ptr, last.len) != NULL;
}

/* For a word with letters of another script, all of which look like Latin ones. */
static bool is_latin_in_disguise(struct lookalikes *lookalikes, struct slice word,
                                 const struct census *own, const struct census *line)
{
    bool is_english = (as_ascii(lookalikes, word) & (WORD_ENGLISH | WORD_NAME)) != 0;
    if (ends_in_greek_symbol(word, own, is_english))
        return false;
    if (own->all[LATIN] > 0)
        return true;
    if (is_english && line->all[LATIN] > 0)
        return true;
    bool outnumbered = line->all[LATIN] >= LATIN_MAJORITY * count_not_latin(own->all);
    return outnumbered && line->telling[OTHER] == 0;
}

/* The script that a word is really in, or OTHER to leave it as it is. */
static enum script true_script(struct lookalikes *lookalikes, struct slice word,
                               const struct census *line)
{
    struct census own = take_census(lookalikes, word);
    if (count_not_latin(own.all) == 0)
        return OTHER;
    enum script native = native_script(line);
    bool may_be_native = native != OTHER && own.telling[LATIN] == 0;

    if (count_not_latin(own.telling) > 0) {
        /* It cannot be Latin. It is mended only if it is surely in the line's script. */
        bool surely_native = may_be_native && own.telling[native] > 0 && own.telling[OTHER] == 0;
        return surely_native ? native : OTHER;
    }
    /* Its letters fit either script, as those of the Russian "сор" do. The line decides. */
    if (may_be_native && own.all[native] > 0)
        return native;
    return is_latin_in_disguise(lookalikes, word, &own, line) ? LATIN : OTHER;
}

/* The letter of `script` that looks like `letter`, which is of another. 0 if there is none. */
static int32_t counterpart(struct letter letter, enum script script)
{
    int32_t latin = letter.script == LATIN ? letter.code_point : letter.latin;
    if (script == LATIN || latin == 0)
        return latin;
    return twin_in(script, latin);
}

static void put_in_script(struct lookalikes *lookalikes, struct slice word, enum script script,
                          struct buf *out)
{
    while (word.len > 0) {
        int32_t c = utf8_next(&word);
        struct letter letter = letter_of(lookalikes, c);
        int32_t twin = 0;
        if (letter.script != script)
            twin = counterpart(letter, script);
        if (twin == 0) {
            utf8_put(out, c);
        } else {
            report_character(&lookalikes->pass->report, REMOVED(LOOKALIKE_LETTERS), c);
            utf8_put(out, twin);
        }
    }
}

/* "Déntist" is no word, and "dentist" is a common one. If so, the latter is left in `plain`. */
static bool has_stray_accent(struct lookalikes *lookalikes, struct slice word)
{
    if (take_census(lookalikes, word).all[LATIN] == 0)
        return false;
    if (lexicon_find(&lookalikes->pass->lexicon, word).flags != 0)
        return false;
    return (as_ascii(lookalikes, word) & WORD_COMMON) != 0;
}

static void repair_line(struct lookalikes *lookalikes, struct slice line, const struct tally *whole,
                        struct buf *out)
{
    bool english = is_plainly_english(lookalikes, line, whole);
    struct census census = take_census(lookalikes, line);
    struct slice run;
    bool of_letters;
    while (next_run(&line, &run, &of_letters)) {
        if (!of_letters || is_ascii(run)) {
            buf_append(out, run);
            continue;
        }
        enum script script = true_script(lookalikes, run, &census);
        if (script != OTHER) {
            put_in_script(lookalikes, run, script, out);
        } else if (english && has_stray_accent(lookalikes, run)) {
            report_add(&lookalikes->pass->report, REMOVED(STRAY_MARKS), run);
            buf_append(out, buf_slice(&lookalikes->plain));
        } else {
            buf_append(out, run);
        }
    }
}

void repair_letters(struct pass *pass)
{
    struct lookalikes lookalikes = { .pass = pass };
    struct buf out = { 0 };
    struct tally whole = tell_language(&lookalikes, buf_slice(&pass->text));
    for (struct slice rest = buf_slice(&pass->text), line; slice_split(&rest, '\n', &line);) {
        if (is_ascii(line))
            buf_append(&out, line);
        else
            repair_line(&lookalikes, line, &whole, &out);
        buf_putc(&out, '\n');
    }
    pass_replace(pass, &out);
    lookalikes_free(&lookalikes);
}
