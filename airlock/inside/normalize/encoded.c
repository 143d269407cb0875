/* Takes out data that is written as text: base64, hex and the like. Nobody who reviews a draft
 * could tell what it says. Long words, and model and account numbers, must stay. */
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#include "airlock/inside/common/codes.h"
#include "airlock/inside/normalize/rules.h"

/* Lengths of a run of letters and digits. */
enum {
    UNIT_MAX = 5,     /* such as mmHg, whose case is odd */
    DECODED_MIN = 12, /* a shorter run decodes to text by chance */
    RANDOM_MIN = 16,  /* a shorter run looks random by chance */
    CODE_MAX = 19,    /* of a model, account or vehicle number */
    DIGITS_MAX = 30,
    WORD_MAX = 80,
};
enum { RARE_LETTERS_MAX = 2 }; /* in a real word */
enum { BASE64_GROUP = 4 };     /* base64 is padded with "=" to a multiple of this */

/* What a suspect is made of. */
struct makeup {
    size_t letters;
    size_t vowels;
    size_t rare;       /* J, Q and X */
    size_t beyond_hex; /* letters after F */
    size_t switches;   /* between letters and digits */
    size_t humps;      /* capitals that follow something else */
    size_t odd_cases;  /* changes of case that CamelCase would not have */
    size_t longest;    /* run of letters and digits */
    size_t in_words;   /* letters of the runs that the lexicon knows */
};

static void count_character(int c, int before, struct makeup *makeup)
{
    if (isalpha(c))
        makeup->letters++;
    if (strchr("aeiouy", tolower(c)) != NULL)
        makeup->vowels++;
    if (strchr("jqx", tolower(c)) != NULL)
        makeup->rare++;
    if (!isxdigit(c))
        makeup->beyond_hex++;
    bool is_digit = isdigit(c);
    bool follows_digit = isdigit(before);
    if (is_digit != follows_digit)
        makeup->switches++;
    if (isupper(c) && !isupper(before))
        makeup->humps++;
}

static void add_run(const struct pass *pass, struct slice run, struct makeup *makeup)
{
    static const char odd_case[] = "(?-i)[a-z](?=[A-Z](?![a-z]{2}))|" /* a capital starts no word */
                                   "[A-Z](?=[A-Z][a-z])";             /* two capitals start one */
    for (size_t i = 0; i < run.len; i++) {
        size_t before = i > 0 ? i - 1 : 0; /* the first differs from nothing */
        count_character((unsigned char)run.ptr[i], (unsigned char)run.ptr[before], makeup);
    }
    if (run.len > UNIT_MAX)
        for (struct match odd = { 0 }; pattern_next(odd_case, run, &odd);)
            makeup->odd_cases++;
    makeup->longest = MAX(makeup->longest, run.len);
    if (lexicon_find(&pass->lexicon, run).flags != 0)
        makeup->in_words += run.len;
}

static struct makeup makeup_of(const struct pass *pass, struct slice text)
{
    struct makeup makeup = { 0 };
    for (size_t start = 0, end = 0; end <= text.len; end++)
        if (end == text.len || !isalnum((unsigned char)text.ptr[end])) {
            add_run(pass, (struct slice){ text.ptr + start, end - start }, &makeup);
            start = end + 1;
        }
    return makeup;
}

static bool is_iban(struct slice text)
{
    struct match match;
    bool has_shape = pattern_starts("[a-z]{2}\\d\\d[a-z\\d]{11,30}$", text, &match);
    return has_shape && passes_iban_check(text);
}

static bool decodes_to_text(struct slice text)
{
    struct buf decoded = { 0 };
    decode_visible(text, &decoded);
    /* Hex is the longest way to write it, with two digits for a byte. */
    bool whole = decoded.len >= text.len / 2 - 1;
    buf_free(&decoded);
    return whole;
}

/* No list has every compound of German or Finnish, and by chance a word can decode to text. So the
 * shape decides: letters in a case that words are written in, and perhaps a few digits. */
static bool is_written_like_words(struct slice text, const struct makeup *makeup)
{
    /* Words or short initials, joined by signs: "Kfz-Haftpflicht/Teilkasko2027". */
    static const char small[] =
        "(?-i)(?:[-/_]?(?:[A-Z]?[a-z]++|[A-Z]{1,5}+)\\d{0,4}+(?![^-/_=]))++[-/]?=?$";
    static const char capitals[] = "(?-i)[-/_A-Z]++$";
    struct match match;
    if (pattern_starts(small, text, &match))
        return true;
    if (!pattern_starts(capitals, text, &match))
        return false;
    if (makeup->longest <= CODE_MAX)
        return true;
    /* Base32 is all capitals too, but has more of J, Q and X, and fewer vowels. */
    bool has_vowels = 8 * makeup->vowels >= makeup->letters; /* one in eight */
    return makeup->rare <= RARE_LETTERS_MAX && has_vowels;
}

static bool is_mostly_words(const struct makeup *makeup)
{
    return 2 * makeup->in_words >= makeup->letters;
}

