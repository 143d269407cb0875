#include "airlock/inside/normalize/english.h"

#include <ctype.h>

#include "airlock/inside/common/ascii.h"

enum { LONG_WORD = 5, UNIT_MAX = 3 }; /* bytes */

/* An accent is passed over, unless it makes a word of another language. */
static unsigned language_flags(struct lookalikes *lookalikes, struct slice word)
{
    if (is_ascii(word))
        return as_ascii(lookalikes, word);
    unsigned flags = lexicon_find(&lookalikes->pass->lexicon, word).flags;
    bool only_foreign = flags != 0 && (flags & ~(unsigned)WORD_FOREIGN) == 0;
    if (only_foreign)
        return flags;
    return as_ascii(lookalikes, word);
}

static bool ends_with_number(struct slice text)
{
    if (slice_ends(text, " "))
        text.len--;
    return text.len > 0 && isdigit((unsigned char)text.ptr[text.len - 1]);
}

/* Names and units tell no language. */
static void count_word(struct lookalikes *lookalikes, struct slice word, bool after_number,
                       struct tally *tally)
{
    unsigned flags = language_flags(lookalikes, word);
    bool is_english = (flags & WORD_ENGLISH) != 0;
    bool may_be_unit = after_number && word.len <= UNIT_MAX;
    if (flags & WORD_NAME)
        return;
    if (may_be_unit && !is_english)
        return;
    tally->words++;
    if (!is_english)
        return;
    tally->english++;
    tally->ruled_out |= ~flags & WORD_FOREIGN;
    if (!(flags & WORD_FOREIGN) && !may_be_unit)
        tally->only_english++;
    if ((flags & WORD_COMMON) && lookalikes->plain.len >= LONG_WORD)
        tally->long_ones++;
}

/* Whether the word before `after` is only the start of a code or a contraction: "SHX78", "isn't".
 */
static bool goes_on(struct slice after)
{
    if (after.len == 0)
        return false;
    return isdigit((unsigned char)after.ptr[0]) || after.ptr[0] == '\'';
}

static void count_words(struct lookalikes *lookalikes, struct slice text, struct tally *tally)
{
    struct slice run;
    bool of_letters;
    bool after_number = false;
    while (next_run(&text, &run, &of_letters)) {
        if (!of_letters)
            after_number = ends_with_number(run);
        else if (run.len > 1 && !goes_on(text))
            count_word(lookalikes, run, after_number, tally);
    }
}

/* No fewer than there are, and quick to count: each byte beyond ASCII might start a word. */
static size_t most_words(struct slice text)
{
    size_t count = 0;
    bool after_letter = false;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        bool letter = isalpha(byte);
        bool starts_word = letter && !after_letter;
        if (starts_word || byte >= ASCII_END)
            count++;
        after_letter = letter;
    }
    return count;
}

struct tally tell_language(struct lookalikes *lookalikes, struct slice text)
{
    struct tally whole = { 0 };
    size_t words_left = most_words(text);
    size_t not_english = 0;
    for (struct slice line; slice_split(&text, '\n', &line);) {
        count_words(lookalikes, line, &whole);
        words_left -= most_words(line);
        not_english = whole.words - whole.english;
        if (whole.long_ones > 0 && whole.only_english > not_english + words_left)
            break; /* the lines that are left could not change the answer */
    }
    struct pass *pass = lookalikes->pass;
    pass->english = whole.english > not_english;
    pass->surely_english = whole.only_english > not_english;
    /* "color centre" has a Spanish word and a French one, but only English has both. */
    bool no_other_fits = pass->amid_english || whole.ruled_out == WORD_FOREIGN;
    bool all_english = whole.english > 0 && not_english == 0;
    if (no_other_fits && all_english)
        pass->surely_english = true;
    return whole;
}

bool is_plainly_english(struct lookalikes *lookalikes, struct slice line, const struct tally *whole)
{
    enum { LONG_ONES_IN_A_FOREIGN_TEXT = 2 };
    struct tally own = { 0 };
    count_words(lookalikes, line, &own);
    bool three_quarters_english = 4 * own.english >= 3 * own.words;
    if (!three_quarters_english)
        return false;
    if (lookalikes->pass->english)
        return whole->long_ones > 0;
    return own.long_ones >= LONG_ONES_IN_A_FOREIGN_TEXT;
}
