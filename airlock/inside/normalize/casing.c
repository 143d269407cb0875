/* Sentence case and US spelling. A word's case follows from the word and its place, never from
 * how it was written, but for units such as mW and MW. */
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <unicode/uchar.h>

#include "airlock/alphabet/alphabet.h"
#include "airlock/inside/common/ascii.h"
#include "airlock/inside/normalize/lookalikes.h"
#include "airlock/inside/normalize/rules.h"
#include "airlock/inside/normalize/units.h"
#include "base/utf8.h"

enum { DOTLESS_I = 0x131, DOTTED_CAPITAL_I = 0x130, SIGMA = 0x3C3, FINAL_SIGMA = 0x3C2 };
enum { CAPITAL_ALPHA = 0x391, SMALL_OMEGA = 0x3C9 };
enum { SYMBOL_BYTES_MAX = 4 }; /* of a word such as Δt */
enum { PREFIX_MAX = 2 };       /* letters before the dash of a code, where they spell a word too */

struct caser {
    struct pass *pass;
    struct buf out;
    struct slice before, word, after; /* the line, around the word in hand */
    struct buf kept_spellings;        /* words, each between spaces */
    bool turkish;                     /* where I goes with ı, and İ with i */
    bool starts_sentence, in_address;
    bool after_amount; /* "5 " or "5 km/" comes just before the word */
};

static bool is_word_part(int32_t c)
{
    return (c >= '0' && c <= '9') || is_letter(c);
}

static bool is_greek(int32_t c)
{
    return c >= CAPITAL_ALPHA && c <= SMALL_OMEGA;
}

static int32_t lower(const struct caser *caser, int32_t c)
{
    if (caser->turkish && c == 'I')
        return DOTLESS_I;
    if (c == FINAL_SIGMA)
        return SIGMA;
    return u_tolower(c);
}

static int32_t upper(const struct caser *caser, int32_t c)
{
    if (caser->turkish && c == 'i')
        return DOTTED_CAPITAL_I;
    return u_totitle(c);
}

/* A letter keeps its case where the other one is not allowed, or would not map back. */
static int32_t recased(const struct caser *caser, int32_t written, bool capital, bool ends_word)
{
    int32_t small = lower(caser, written);
    if (capital) {
        int32_t big = upper(caser, small);
        bool maps_back = lower(caser, big) == small;
        if (maps_back && alphabet_glyph(big).kind == GLYPH_LETTER)
            return big;
    }
    if (small == SIGMA && ends_word)
        return FINAL_SIGMA;
    if (alphabet_glyph(small).kind == GLYPH_REFUSED)
        return written;
    return small;
}

/* By mapping, not by folding, which would make Masse of Maße. */
static void put_lower(struct caser *caser, struct slice word, bool capital)
{
    if (!caser->turkish && is_ascii(word)) {
        int first = capital ? toupper(word.ptr[0]) : tolower(word.ptr[0]);
        buf_putc(&caser->out, (char)first);
        put_small(&caser->out, slice_skip(word, 1));
        return;
    }
    bool may_be_symbol = caser->pass->english && word.len <= SYMBOL_BYTES_MAX;
    for (struct slice rest = word; rest.len > 0;) {
        bool starts_word = rest.len == word.len;
        int32_t c = utf8_next(&rest);
        bool ends_word = !starts_word && rest.len == 0;
        if (may_be_symbol && is_greek(c))
            utf8_put(&caser->out, c); /* Δt is not δt */
        else
            utf8_put(&caser->out, recased(caser, c, starts_word && capital, ends_word));
    }
}