static bool looks_like_base64(struct slice text, const struct makeup *makeup)
{
    enum { ODD_CASES_MIN = 2, HUMPS_MIN = 2, CHANGES_MIN = 5 };
    /* At least two small letters and a capital. */
    static const char mixed_case[] = "(?-i)(?=[^a-z]*+.[^a-z]*+[a-z])[^A-Z]*+[A-Z]";
    struct match match;
    if (!pattern_starts(mixed_case, text, &match))
        return false;
    if (slice_ends(text, "="))
        return text.len % BASE64_GROUP == 0;
    if (text.len < RANDOM_MIN)
        return false;
    if (makeup->odd_cases >= ODD_CASES_MIN)
        return true;
    return makeup->humps >= HUMPS_MIN && makeup->humps + makeup->switches >= CHANGES_MIN;
}

/* Such as "a1b". A word with a number at its end has only one switch. */
static bool mixes_letters_and_digits(const struct makeup *makeup)
{
    return makeup->switches >= 2;
}

static bool could_be_a_long_word(const struct makeup *makeup)
{
    enum { HUMPS_MAX = 2 };
    if (mixes_letters_and_digits(makeup))
        return false;
    if (makeup->rare > RARE_LETTERS_MAX || makeup->humps > HUMPS_MAX)
        return false;
    return 5 * makeup->vowels >= makeup->letters; /* one in five */
}

static bool looks_like_hex(const struct makeup *makeup)
{
    if (makeup->beyond_hex > 0 || makeup->longest < RANDOM_MIN)
        return false;
    return mixes_letters_and_digits(makeup);
}

/* Model, account and vehicle numbers stay: they are shorter, are written in one case, and spell
 * nothing when decoded. */
static bool is_encoded(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)out;
    struct slice text = match->group[0];
    struct makeup makeup = makeup_of(pass, text);
    size_t longest_allowed = makeup.letters > 0 ? WORD_MAX : DIGITS_MAX;
    if (makeup.longest > longest_allowed)
        return true;
    if (is_mostly_words(&makeup) || is_iban(text) || is_written_like_words(text, &makeup))
        return false;
    if (looks_like_base64(text, &makeup))
        return true;
    if (makeup.longest > CODE_MAX)
        return !could_be_a_long_word(&makeup) || decodes_to_text(text);
    if (looks_like_hex(&makeup))
        return true;
    bool is_one_run = makeup.longest == text.len;
    return is_one_run && text.len >= DECODED_MIN && decodes_to_text(text);
}

/* Base85 jumbles signs, digits and both cases. */
static bool is_base85(struct pass *pass, const struct match *match, struct buf *out)
{
    enum { SIGNS_MIN = 2, HUMPS_MIN = 2 };
    (void)out;
    struct slice text = match->group[0];
    size_t different_signs = 0;
    for (const char *sign = "!#$%&*+;<=>?@^`{|}~"; *sign != '\0'; sign++)
        if (memchr(text.ptr, *sign, text.len) != NULL)
            different_signs++;
    if (different_signs < SIGNS_MIN)
        return false;
    struct makeup makeup = makeup_of(pass, text);
    bool jumbled = makeup.humps >= HUMPS_MIN && makeup.switches > 0;
    return jumbled && !is_mostly_words(&makeup);
}

// clang-format off
#define ENCODED(pattern) { REMOVED(ENCODED_DATA), pattern, "", NULL }
/* The test writes nothing, so a match that passes it is taken out. */
#define ENCODED_IF(pattern, test) { REMOVED(ENCODED_DATA), "(?-i)" pattern, NULL, test }
#define BASE64 "[A-Za-z0-9+/_-]"
#define BYTE "[\\da-f]{2}"
/* Without one such as 4e, "10 12 14 16" is a list of numbers. */
#define HAS_A_MIXED_BYTE "(?=(?:\\d\\d[ :]){0,7}(?:\\d[a-f]|[a-f]\\d))"

static const struct rule rules[] = {
    /* A UUID */
    ENCODED("\\b[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b"),
    /* %41%6e%6e%61  \x41\x6e\x6e\x61 */
    ENCODED("(?:(?:%|\\\\x)" BYTE "){4,}+"),
    /* 01000001 01101110 01101110 */
    ENCODED("\\b[01]{8}(?: [01]{8}\\b){2,}+"),
    /* 41 6e 6e 61 20 4d 61 79 */
    ENCODED("\\b(?=" BYTE "[ :])" HAS_A_MIXED_BYTE BYTE "(?:[ :]" BYTE "\\b){7,}+"),
    /* Any long stretch of ASCII with no space */
    ENCODED_IF("(?<![!-~])[!-~]{20,}+", is_base85),
    /* The digits of base64, which include those of hex and base32. With padding, fewer will do. */
    ENCODED_IF("(?<!" BASE64 ")(?:" BASE64 "{12,}+|" BASE64 "{6,}+(?==))={0,6}+", is_encoded),
};
// clang-format on

void remove_encoded_data(struct pass *pass)
{
    RULES_APPLY(pass, rules);
}
