#include "airlock/inside/normalize/marks.h"

#include <stdlib.h>
#include <unicode/uchar.h>
#include <unicode/unorm2.h>
#include <unicode/uscript.h>
#include <unicode/ustring.h>

#include "airlock/alphabet/alphabet.h"
#include "base/utf8.h"

enum { NON_JOINER = 0x200C, JOINER = 0x200D };
enum { VIRAMA_CLASS = 9 }; /* of the mark that takes a consonant's vowel away, in Indian scripts */

void copy_plain_start(struct slice *rest, struct buf *out)
{
    size_t count = 0;
    while (count < rest->len && is_plain(rest->ptr[count]))
        count++;
    if (count > 1) {
        buf_append(out, (struct slice){ rest->ptr, count - 1 });
        *rest = slice_skip(*rest, count - 1);
    }
}

bool is_joiner(int32_t c)
{
    return c == NON_JOINER || c == JOINER;
}

bool is_mark(int32_t c)
{
    return (U_GET_GC_MASK(c) & U_GC_M_MASK) != 0;
}

/* ICU works in UTF-16. Once a step has failed, those after it do nothing. */
bool compose(struct buf *text)
{
    UErrorCode status = U_ZERO_ERROR;
    int32_t room = 2 * (int32_t)text->len + 1;
    UChar *wide = xcalloc((size_t)room, sizeof *wide);
    UChar *composed = xcalloc((size_t)room, sizeof *composed);

    int32_t wide_len = 0;
    u_strFromUTF8(wide, room, &wide_len, buf_text(text), (int32_t)text->len, &status);
    const UNormalizer2 *nfc = unorm2_getNFCInstance(&status);
    int32_t composed_len = unorm2_normalize(nfc, wide, wide_len, composed, room, &status);

    buf_truncate(text, 0);
    int32_t most_bytes = BYTES_PER_UCHAR * composed_len;
    char *bytes = buf_reserve(text, (size_t)most_bytes);
    int32_t len = 0;
    u_strToUTF8(bytes, most_bytes, &len, composed, composed_len, &status);
    buf_commit(text, U_SUCCESS(status) ? (size_t)len : 0);
    free(wide);
    free(composed);
    return U_SUCCESS(status);
}

static bool is_virama(int32_t c)
{
    return u_getCombiningClass(c) == VIRAMA_CLASS;
}

/* Whether an Arabic letter would be drawn joined to the next. One under a mark is taken to be. */
static bool joins_onwards(const struct spelling *word)
{
    if (word->marks > 0)
        return true;
    return u_getIntPropertyValue(word->last, UCHAR_JOINING_TYPE) == U_JT_DUAL_JOINING;
}

/* A joiner stays only where it changes the shape of a word. */
static bool joiner_needed(const struct spelling *word, int32_t joiner, struct slice rest)
{
    int32_t next = ' ';
    if (rest.len > 0)
        next = utf8_next(&rest);
    bool word_goes_on = alphabet_glyph(next).script == word->script;
    if (word->script == SCRIPT_ARABIC) {
        /* Persian keeps a prefix apart from its word in this way. */
        bool between_letters = word_goes_on && u_isalpha(next);
        return joiner == NON_JOINER && between_letters && joins_onwards(word);
    }
    if (is_virama(word->last)) {
        bool may_end_word = word->script == USCRIPT_MALAYALAM && joiner == JOINER;
        return word_goes_on || may_end_word;
    }
    return word_goes_on && joiner == JOINER && is_virama(next);
}

/* Composing can make a letter that no language has. Its first part stands in for it. */
static int32_t base_letter(int32_t c)
{
    UErrorCode status = U_ZERO_ERROR;
    UChar parts[EXPANSION_MAX];
    const UNormalizer2 *nfd = unorm2_getNFDInstance(&status);
    int32_t count = unorm2_getDecomposition(nfd, c, parts, EXPANSION_MAX, &status);
    return count > 0 ? parts[0] : c;
}

/* Whether `c` may come next, with `rest` after it. If so, it is taken into `word`. */
static bool spell_on(const struct pass *pass, struct spelling *word, int32_t c, struct slice rest)
{
    if (is_joiner(c) && !joiner_needed(word, c, rest))
        return false;
    if (pass->typed)
        return alphabet_accept_typed(word, c);
    return alphabet_accept(word, c);
}

void keep_spellings(struct pass *pass, struct slice rest)
{
    struct spelling word = { 0 };
    while (rest.len > 0) {
        copy_plain_start(&rest, &pass->text);
        int32_t c = utf8_next(&rest);
        if (spell_on(pass, &word, c, rest)) {
            utf8_put(&pass->text, c);
        } else if (is_plain(c)) {
            word = (struct spelling){ 0 };
            buf_putc(&pass->text, (char)c);
        } else if (is_joiner(c)) {
            report_character(&pass->report, REMOVED(INVISIBLE_CHARACTERS), c);
        } else {
            report_character(&pass->report, REMOVED(STRAY_MARKS), c);
            if (!is_mark(c) && alphabet_accept(&word, base_letter(c)))
                utf8_put(&pass->text, word.last);
        }
    }
}
