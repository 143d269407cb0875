/* Checks a text against the allowlist: which characters may cross, where in a word an accent or a
 * joiner may stand, and how white space is laid out. */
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

/* ASCII lies wholly within this many ranges, so the commonest search is short. */
enum { ASCII_END = 128, ASCII_RANGES_MAX = 32 };
enum { BENGALI_RA = 0x09B0 };

struct glyph alphabet_glyph(int32_t code_point)
{
    size_t low = 0;
    size_t high = COUNT(ranges);
    if (code_point < ASCII_END)
        high = ASCII_RANGES_MAX;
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

/* A mark belongs to the script of its letter, and is never doubled. */
static bool mark_fits(const struct spelling *word, int32_t mark, uint8_t script)
{
    if (script != word->script)
        return false;
    if (mark == word->last || word->marks >= ALPHABET_MARKS_MAX)
        return false;
    if (script == SCRIPT_ACCENTED)
        return takes_accent(word->last);
    return true;
}

/* A joiner cannot be seen, so it may stand only where some spelling needs it: after an Arabic
 * letter, after a mark in a script such as Sinhala, or after the Bengali letter ra. */
static bool joiner_fits(const struct spelling *word)
{
    if (word->script == SCRIPT_ACCENTED)
        return false;
    if (alphabet_glyph(word->last).kind == GLYPH_JOINER)
        return false;
    return word->script == SCRIPT_ARABIC || word->marks > 0 || word->last == BENGALI_RA;
}

bool alphabet_accept(struct spelling *word, int32_t code_point)
{
    struct glyph glyph = alphabet_glyph(code_point);
    switch (glyph.kind) {
    case GLYPH_LETTER:
        *word = (struct spelling){ .script = glyph.script };
        break;
    case GLYPH_DIGIT:
    case GLYPH_SIGN:
        *word = (struct spelling){ 0 };
        break;
    case GLYPH_MARK:
        if (!mark_fits(word, code_point, glyph.script))
            return false;
        word->marks++;
        break;
    case GLYPH_JOINER:
        if (!joiner_fits(word))
            return false;
        break;
    default:
        return false;
    }
    word->last = code_point;
    return true;
}

bool alphabet_accept_typed(struct spelling *word, int32_t code_point)
{
    if (alphabet_accept(word, code_point))
        return true;
    switch (alphabet_glyph(code_point).look) {
    case LOOK_ALONE:
        *word = (struct spelling){ .last = code_point };
        return true;
    case LOOK_ON_ANOTHER:
        /* A terminal draws only so many marks, and a doubled one looks like one. */
        if (word->last == 0 || word->last == code_point || word->marks >= ALPHABET_MARKS_MAX)
            return false;
        word->marks++;
        word->last = code_point;
        return true;
    default:
        return false;
    }
}

struct check {
    bool (*accept)(struct spelling *word, int32_t code_point);
    int32_t last; /* the character that a refusal should name */
};

static bool word_allowed(struct slice untrusted_word, struct check *check)
{
    struct spelling word = { 0 };
    check->last = ' ';
    if (untrusted_word.len == 0)
        return false; /* two spaces stood together */
    while (untrusted_word.len > 0) {
        check->last = utf8_next(&untrusted_word);
        if (!check->accept(&word, check->last))
            return false;
    }
    return true;
}

/* Only the items of a nested list are indented. */
static bool line_allowed(struct slice untrusted_line, struct check *check)
{
    size_t indent = 0;
    while (indent < untrusted_line.len && untrusted_line.ptr[indent] == ' ')
        indent++;
    check->last = ' ';
    if (indent % ALPHABET_INDENT != 0 || indent / ALPHABET_INDENT >= ALPHABET_DEPTH_MAX)
        return false;
    if (slice_ends(untrusted_line, " "))
        return false;

    struct slice rest = slice_skip(untrusted_line, indent);
    struct slice word;
    while (slice_split(&rest, ' ', &word))
        if (!word_allowed(word, check))
            return false;
    return true;
}

static bool text_allowed(struct slice untrusted_text, struct check *check)
{
    check->last = '\n';
    if (slice_starts(untrusted_text, " ") || slice_ends(untrusted_text, "\n"))
        return false;

    bool after_text = false;
    struct slice line;
    while (slice_split(&untrusted_text, '\n', &line)) {
        if (line.len > 0) {
            if (!line_allowed(line, check))
                return false;
        } else if (!after_text) {
            return false; /* one blank line may part two paragraphs, and no more */
        }
        after_text = line.len > 0;
    }
    return true;
}

static bool run_check(struct slice untrusted_text, struct check check, struct error *err)
{
    if (text_allowed(untrusted_text, &check))
        return true;
    if (check.last < 0)
        check.last = UTF8_REPLACEMENT;
    return fail_with(err, ERR_POLICY,
                     "The draft holds a character or a space that may not cross, so it "
                     "was stopped. Ask for a new draft.",
                     "U+%04X", (unsigned)check.last);
}

bool alphabet_check(struct slice untrusted_text, struct error *err)
{
    return run_check(untrusted_text, (struct check){ .accept = alphabet_accept }, err);
}

bool alphabet_check_typed(struct slice untrusted_text, struct error *err)
{
    return run_check(untrusted_text, (struct check){ .accept = alphabet_accept_typed }, err);
}
