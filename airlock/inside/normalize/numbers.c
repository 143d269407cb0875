/* One spelling for each amount. Digits change only where they are surely an amount, so postcodes,
 * versions and a number such as 1.234, which has two readings, stay as they are. */
#include <ctype.h>
#include <inttypes.h>

#include "airlock/inside/normalize/rules.h"

#define SMALL                                                                                      \
    "zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|thirteen|fourteen|"       \
    "fifteen|sixteen|seventeen|eighteen|nineteen"
#define TENS "twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety"
#define SCALES "thousand|million|billion"

/* Group 1 without its separators; group 2 is the decimals. */
static bool write_ungrouped(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    for (size_t i = 0; i < match->group[1].len; i++)
        if (isdigit((unsigned char)match->group[1].ptr[i]))
            buf_putc(out, match->group[1].ptr[i]);
    buf_puts(out, match->group[2].len > 0 ? "." : "");
    buf_append(out, match->group[2]);
    return true;
}

/* Groups: the whole part, and one or two decimals. */
static bool write_money(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    unsigned cents = digits_value(match->group[2]) * (match->group[2].len == 1 ? 10 : 1);
    buf_append(out, match->group[1]);
    if (cents > 0)
        buf_printf(out, ".%02u", cents);
    return true;
}

static uint64_t scale_of(struct slice word)
{
    int index = choice_index(SCALES "|k|m|bn", word);
    return index < 0 ? 0 : index % 3 == 0 ? 1000 : index % 3 == 1 ? 1000000 : 1000000000;
}

/* Groups: the whole part, up to three decimals, the scale. */
static bool write_scaled(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    uint64_t scale = scale_of(match->group[3]), part = digits_value(match->group[2]) * scale;
    for (size_t i = 0; i < match->group[2].len; i++)
        part /= 10;
    buf_printf(out, "%" PRIu64, digits_value(match->group[1]) * scale + part);
    return true;
}

static bool write_spelled(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    uint64_t total = 0, part = 0;
    struct match word;
    for (struct slice rest = match->group[0]; pattern_starts("([a-z]++)[ -]?", rest, &word);
         rest = slice_skip(rest, word.group[0].len)) {
        int small = choice_index(SMALL, word.group[1]), tens = choice_index(TENS, word.group[1]);
        if (small >= 0 || tens >= 0) {
            part += (uint64_t)(small >= 0 ? small : 20 + 10 * tens);
        } else if (choice_index("hundred", word.group[1]) == 0) {
            part = (part > 0 ? part : 1) * 100;
        } else if (scale_of(word.group[1]) > 0) {
            total += (part > 0 ? part : 1) * scale_of(word.group[1]);
            part = 0;
        }
    }
    buf_printf(out, "%" PRIu64, total + part);
    return true;
}

// clang-format off
#define NUMBER(pattern, replacement) { REMOVED(NUMBER_OR_DATE_STYLE), pattern, replacement, NULL }
#define NUMBER_BY(pattern, write) { REMOVED(NUMBER_OR_DATE_STYLE), pattern, NULL, write }

/* A pattern that starts with \d\K is found sooner than one that looks behind for the digit. */

/* A number that is no part of a code, an address or a longer number. */
#define START "(?<![a-z\\d_@#]|\\d[.,/:']|[a-z][.-])"
#define END "(?!\\d|[.,']\\d)"
#define AMOUNT "(\\d++(?:[.,]\\d++){0,4}+)"
#define UNPRICED START "(?<!\\p{Sc})"
#define LEAD "[1-9]\\d{0,2}"
#define MEASURES "(?:" UNITS "|(?:mile|meter|pound|ounce|gram|liter|gallon|cup|second|minute|" \
    "hour|day|night|week|month|year|tablet|dose|dollar|euro)s?|" \
    "inch|inches|feet|foot|percent|USD)\\b"
