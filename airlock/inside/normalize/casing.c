/* Sentence case and US spelling. A word's case follows from the word and its place, never from
 * how it was written, but for units such as mW and MW. */
#include <ctype.h>
#include <string.h>
#include <unicode/uchar.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/common/ascii.h"
#include "airlock/inside/normalize/rules.h"
#include "airlock/inside/normalize/units.h"
#include "base/utf8.h"

enum { DOTLESS_I = 0x131, DOTTED_CAPITAL_I = 0x130, SIGMA = 0x3C3, FINAL_SIGMA = 0x3C2 };

struct caser {
    struct pass *pass;
    struct buf out;
    struct slice before, word, after; /* the line, around the word in hand */
    bool turkish, starts_sentence, in_address;
    bool after_amount; /* "5 " or "5 km/" comes just before the word */
};

static bool is_word_part(int32_t c)
{
    return (c >= '0' && c <= '9') || is_letter(c);
}

static bool is_greek(int32_t c)
{
    return c >= 0x391 && c <= 0x3C9;
}

static int32_t lower(const struct caser *caser, int32_t c)
{
    return caser->turkish && c == 'I' ? DOTLESS_I : c == FINAL_SIGMA ? SIGMA : u_tolower(c);
}

/* A letter keeps its case where the other one is not allowed, or would not map back. */
static int32_t recased(const struct caser *caser, int32_t written, bool capital, bool ends_word)
{
    int32_t c = lower(caser, written);
    int32_t title = caser->turkish && c == 'i' ? DOTTED_CAPITAL_I : u_totitle(c);
    if (capital && lower(caser, title) == c && alphabet_glyph(title).kind == GLYPH_LETTER)
        return title;
    if (c == SIGMA && ends_word)
        return FINAL_SIGMA;
    return alphabet_glyph(c).kind != GLYPH_REFUSED ? c : written;
}

/* By mapping, not by folding, which would make Masse of Maße. */
static void put_lower(struct caser *caser, struct slice word, bool capital)
{
    if (!caser->turkish && is_ascii(word)) {
        buf_putc(&caser->out, (char)(capital ? toupper(word.ptr[0]) : tolower(word.ptr[0])));
        put_small(&caser->out, slice_skip(word, 1));
        return;
    }
    for (struct slice rest = word; rest.len > 0;) {
        bool first = rest.len == word.len;
        int32_t c = utf8_next(&rest);
        bool symbol = is_greek(c) && caser->pass->english && word.len <= 4; /* Δt is not δt */
        utf8_put(&caser->out,
                 symbol ? c : recased(caser, c, first && capital, !first && rest.len == 0));
    }
}

static void put_upper(struct caser *caser, struct slice word)
{
    while (word.len > 0) {
        int32_t c = utf8_next(&word);
        utf8_put(&caser->out, c < 0x80 ? toupper(c) : c);
    }
}

/* The unit that the word in hand is, in its right case; or nothing. */
static struct slice as_unit(const struct caser *caser)
{
    struct slice word = caser->word;
    struct slice symbol = word;
    while (symbol.len > 0 && isdigit((unsigned char)symbol.ptr[0]))
        symbol = slice_skip(symbol, 1);
    bool holds_amount = symbol.len < word.len;
    if ((caser->after_amount || holds_amount) && is_unit_symbol(symbol))
        return word;
    if (caser->after_amount || slice_ends(caser->before, "/"))
        return unit_spelled_by(word);
    return (struct slice){ 0 };
}

/* SHX78B75UC, the OR of OR-55120, the C of 20°C, the D of vitamin D, and initials. */
static bool is_code(const struct caser *caser, unsigned flags)
{
    struct slice word = caser->word, after = caser->after;
    struct match match;
    if (!is_ascii(word))
        return false;
    if (!caser->pass->english && pattern_starts("\\d++(?:[ae]|h\\d\\d)$", word, &match))
        return false; /* 2a planta, 2e étage, 14h30 */
    if (count_digits(word) > 0)
        return !pattern_starts("\\d++(?:st|nd|rd|th|er|x[x\\d]*+|(?<=0)s)$", word, &match);
    if (after.len > 1 && after.ptr[0] == '-' && isdigit((unsigned char)after.ptr[1]))
        return word.len <= 2 || !(flags & WORD_ENGLISH);
    if (word.len > 1 || slice_ends(caser->before, "'") || slice_ends(caser->before, "("))
        return false;
    return slice_ends(caser->before, "°") || (caser->pass->english && tolower(word.ptr[0]) != 'a');
}

static bool is_name(const struct caser *caser, struct word known)
{
    if (!(known.flags & WORD_NAME) || slice_ends(caser->before, "'"))
        return false;
    if (known.flags & WORD_FOREIGN)
        return caser->pass->surely_english; /* the French "est" is no time zone */
    return caser->pass->english;
}

static void put_word(struct caser *caser)
{
    struct word known = lexicon_find(&caser->pass->lexicon, caser->word);
    struct slice unit = as_unit(caser);
    bool capital = caser->starts_sentence;
    if (caser->in_address) {
        put_lower(caser, caser->word, false);
    } else if (unit.len > 0) {
        buf_append(&caser->out, unit);
    } else if (is_code(caser, known.flags)) {
        put_upper(caser, caser->word);
    } else if (is_name(caser, known)) {
        buf_append(&caser->out, known.spelling);
    } else if (caser->pass->surely_english && (known.flags & WORD_VARIANT)) {
        report_add(&caser->pass->report, REMOVED(SPELLING), caser->word);
        put_lower(caser, known.spelling, capital);
    } else {
        put_lower(caser, caser->word, capital);
    }
}

