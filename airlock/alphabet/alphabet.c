#include "airlock/alphabet/alphabet.h"

#include <uchar.h>

#include "base/utf8.h"

/* Sorted; each range ends where the next begins. */
static const struct range {
    int32_t first;
    struct glyph glyph;
} ranges[] = {
#include "alphabet_table.inc"
};

struct glyph alphabet_glyph(int32_t code_point)
{
    size_t low = 0, high = code_point < 128 ? 32 : COUNT(ranges); /* ASCII has under 32 ranges */
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (ranges[middle].first <= code_point)
            low = middle;
        else
            high = middle;
    }
    return ranges[low].glyph;
}

/* Yoruba, Lingala, Navajo and Lithuanian put accents on these, with no precomposed form. */
static bool takes_accent(int32_t letter)
{
    for (const char32_t *known = U"ẸẹỌọƐɛƆɔƏəƎǝƗɨɄʉĄąĘęĖėĮįǪǫŲųŪūŊŋ"; *known != 0; known++)
        if (*known == (char32_t)letter)
            return true;
    return false;
}

static bool mark_fits(const struct spelling *word, int32_t mark, uint8_t script)
{
    return script == word->script && mark != word->last && word->marks < ALPHABET_MARKS_MAX &&
           (script != SCRIPT_ACCENTED || takes_accent(word->last));
}

/* After an Arabic letter, a mark in a script such as Sinhala, or the Bengali letter ra. */
static bool joiner_fits(const struct spelling *word)
{
    return word->script != SCRIPT_ACCENTED && alphabet_glyph(word->last).kind != GLYPH_JOINER &&
           (word->script == SCRIPT_ARABIC || word->marks > 0 || word->last == 0x09B0);
}

bool alphabet_accept(struct spelling *word, int32_t code_point)
{
    struct glyph glyph = alphabet_glyph(code_point);
    if (glyph.kind == GLYPH_REFUSED || (glyph.kind == GLYPH_JOINER && !joiner_fits(word)) ||
        (glyph.kind == GLYPH_MARK && !mark_fits(word, code_point, glyph.script)))
        return false;
    if (glyph.kind == GLYPH_MARK)
        word->marks++;
    else if (glyph.kind != GLYPH_JOINER)
        *word = (struct spelling){ .script = glyph.kind == GLYPH_LETTER ? glyph.script : 0 };
    word->last = code_point;
    return true;
}

static bool word_allowed(struct slice untrusted_word, int32_t *last)
{
    struct spelling word = { 0 };
    *last = ' ';
    while (untrusted_word.len > 0)
        if (!alphabet_accept(&word, *last = utf8_next(&untrusted_word)))
            return false;
    return word.last != 0;
}

/* Only the items of a nested list are indented. */
static bool line_allowed(struct slice untrusted_line, int32_t *last)
{
    size_t indent = 0;
    while (indent < untrusted_line.len && untrusted_line.ptr[indent] == ' ')
        indent++;
    *last = ' ';
    if (indent % ALPHABET_INDENT != 0 || indent / ALPHABET_INDENT >= ALPHABET_DEPTH_MAX ||
        slice_ends(untrusted_line, " "))
        return false;
    struct slice rest = slice_skip(untrusted_line, indent), word;
    while (slice_split(&rest, ' ', &word))
        if (!word_allowed(word, last))
            return false;
    return true;
}

bool alphabet_check(struct slice untrusted_text, struct error *err)
{
    struct slice rest = untrusted_text, line;
    int32_t last = '\n';
    bool allowed = !slice_starts(rest, " ") && !slice_ends(rest, "\n"), after_text = false;
    while (allowed && slice_split(&rest, '\n', &line)) {
        allowed = line.len > 0 ? line_allowed(line, &last) : after_text;
        after_text = line.len > 0;
    }
    return allowed || fail_with(err, ERR_POLICY,
                                "The draft holds a character or a space that may not cross, so it "
                                "was stopped. Ask for a new draft.",
                                "U+%04X", (unsigned)(last < 0 ? UTF8_REPLACEMENT : last));
}