#define BEFORE_A_UNIT "\\d ?[\\p{L}%°]"
#define MEASURED "(?=%|°| " MEASURES ")"
/* The end of a British postcode, 5G and 3M. */
#define NO_AMOUNT "(?<=\\b[a-z]\\d |\\b[a-z]\\w\\d |\\b[a-z]\\d[a-z] |\\b[a-z]{2}\\d\\w )" \
    "\\d[abd-hjlnp-uw-z]{2}\\b|(?-i:[2-6]G|\\d{1,3}M)\\b"
/* In "2 to 3 million", the scale belongs to both numbers. */
#define NO_RANGE "(?<!\\d-|\\d-\\p{Sc}|\\d to |\\d to \\p{Sc}|\\d or |\\d and )"

/* Named once and called, since written out at each use they take long to compile. */
#define BELOW_100 "(?&below100)"
#define BELOW_1000 "(?&below1000)"
#define NUMBER_WORDS "(?(DEFINE)" \
    "(?<below100>(?:(?:" TENS ")(?:[ -](?:one|two|three|four|five|six|seven|eight|nine)\\b)?|" \
    SMALL ")\\b)" \
    "(?<below1000>(?:(?<!half )a|" BELOW_100 ") hundred\\b" \
    "(?: (?:and )?" BELOW_100 "(?! hundred))?|" BELOW_100 "))"
#define LARGE "(?:(?<!half )a|" BELOW_1000 ") " \
    "(?:million(?: " BELOW_1000 " thousand)?|" SCALES ")\\b" \
    "(?: (?:and )?(?>" BELOW_1000 ")(?! (?:" SCALES ")))?"

static const struct rule english[] = {
    /* Not "two to three million", "the cheap one" or "two-thirds". */
    NUMBER_BY("(?<![a-z])(?=a [htmb]|ze|on|t[whe]|f[oi]|s[ie]|e[il]|ni)(?<![\\w@.'/-])"
              "(?:" BELOW_100 " (?:to|or|and) " BELOW_100 " (?:hundred|" SCALES ")(*SKIP)(*F)|"
              "(?!one\\b(?! (?:hundred|" SCALES "|" MEASURES ")))(?:" LARGE "|" BELOW_1000 "))"
              "(?![@']|\\.\\w|-second\\b|"
              "[ -](?:first|third|quarters|fourth|fifth|sixth|seventh|eighth|ninth)s?\\b)"
              NUMBER_WORDS,
              write_spelled),
    NUMBER_BY(START "(" LEAD ",\\d{3})" END, write_ungrouped),

    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER_BY(START NO_RANGE "(\\d{1,6})(?:\\.(\\d{1,3}))? (" SCALES ")\\b", write_scaled),
    NUMBER("\\d\\K ?per ?cent\\b", "%"),
    NUMBER("(?<=\\d) degrees? (?:(c)(?:elsius)?|(f)(?:ahrenheit)?)\\b", "°$1$2"),
    NUMBER(UNPRICED AMOUNT " dollars?\\b", "$$1"),
};