/* An email address, a domain or a file name: whatever has an @, or a dot before two letters. */
static bool is_address(struct slice rest)
{
    for (size_t i = 1; i + 2 < rest.len && rest.ptr[i] != ' '; i++)
        if (rest.ptr[i] == '@' || (rest.ptr[i] == '.' && isalpha((unsigned char)rest.ptr[i + 1]) &&
                                   isalpha((unsigned char)rest.ptr[i + 2])))
            return true;
    return false;
}

/* The dot of an initial, or of "e.g.", ends no sentence. */
static bool ends_sentence(struct slice before)
{
    if (!slice_ends(before, ". "))
        return slice_ends(before, "? ");
    return before.len < 4 || before.ptr[before.len - 4] != '.' ||
           !isalpha((unsigned char)before.ptr[before.len - 3]);
}

static void take_word(struct caser *caser, struct slice line, struct slice *rest)
{
    struct slice start = *rest;
    take_ascii_letters(rest);
    for (struct slice ahead = *rest; ahead.len > 0 && is_word_part(utf8_next(&ahead));)
        *rest = ahead;
    caser->before = (struct slice){ line.ptr, line.len - start.len };
    caser->word = (struct slice){ start.ptr, start.len - rest->len };
    caser->after = *rest;
    size_t mark = caser->out.len;
    put_word(caser);
    if (!slice_equal(caser->word, slice_skip(buf_slice(&caser->out), mark)))
        report_add(&caser->pass->report, REMOVED(CAPITALS), caser->word);
    caser->starts_sentence = false;
    if (slice_starts(*rest, "/"))
        caser->after_amount |= isdigit((unsigned char)caser->word.ptr[0]) != 0;
    else
        caser->after_amount = isdigit((unsigned char)rest->ptr[-1]) && slice_starts(*rest, " ");
}

static void case_line(struct caser *caser, struct slice line)
{
    caser->starts_sentence = true;
    caser->after_amount = false;
    caser->in_address = is_address(line);
    for (struct slice rest = line; rest.len > 0;) {
        struct slice ahead = rest;
        int32_t c = utf8_next(&ahead);
        if (is_word_part(c)) {
            take_word(caser, line, &rest);
            continue;
        }
        utf8_put(&caser->out, c);
        rest = ahead;
        if (c == ' ') {
            caser->starts_sentence |=
                ends_sentence((struct slice){ line.ptr, line.len - rest.len });
            caser->in_address = is_address(rest);
        }
    }
    buf_putc(&caser->out, '\n');
}

static bool write_upper(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    for (size_t i = 0; i < match->group[0].len; i++)
        buf_putc(out, (char)toupper((unsigned char)match->group[0].ptr[i]));
    return true;
}

// clang-format off
#define CAPITAL(pattern) { UNREPORTED, pattern, NULL, write_upper }
// clang-format on

/* Words whose case depends on their neighbours. */
static const struct rule english[] = {
    CAPITAL("\\bus\\b(?:(?<=\\bthe us)|(?= (?:dollar|citizen|passport)s?\\b))"),
    /* In a date, "Apr" has become April by now. What is left is a rate of interest. */
    CAPITAL("\\bapr\\b(?<!\\d apr|\\d-apr)"),
    IN_LINES_WITH("\\ba\\b"),
    CAPITAL("\\b(?:vitamin|hepatitis|type|part|grade) \\Ka\\b(?! (?!and |or )\\w{3})"),
    CAPITAL("\\ba(?:(?=[./&][a-z]\\b)|(?<=\\b[a-z][./&]a)\\b)"), /* A/C, Q&A */
    IN_LINES_WITH(" \\d"),
    CAPITAL("\\b(?:m(?=ay \\d|arch \\d)|a(?=ugust \\d))"),
    IN_LINES_WITH("\\d [ma]"),
    CAPITAL(
        "\\d \\K(?:m(?=(?:ay|arch)\\b(?! (?!to |and |at |until |for |in |with )))|a(?=ugust\\b))"),
    IN_LINES_WITH("'s"),
    CAPITAL("\\bm(?=ay's\\b)"),
    IN_LINES_WITH("new "),
    CAPITAL("\\bn(?=ew (?:york|zealand|mexico|hampshire|orleans)\\b)"),
    IN_LINES_WITH("\\."),
    { UNREPORTED, "\\be\\.g\\b", "e.g", NULL },
    { UNREPORTED, "\\bi\\.e\\b", "i.e", NULL },
};

/* Each script gets its own marks back. */
static const struct rule native_marks[] = {
    { UNREPORTED, "\\. (?<=[\\p{Han}\\p{Hiragana}\\p{Katakana}ー]..)", "。", NULL },
    { UNREPORTED, ", (?<=[\\p{Hiragana}\\p{Katakana}ー]..)", "、", NULL },
    { UNREPORTED, "\\.(?<=[\\p{Devanagari}\\p{Bengali}\\p{Gurmukhi}].)(?= )", "।", NULL },
    { UNREPORTED, ",(?<=\\p{Arabic}.)", "،", NULL },
    { UNREPORTED, "\\?(?<=\\p{Arabic}.)", "؟", NULL },
};

void respell_words(struct pass *pass)
{
    const char *text = buf_text(&pass->text);
    struct caser caser = { .pass = pass };
    caser.turkish = !pass->english && (strstr(text, "ı") || strstr(text, "İ") ||
                                       strstr(text, "ğ") || strstr(text, "Ğ"));
    for (struct slice rest = buf_slice(&pass->text), line; slice_split(&rest, '\n', &line);)
        case_line(&caser, line);
    pass_replace(pass, &caser.out);
    if (pass->english)
        RULES_APPLY(pass, english);
    RULES_APPLY(pass, native_marks);
}
