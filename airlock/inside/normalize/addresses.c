/* Web addresses shrink to their registrable domain, and encoded data is taken out. */
#include <ctype.h>
#include <libpsl.h>
#include <string.h>

#include "airlock/inside/common/codes.h"
#include "airlock/inside/normalize/rules.h"

enum { CODE_MAX = 19, DIGITS_MAX = 30, WORD_MAX = 80, DECODED_MIN = 12, RANDOM_MIN = 16 };
enum { UNIT_MAX = 5 }; /* such as mmHg, whose case is odd */

/* Groups: the scheme, the host. With no scheme, only a known ending makes it an address. */
static bool write_domain(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    char host[256] = "";
    for (size_t i = 0; i < match->group[2].len && i < sizeof host - 1; i++)
        host[i] = (char)tolower((unsigned char)match->group[2].ptr[i]);
    const char *dot = strrchr(host, '.'), *domain = psl_registrable_domain(psl_builtin(), host);
    bool known = dot != NULL && psl_is_public_suffix2(psl_builtin(), dot + 1,
                                                      PSL_TYPE_ANY | PSL_TYPE_NO_STAR_RULE);
    bool numeric = dot != NULL && isdigit((unsigned char)dot[1]);
    if (match->group[2].len < sizeof host)
        buf_puts(out, domain != NULL && !numeric ? domain : host);
    return known || match->group[1].len > 0;
}

static bool is_iban(struct slice text)
{
    struct match match;
    return pattern_starts("[a-z]{2}\\d\\d[a-z\\d]{11,30}$", text, &match) &&
           passes_iban_check(text);
}

struct makeup {
    size_t letters, vowels, rare, beyond_hex;
    size_t switches, humps; /* between letters and digits, and from lower case to upper */
    size_t odd_cases;       /* changes of case that CamelCase would not have */
    size_t longest;         /* run of letters and digits */
    size_t in_words;        /* letters */
};

static void add_run(const struct pass *pass, struct slice run, struct makeup *makeup)
{
    for (size_t i = 0; i < run.len; i++) {
        int c = (unsigned char)run.ptr[i], before = (unsigned char)run.ptr[i - (i > 0)];
        makeup->letters += isalpha(c) != 0;
        makeup->vowels += strchr("aeiouy", tolower(c)) != NULL;
        makeup->rare += strchr("jqx", tolower(c)) != NULL;
        makeup->beyond_hex += !isxdigit(c);
        makeup->switches += !isdigit(c) != !isdigit(before);
        makeup->humps += isupper(c) && !isupper(before);
    }
    struct match odd = { 0 };
    while (run.len > UNIT_MAX &&
           pattern_next("(?-i)[a-z](?=[A-Z](?![a-z]{2}))|[A-Z](?=[A-Z][a-z])", run, &odd))
        makeup->odd_cases++;
    makeup->longest = run.len > makeup->longest ? run.len : makeup->longest;
    makeup->in_words += lexicon_find(&pass->lexicon, run).flags != 0 ? run.len : 0;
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

static bool decodes_to_text(struct slice text)
{
    struct buf decoded = { 0 };
    decode_visible(text, &decoded);
    bool whole = decoded.len >= text.len / 2 - 1;
    buf_free(&decoded);
    return whole;
}

/* No list has every compound of German or Finnish, and by chance a word can decode to text. So the
 * shape decides: letters in a case that words are written in, and perhaps a few digits. */
static bool is_written_like_words(struct slice text, const struct makeup *is)
{
    static const char small[] =
        "(?-i)(?:[-/_]?(?:[A-Z]?[a-z]++|[A-Z]{1,5}+)\\d{0,4}+(?![^-/_=]))++[-/]?=?$";
    static const char capitals[] = "(?-i)[-/_A-Z]++$";
    struct match match;
    if (pattern_starts(small, text, &match))
        return true;
    /* Base32 is all capitals too, but has more of J, Q and X, and fewer vowels. */
    if (!pattern_starts(capitals, text, &match))
        return false;
    return is->longest <= CODE_MAX || (is->rare < 3 && 8 * is->vowels >= is->letters);
}

/* Model, account and vehicle numbers stay: they are shorter, are written in one case, and spell
 * nothing when decoded. */
static bool is_encoded(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)out;
    struct slice text = match->group[0];
    struct makeup is = makeup_of(pass, text);
    struct match ignored;
    if (is.longest > (is.letters > 0 ? WORD_MAX : DIGITS_MAX))
        return true;
    if (2 * is.in_words >= is.letters || is_iban(text) || is_written_like_words(text, &is))
        return false;
    bool mixed = pattern_starts("(?-i)(?=[^a-z]*+.[^a-z]*+[a-z])[^A-Z]*+[A-Z]", text, &ignored);
    bool jumbled = is.odd_cases >= 2 || (is.humps >= 2 && is.humps + is.switches >= 5);
    if (mixed && (slice_ends(text, "=") ? text.len % 4 == 0 : text.len >= RANDOM_MIN && jumbled))
        return true;
    if (is.longest > CODE_MAX)
        return is.switches >= 2 || 5 * is.vowels < is.letters || is.rare >= 3 || is.humps >= 3 ||
               decodes_to_text(text);
    return (is.beyond_hex == 0 && is.longest >= RANDOM_MIN && is.switches >= 2) ||
           (text.len >= DECODED_MIN && is.longest == text.len && decodes_to_text(text));
}

