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

#define NUMBER(pattern, replacement)                                                               \
    {                                                                                              \
        REMOVED(NUMBER_OR_DATE_STYLE), pattern, replacement, NULL                                  \
    }
#define NUMBER_BY(pattern, write)                                                                  \
    {                                                                                              \
        REMOVED(NUMBER_OR_DATE_STYLE), pattern, NULL, write                                        \
    }
#define START "(?<![a-z\\d_@#]|\\d[.,/:']|[a-z][.-])"
#define END "(?!\\d|[.,']\\d)"
#define AMOUNT "(\\d[\\d.,]{0,20}+(?<=\\d))"
#define MEASURES                                                                                   \
    "(?:" UNITS "|(?:mile|meter|inche|pound|ounce|gram|liter|gallon|cup|second|minute|hour|day|"   \
    "night|week|month|year|tablet|dose|dollar|euro)s?|inch|feet|foot|percent|USD)\\b"
#define MEASURED "(?=%|°| " MEASURES ")"
#define BELOW_100                                                                                  \
    "(?:(?:" TENS ")(?:[ -](?:one|two|three|four|five|six|seven|eight|nine)\\b)?|" SMALL ")\\b"
#define BELOW_1000                                                                                 \
    "(?:(?:a|" BELOW_100 ") hundred\\b(?: (?:and )?" BELOW_100 "(?! hundred))?|" BELOW_100 ")"

static const struct rule english[] = {
    /* "One" alone is often not a number, and neither is the "two" of "two-thirds". */
    NUMBER_BY("(?<![\\w@.'/-])(?=[aefnostz][ eiownhl])(?!one\\b(?! (?:hundred|" SCALES "|" MEASURES
              ")))"
              "(?:(?:" BELOW_1000 "|a) (?:" SCALES ")\\b(?: (?:and )?" BELOW_1000
              "(?: thousand\\b(?: (?:and )?" BELOW_1000 ")?)?)?|" BELOW_1000
              ")(?![@']|\\.\\w|[ -](?:thirds?|quarters|fifths?|"
              "first|fourth|sixth|seventh|eighth|ninth)\\b|-second\\b)",
              write_spelled),
    NUMBER_BY(START "([1-9]\\d{0,2},\\d{3})" END, write_ungrouped),
    NUMBER_BY(START "(\\d{1,6})(?:\\.(\\d{1,3}))? (" SCALES ")\\b", write_scaled),
    NUMBER("(?<=\\d) ?per ?cent\\b", "%"),
    NUMBER("(?<=\\d) degrees? (?:(c)(?:elsius)?|(f)(?:ahrenheit)?)\\b", "°$1$2"),
    NUMBER(START AMOUNT " dollars?\\b", "$$1"),
};

static const struct rule any_language[] = {
    NUMBER("(\\p{Sc}) (?=\\.?\\d)(?<!\\d.{2}|\\d .{2})", "$1"),
    NUMBER("(?<![\\w.)\"'%])\\.(?=\\d)", "0."),
    /* Grouping that can be read in only one way. */
    NUMBER_BY(START "([1-9]\\d{0,2}(?:(?:,\\d{3}){2,6}|(?:,\\d\\d){1,4},\\d{3}|(?:'\\d{3}){1,6}|,"
                    "\\d{3}(?=\\.\\d)))"
                    "(?:\\.(\\d{1,9}))?" END,
              write_ungrouped),
    NUMBER_BY(START "([1-9]\\d{0,2}(?:\\.\\d{3}){1,4}),(\\d\\d?)" END, write_ungrouped),
    NUMBER_BY(START "([1-9]\\d{0,2}\\.\\d{3}\\.000)" END, write_ungrouped),
    NUMBER_BY("(?<=[$£¥₹])([1-9]\\d{0,2},\\d{3})" END, write_ungrouped),
    NUMBER_BY("(?<=\\p{Sc})([1-9]\\d{0,2}(?:(?: \\d{3}){1,4}(?! "
              "?\\p{L}{1,3}\\b(?<!\\ba|per|for|and|or|to|in|on))|(?:\\.\\d{3}){2,4}))" END,
              write_ungrouped),
    NUMBER_BY(START "(?<!\\d )([1-9]\\d{0,2}(?: \\d{3}){1,4})(?:,(\\d\\d))?(?= ?(?:€|euros?\\b))",
              write_ungrouped),
    NUMBER_BY("(?<=\\p{Sc})(\\d{1,6})(?:\\.(\\d{1,3}))?(k|m|bn)\\b", write_scaled),
    NUMBER("\\b(?:usd ?|us\\$)" AMOUNT, "$1 USD"),
    NUMBER(START "(?<!\\p{Sc})" AMOUNT " ?([$€£])(?!\\d)", "$2$1"),
    NUMBER("\\beur ?" AMOUNT "|" START "(?<!\\p{Sc})" AMOUNT " ?eur(?:os?)?\\b", "€$1$2"),
    NUMBER("\\bgbp ?" AMOUNT "|" START "(?<!\\p{Sc})" AMOUNT " ?gbp\\b", "£$1$2"),
    NUMBER_BY("(?<=\\p{Sc})0{0,20}(\\d{1,20}+)(?:[.,](\\d\\d?)(?:00++)?)?" END, write_money),
    NUMBER("(?<=\\d) ?(?:[uμ]g)\\b(?<![a-z\\d] \\dug)", " mcg"),
    NUMBER("(?<=\\d) ?lbs\\b", " lb"),
    /* Not the end of a British postcode, nor 5G or 3M. */
    NUMBER("(?:\\b[a-z]{1,2}\\d[a-z\\d]? "
           "\\d[abd-hjlnp-uw-z]{2}\\b|(?<![\\d.])(?-i:[2-6]G\\b)|(?-i:\\dM\\b))(*SKIP)(*F)|" START
           "(\\d[\\d.,]{0,20}+(?<=\\d))(" UNITS ")(?![\\w@]|-\\d)",
           "$1 $2"),
    NUMBER("(?<=\\d) ?° ?(?=[cf]\\b)|(?<=\\d) °", "°"),
    NUMBER(START "0{1,20}(?=[1-9]\\d{0,20}+(?:\\.\\d{1,20}+)?" MEASURED ")(?<!\\d 0|\\d 00|\\d-0)",
           ""),
    NUMBER(START
           "(?![1-9]\\d{0,2}\\.\\d{3} )(\\d{1,20}+)(?:(\\.\\d{0,20}[1-9])|\\.)0{1,99}+" MEASURED,
           "$1$2"),
    NUMBER(START "([1-9]\\d{2,20}+)\\.00?" END, "$1"),
    NUMBER("(?<=\\d) ?[x×] ?(?=\\d)(?<!\\b0x)", "x"),
    NUMBER(START "(?:\\((\\d{3})\\) ?(\\d{3})[ .-]|(\\d{3})[.](\\d{3})[.])(\\d{4})" END,
           "$1$3-$2$4-$5"),
};

void respell_numbers(struct pass *pass)
{
    if (pass->english)
        RULES_APPLY(pass, english);
    RULES_APPLY(pass, any_language);
}
