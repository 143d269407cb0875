#include "airlock/alphabet/alphabet.h"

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

bool alphabet_accept(struct spelling *word, int32_t code_point)
{
    struct glyph glyph = alphabet_glyph(code_point);
    switch (glyph.kind) {
    case GLYPH_REFUSED:
        return false;
    case GLYPH_MARK:
        if (glyph.script != word->script || code_point == word->last ||
            word->marks == ALPHABET_MARKS_MAX)
            return false;
        word->marks++;
        break;
    case GLYPH_JOINER: /* follows an Arabic letter, or a mark in a script such as Sinhala */
        if (word->script == SCRIPT_ACCENTED || (word->script != SCRIPT_ARABIC && !word->marks) ||
            alphabet_glyph(word->last).kind == GLYPH_JOINER)
            return false;
        break;
    default:
        *word = (struct spelling){ .script = glyph.script };
    }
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