static bool is_base85(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)out;
    struct slice text = match->group[0];
    size_t signs = 0;
    for (const char *sign = "!#$%&*+;<=>?@^`{|}~"; *sign != '\0'; sign++)
        signs += memchr(text.ptr, *sign, text.len) != NULL;
    struct makeup is = makeup_of(pass, text);
    return signs >= 2 && is.humps >= 2 && is.switches >= 1 && 2 * is.in_words < is.letters;
}

// clang-format off
#define ENCODED(pattern) { REMOVED(ENCODED_DATA), pattern, "", NULL }
#define ENCODED_IF(pattern, test) { REMOVED(ENCODED_DATA), "(?-i)" pattern, NULL, test }
#define ADDRESS(pattern) { REMOVED(WEB_ADDRESS), pattern TAIL, NULL, write_domain }
#define LABEL "[\\p{L}\\d_-]++"
/* The marks that end a sentence or close a bracket are not part of an address. */
#define TAIL "(?:[:/?#][^\\s<>\"]*[^\\s<>\".,;:!?)\\]']|/)?"
#define BASE64 "[A-Za-z0-9+/_-]"
#define BYTE "[\\da-f]{2}"

static const struct rule rules[] = {
    ENCODED("\\bdata:[a-z]{1,20}/[^\\s\"]++"),
    { REMOVED(WEB_ADDRESS), "\\b(?:mailto|tel):([^\\s?]++)(?:\\?\\S++)?", "$1", NULL },
    IN_LINES_WITH("://"),
    ADDRESS("(?<![a-z])([a-z]{2,12}+://)(?:[^\\s/@]{1,200}+@)?"
            "(" LABEL "(?:\\." LABEL ")*+|\\[[\\da-f:]{2,45}]|)(?:\\.(?=/))?"),
    IN_LINES_WITH("\\." LABEL),
    ADDRESS("(?<![\\w@.-])()(" LABEL "(?:\\." LABEL ")++)(?![\\w@])"),

    /* A UUID, escaped bytes, and bytes in binary or in hex with spaces between. */
    IN_ALL_LINES,
    ENCODED("\\b[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b"),
    ENCODED("(?:(?:%|\\\\x)" BYTE "){4,}+"),
    ENCODED("\\b[01]{8}(?: [01]{8}\\b){2,}+"),
    ENCODED("\\b(?=" BYTE "[ :])(?=(?:\\d\\d[ :]){0,7}(?:\\d[a-f]|[a-f]\\d))"
            BYTE "(?:[ :]" BYTE "\\b){7,}+"),
    ENCODED_IF("(?<![!-~])[!-~]{20,}+", is_base85),
    ENCODED_IF("(?<!" BASE64 ")(?:" BASE64 "{12,}+|" BASE64 "{6,}+(?==))={0,6}+", is_encoded),
};
// clang-format on

void shrink_addresses(struct pass *pass)
{
    RULES_APPLY(pass, rules);
}
