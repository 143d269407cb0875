/* Web addresses shrink to their registrable domain, and encoded data is taken out. */
#include <ctype.h>
#include <libpsl.h>
#include <string.h>

#include "airlock/inside/normalize/rules.h"

enum { CODE_MAX = 19, DIGITS_MAX = 30, WORD_MAX = 64, DECODED_MIN = 12 };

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
    unsigned remainder = 0;
    if (!pattern_starts("[a-z]{2}\\d\\d[a-z\\d]{11,30}$", text, &match))
        return false;
    for (size_t i = 0; i < text.len; i++) {
        unsigned c = (unsigned)toupper((unsigned char)text.ptr[(i + 4) % text.len]);
        remainder = (c >= 'A' ? remainder * 100 + c - 'A' + 10 : remainder * 10 + c - '0') % 97;
    }
    return remainder == 1;
}

struct makeup {
    size_t digits, upper, lower, vowels, beyond_hex, switches;
    size_t longest; /* run of letters and digits */
};

static struct makeup makeup_of(struct slice text)
{
    struct makeup makeup = { 0 };
    for (size_t i = 0, run = 0; i < text.len; i++) {
        int c = (unsigned char)text.ptr[i];
        makeup.digits += isdigit(c) != 0;
        makeup.upper += isupper(c) != 0;
        makeup.lower += islower(c) != 0;
        makeup.vowels += strchr("aeiouy", tolower(c)) != NULL;
        makeup.beyond_hex += !isxdigit(c);
        run = isalnum(c) ? run + 1 : 0;
        makeup.switches += run > 1 && !isdigit(c) != !isdigit((unsigned char)text.ptr[i - 1]);
        makeup.longest = run > makeup.longest ? run : makeup.longest;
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

/* Model, account and vehicle numbers stay: they are shorter, and spell nothing when decoded. */
static bool is_encoded(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)out;
    struct slice text = match->group[0];
    struct makeup is = makeup_of(text);
    size_t letters = is.upper + is.lower;
    if (is.longest > WORD_MAX)
        return true;
    if (letters == 0)
        return is.longest > DIGITS_MAX;
    if (lexicon_find(&pass->lexicon, text).flags != 0 || is_iban(text))
        return false;
    if (slice_ends(text, "=") && text.len % 4 == 0 && is.upper > 0 && is.lower > 0)
        return true;
    if (is.longest > CODE_MAX)
        return is.switches >= 2 || 5 * is.vowels < letters || decodes_to_text(text);
    if (text.len > CODE_MAX && is.switches >= 6 && is.upper > 2 && is.lower > 2)
        return true;
    return (is.beyond_hex == 0 && text.len >= 16 && is.switches >= 3) ||
           (text.len >= DECODED_MIN && is.longest == text.len && decodes_to_text(text));
}

#define HOST "[\\p{L}\\d_-]++(?:\\.[\\p{L}\\d_-]++)"
/* The marks that end a sentence or close a bracket are not part of an address. */
#define TAIL "(?:[:/?#][^\\s<>\"]*[^\\s<>\".,;:!?)\\]']|/)?"

static const struct rule rules[] = {
    { REMOVED(ENCODED_DATA), "\\bdata:[a-z]{1,20}/[^\\s\"]++", "", NULL },
    { REMOVED(WEB_ADDRESS), "\\b(?:mailto|tel):([^\\s?]++)(?:\\?\\S++)?", "$1", NULL },
    { REMOVED(WEB_ADDRESS),
      "\\b([a-z]{2,12}://)(?:[^\\s/@]{1,200}+@)?(" HOST
      "*+|\\[[\\da-f:]{2,45}]|)(?:\\.(?=/))?" TAIL,
      NULL, write_domain },
    { REMOVED(WEB_ADDRESS), "(?<![\\w@.-])()(" HOST "++)(?![\\w@])" TAIL, NULL, write_domain },
    { REMOVED(ENCODED_DATA),
      "\\b[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}\\b|(?:(?:%|\\\\x)[\\da-f]{2}){4,}+|"
      "\\b[01]{8}(?: [01]{8}){2,}+\\b|"
      "\\b(?=(?:\\d\\d[ :]){0,7}(?:\\d[a-f]|[a-f]\\d))[\\da-f]{2}(?:[ :][\\da-f]{2}\\b){7,}+",
      "", NULL },
    { REMOVED(ENCODED_DATA),
      "(?-i)(?<![A-Za-z0-9+/_-])(?=[A-Za-z0-9+/_=-]{8})[A-Za-z0-9+/_-]++={0,6}+", NULL,
      is_encoded },
};

void shrink_addresses(struct pass *pass)
{
    RULES_APPLY(pass, rules);
}