static void put_upper(struct caser *caser, struct slice word)
{
    while (word.len > 0) {
        int32_t c = utf8_next(&word);
        utf8_put(&caser->out, c < ASCII_END ? toupper(c) : c);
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

static bool starts_with_dash_and_digit(struct slice text)
{
    return text.len > 1 && text.ptr[0] == '-' && isdigit((unsigned char)text.ptr[1]);
}

/* The C of 20°C, the D of vitamin D, and initials. But not the s of "Ann's" or "day(s)". */
static bool is_lone_capital(const struct caser *caser)
{
    if (caser->word.len > 1)
        return false;
    if (slice_ends(caser->before, "'") || slice_ends(caser->before, "("))
        return false;
    if (slice_ends(caser->before, "°"))
        return true;
    return caser->pass->english && tolower(caser->word.ptr[0]) != 'a';
}

/* Whether the word is written in capitals, as SHX78B75UC is. */
static bool is_code(const struct caser *caser, unsigned flags)
{
    /* 2a planta, 2e étage, 14h30 */
    static const char foreign_number[] = "\\d++(?:[ae]|h\\d\\d)$";
    /* 21st, 1er, 3x4, 1980s */
    static const char number_with_ending[] = "\\d++(?:st|nd|rd|th|er|x[x\\d]*+|(?<=0)s)$";
    struct slice word = caser->word;
    struct match match;
    if (!is_ascii(word))
        return false;
    if (!caser->pass->english && pattern_starts(foreign_number, word, &match))
        return false;
    if (count_digits(word) > 0)
        return !pattern_starts(number_with_ending, word, &match);
    if (starts_with_dash_and_digit(caser->after)) /* OR-55120, but not mid-2027 */
        return word.len <= PREFIX_MAX || !(flags & WORD_ENGLISH);
    return is_lone_capital(caser);
}

static bool is_name(const struct caser *caser, struct word known)
{
    if (!(known.flags & WORD_NAME) || slice_ends(caser->before, "'"))
        return false;
    if (known.flags & WORD_FOREIGN)
        return caser->pass->surely_english; /* the French "est" is no time zone */
    return caser->pass->english;
}

static bool keeps_spelling(const struct caser *caser, struct slice word)
{
    char spaced[LEXICON_WORD_MAX + sizeof "  "];
    snprintf(spaced, sizeof spaced, " %.*s ", (int)word.len, word.ptr);
    return strcasestr(buf_text(&caser->kept_spellings), spaced) != NULL;
}

/* Each is listed once, so the list stays short however long the text is. */
static void list_kept_spellings(struct caser *caser)
{
    struct slice rest = caser->pass->spelled_rightly;
    struct slice run;
    bool of_letters;
    while (next_run(&rest, &run, &of_letters)) {
        bool is_variant = lexicon_find(&caser->pass->lexicon, run).flags & WORD_VARIANT;
        if (is_variant && !keeps_spelling(caser, run))
            buf_printf(&caser->kept_spellings, " %.*s ", (int)run.len, run.ptr);
    }
}

static bool takes_us_spelling(const struct caser *caser, struct word known)
{
    if (!caser->pass->surely_english || !(known.flags & WORD_VARIANT))
        return false;
    return !keeps_spelling(caser, caser->word);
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
    } else if (takes_us_spelling(caser, known)) {
        report_add(&caser->pass->report, REMOVED(SPELLING), caser->word);
        put_lower(caser, known.spelling, capital);
    } else {
        put_lower(caser, caser->word, capital);
    }
}

/* An email address, a domain or a file name: whatever has an @, or a dot before two letters. */
static bool is_address(struct slice rest)
{
    for (size_t i = 1; i + 2 < rest.len && rest.ptr[i] != ' '; i++) {
        const unsigned char *at = (const unsigned char *)rest.ptr + i;
        if (at[0] == '@')
            return true;
        if (at[0] == '.' && isalpha(at[1]) && isalpha(at[2]))
            return true;
    }
    return false;
}

/* Whether `text` ends as "e.g. " and "U.S. " do: a dot, a letter, a dot and a space. */
static bool ends_in_abbreviation(struct slice text)
{
    size_t len = strlen(".g. ");
    if (text.len < len)
        return false;
    const char *end = text.ptr + text.len - len;
    return end[0] == '.' && isalpha((unsigned char)end[1]);
}

static bool ends_sentence(struct slice before)
{
    if (slice_ends(before, ". "))
        return !ends_in_abbreviation(before);
    return slice_ends(before, "? ");
}

static struct slice take_word_parts(struct slice *rest)
{
    struct slice start = *rest;
    take_ascii_letters(rest); /* the quick way through most words */
    for (struct slice ahead = *rest; ahead.len > 0; *rest = ahead) {
        int32_t c = utf8_next(&ahead);
        if (!is_word_part(c))
            break;
    }
    return (struct slice){ start.ptr, start.len - rest->len };
}

/* Notes whether the next word may be a unit. An amount reaches across a slash: 5 km/h, 5mg/kg. */
static void note_amount(struct caser *caser)
{
    struct slice word = caser->word;
    bool starts_with_digit = isdigit((unsigned char)word.ptr[0]);
    bool ends_with_digit = isdigit((unsigned char)word.ptr[word.len - 1]);
    if (!slice_starts(caser->after, "/"))
        caser->after_amount = ends_with_digit && slice_starts(caser->after, " ");
    else if (starts_with_digit)
        caser->after_amount = true;
}

static void take_word(struct caser *caser, struct slice line, struct slice *rest)
{
    caser->before = (struct slice){ line.ptr, line.len - rest->len };
    caser->word = take_word_parts(rest);
    caser->after = *rest;
    size_t start = caser->out.len;
    put_word(caser);
    struct slice written = slice_skip(buf_slice(&caser->out), start);
    if (!slice_equal(caser->word, written))
        report_add(&caser->pass->report, REMOVED(CAPITALS), caser->word);
    caser->starts_sentence = false;
    note_amount(caser);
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
            struct slice before = { line.ptr, line.len - rest.len };
            if (ends_sentence(before))
                caser->starts_sentence = true;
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
    /* the US, US dollars */
    CAPITAL("\\bus\\b(?:(?<=\\bthe us)|(?= (?:dollar|citizen|passport)s?\\b))"),
    /* In a date, "Apr" has become April by now. What is left is a rate of interest. */
    CAPITAL("\\bapr\\b(?<!\\d apr|\\d-apr)"),
    IN_LINES_WITH("\\ba\\b"),
    /* vitamin A (but not "type a letter") */
    CAPITAL("\\b(?:vitamin|hepatitis|type|part|grade) \\Ka\\b(?! (?!and |or )\\w{3})"),
    CAPITAL("\\ba(?:(?=[./&][a-z]\\b)|(?<=\\b[a-z][./&]a)\\b)"), /* A/C, Q&A */
    /* Months that are other words too, beside a day: May 3, 3 May (but not "3 may help"). */
    IN_LINES_WITH(" \\d"),
    CAPITAL("\\b(?:m(?=ay \\d|arch \\d)|a(?=ugust \\d))"),
    IN_LINES_WITH("\\d [ma]"),
    CAPITAL(
        "\\d \\K(?:m(?=(?:ay|arch)\\b(?! (?!to |and |at |until |for |in |with )))|a(?=ugust\\b))"),
    IN_LINES_WITH("'s"),
    CAPITAL("\\bm(?=ay's\\b)"),
    IN_LINES_WITH("new "),
    CAPITAL("\\bn(?=ew (?:york|zealand|mexico|hampshire|orleans)\\b)"),
    /* Their letters were taken for initials. */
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

static bool has_turkish_letters(const char *text)
{
    static const char *const letters[] = { "ı", "İ", "ğ", "Ğ" };
    for (size_t i = 0; i < COUNT(letters); i++)
        if (strstr(text, letters[i]) != NULL)
            return true;
    return false;
}

void respell_words(struct pass *pass)
{
    struct caser caser = { .pass = pass };
    caser.turkish = !pass->english && has_turkish_letters(buf_text(&pass->text));
    list_kept_spellings(&caser);
    for (struct slice rest = buf_slice(&pass->text), line; slice_split(&rest, '\n', &line);)
        case_line(&caser, line);
    buf_free(&caser.kept_spellings);
    pass_replace(pass, &caser.out);
    if (pass->english)
        RULES_APPLY(pass, english);
    RULES_APPLY(pass, native_marks);
}