static const struct rule any_language[] = {
    /* $ 5, and .5 */
    IN_LINES_WITH("(?<=\\p{Sc} |\\p{Sc} \\.)\\d"),
    NUMBER("(\\p{Sc}) (?=\\.?\\d)(?<!\\d.{2}|\\d .{2})", "$1"),
    IN_ALL_LINES,
    NUMBER("(?<![\\w.)\"'%])\\.(?=\\d)", "0."),

    /* Groups that can be read in only one way: 1,200,000  1,20,000  1'200  1,200.50 */
    IN_LINES_WITH("\\d[ ,.']\\d"),
    NUMBER_BY(START "(" LEAD "(?:(?:,\\d{3}){2,6}|(?:,\\d\\d){1,4},\\d{3}|(?:'\\d{3}){1,6}|"
              ",\\d{3}(?=\\.\\d)))(?:\\.(\\d{1,9}))?" END, write_ungrouped),
    /* 1.200,50  1.200.000  $1,200  €1.200.500  $1 200 (but not "$5 100 times")  1 200 € */
    NUMBER_BY(START "(" LEAD "(?:\\.\\d{3}){1,4}),(\\d\\d?)" END, write_ungrouped),
    NUMBER_BY(START "(" LEAD "\\.\\d{3}\\.000)" END, write_ungrouped),
    NUMBER_BY("(?<=[$£¥₹])(" LEAD ",\\d{3})" END, write_ungrouped),
    NUMBER_BY("(?<=\\p{Sc})(" LEAD "(?:(?:\\.\\d{3}){2,4}|(?: \\d{3}){1,4}(?:(?<=000)|(?! \\w))))" END,
              write_ungrouped),
    NUMBER_BY(START "(?<!\\d )(" LEAD "(?: \\d{3}){1,4})(?:,(\\d\\d))?(?= ?(?:€|euros?\\b))",
              write_ungrouped),

    /* Money: $1.5k  US$5  5 €  EUR 5  5 euros  $05.0 */
    IN_LINES_WITH("\\d"),
    NUMBER_BY("(?<=\\p{Sc})" NO_RANGE "(\\d{1,6})(?:\\.(\\d{1,3}))?(k|m|bn)\\b", write_scaled),
    NUMBER("\\b(?:usd ?|us\\$)" AMOUNT, "$1 USD"),
    NUMBER(UNPRICED AMOUNT " ?([$€£])(?!\\d)", "$2$1"),
    NUMBER("\\beur ?(?=\\d)", "€"),
    NUMBER("\\bgbp ?(?=\\d)", "£"),
    NUMBER(UNPRICED AMOUNT " ?eur(?:os?)?\\b", "€$1"),
    NUMBER(UNPRICED AMOUNT " ?gbp\\b", "£$1"),
    NUMBER_BY("(?<=\\p{Sc})0{0,20}(\\d{1,20}+)(?:[.,](\\d\\d?)(?:00++)?)?" END, write_money),

    /* Measures: 5μg  5lbs  5mg  2,5 mg  20 °C  05 mg  0.50 mg (but not 1.250 mg) */
    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER("\\d\\K ?[uμ]g\\b(?<![a-z\\d] \\dug)", " mcg"),
    NUMBER("\\d\\K ?lbs\\b", " lb"),
    NUMBER(START "(?!" NO_AMOUNT ")" AMOUNT "(" UNITS ")(?![\\w@]|-\\d)", "$1 $2"),
    NUMBER(START "(\\d++),(\\d\\d?)" MEASURED, "$1.$2"),
    NUMBER("\\d\\K(?: ?° ?(?=[cf]\\b)| °)", "°"),
    NUMBER(START "(?<!\\d[ -])0{1,20}(?=[1-9]\\d{0,20}+(?:\\.\\d{1,20}+)?" MEASURED ")", ""),
    NUMBER(START "(?!" LEAD "\\.\\d{3} )(\\d{1,20}+)(?:(\\.\\d{0,20}[1-9])|\\.)0{1,99}+" MEASURED,
           "$1$2"),

    /* 1200.00  3 × 4  (503) 555 0142  503.555.0142 */
    IN_LINES_WITH("\\d[ .)x×]"),
    NUMBER(START "([1-9]\\d{2,20}+)\\.00?" END, "$1"),
    NUMBER("\\d\\K ?[x×] ?(?=\\d)(?<!\\b0x)", "x"),
    NUMBER(START "(?:\\((\\d{3})\\) ?(\\d{3})[ .-]|(\\d{3})\\.(\\d{3})\\.)(\\d{4})" END,
           "$1$3-$2$4-$5"),
};
// clang-format on

void respell_numbers(struct pass *pass)
{
    if (pass->english)
        RULES_APPLY(pass, english);
    RULES_APPLY(pass, any_language);
}
