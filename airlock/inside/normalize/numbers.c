/* One spelling for each amount. Digits change only where they are surely an amount with one
 * reading, so postcodes, versions and a number such as 1.234 stay as they are. */
#include <ctype.h>
#include <inttypes.h>

#include "airlock/inside/normalize/rules.h"
#include "airlock/inside/normalize/units.h"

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
    if (match->group[2].len > 0) {
        buf_putc(out, '.');
        buf_append(out, match->group[2]);
    }
    return true;
}

/* Groups: the whole part, and one or two decimals. */
static bool write_money(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    unsigned cents = digits_value(match->group[2]);
    if (match->group[2].len == 1)
        cents *= 10;
    buf_append(out, match->group[1]);
    if (cents > 0)
        buf_printf(out, ".%02u", cents);
    return true;
}

/* Zero for a word that is no scale. */
static uint64_t scale_of(struct slice word)
{
    if (is_one_of("thousand|k", word))
        return 1000;
    if (is_one_of("million|m", word))
        return 1000000;
    if (is_one_of("billion|bn", word))
        return 1000000000;
    return 0;
}

/* Groups: the whole part, up to three decimals, the scale. */
static bool write_scaled(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    uint64_t scale = scale_of(match->group[3]);
    uint64_t whole = digits_value(match->group[1]) * scale;
    uint64_t part = digits_value(match->group[2]) * scale;
    for (size_t i = 0; i < match->group[2].len; i++)
        part /= 10;
    buf_printf(out, "%" PRIu64, whole + part);
    return true;
}

static bool write_spelled(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    uint64_t total = 0;
    uint64_t part = 0; /* since the last scale */
    for (struct match word = { 0 }; pattern_next("[a-z]++", match->group[0], &word);) {
        int small = choice_index(SMALL, word.group[0]);
        int tens = choice_index(TENS, word.group[0]);
        uint64_t scale = scale_of(word.group[0]);
        if (small >= 0) {
            part += (uint64_t)small;
        } else if (tens >= 0) {
            part += 20 + 10 * (uint64_t)tens;
        } else if (is_one_of("a", word.group[0])) {
            part = 1;
        } else if (is_one_of("hundred", word.group[0])) {
            part *= 100;
        } else if (scale > 0) {
            total += part * scale;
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
#define START "(?<![a-z\\d_@#]|\\d[.,٫⹁/:']|[a-z][.-])"
#define END "(?!\\d|[.,٫⹁']\\d)"
#define AMOUNT "(\\d++(?:[.,]\\d++){0,4}+)"
/* After the sign of its currency. In 12€05 the sign is the decimal mark. */
#define PRICED "(?<=\\p{Sc})(?<!\\d.)"
/* In "1 200 €" and "10-20 €", the sign belongs to more than the last digits. */
#define UNPRICED START "(?<!\\p{Sc}|\\d[ -])"
/* In "5 € 50", a sign that moved would leave two numbers side by side. */
#define NO_NUMBER_NEXT "(?! ?\\d)"
/* "3 dollar stores" and "2 Euro-Münzen" may count things, and name no price. */
#define NO_COUNT "(?!(?<=dollar|euro)(?:-\\p{L}|" \
    " (?:bills|coins|notes|stores|shops|münzen|scheine|stücke)\\b))"
/* The digits before the first mark that parts thousands. */
#define LEAD "[1-9]\\d{0,2}"
/* 3.000 is three in London and three thousand in Berlin, and 1,759 is the other way round. */
#define TWO_READINGS "(?<!\\d|\\d[.,'])0*+[1-9]\\d*+[.,]\\d{3}" END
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
#define NUMBER_WORD "(?&word)"
#define NUMBER_WORDS "(?(DEFINE)" \
    "(?<word>(?:" SMALL "|" TENS "|hundred|" SCALES ")\\b)" \
    "(?<below100>(?:(?:" TENS ")(?:[ -](?:one|two|three|four|five|six|seven|eight|nine)\\b)?|" \
    SMALL ")\\b)" \
    "(?<below1000>(?:(?<!half )a|" BELOW_100 ") hundred\\b" \
    "(?: (?:and )?" BELOW_100 "(?! hundred))?|" BELOW_100 "))"
#define LARGE "(?:(?<!half )a|" BELOW_1000 ") " \
    "(?:million(?: " BELOW_1000 " thousand)?|" SCALES ")\\b" \
    "(?: (?:and )?(?>" BELOW_1000 ")(?! (?:" SCALES ")))?"

/* A quick look at the first letters of a word, before the costly part. */
#define MAY_START_A_NUMBER "(?<![a-z])(?=a [htmb]|ze|on|t[whe]|f[oi]|s[ie]|e[il]|ni)(?<![\\w@.'/-])"
/* "Two to three million" is passed over whole. */
#define SKIP_RANGE BELOW_100 " (?:to|or|and) " BELOW_100 " (?:hundred|" SCALES ")(*SKIP)(*F)"
/* "One point five" */
#define NOT_AFTER_A_NUMBER "(?<!\\d |point )"
/* "The cheap one" */
#define NO_PRONOUN "(?!one\\b(?! (?:hundred|" SCALES "|" MEASURES ")))"
/* In "twenty five-dollar bills", the last number word belongs to the word after it. */
#define NO_COMPOUND "(?!(?:(?:a|and|" NUMBER_WORD ") ){1,9}" NUMBER_WORD "-(?!" NUMBER_WORD "))"
/* "Two 500 mg tablets", "two $20 bills", "nineteen eighty" */
#define ANOTHER_NUMBER "[ -](?:\\p{Sc}?\\.?\\d|(?:point )?" NUMBER_WORD ")"
/* "Two-thirds", "twenty-first" */
#define ORDINAL "[ -](?:first|third|quarter|fourth|fifth|sixth|seventh|eighth|ninth)s?\\b"
#define NUMBER_ENDS "(?![@']|\\.\\w|-second\\b|" ANOTHER_NUMBER "|" ORDINAL ")"
/* Number words that were refused are passed over whole, or their tail would match by itself. */
#define SKIP_THE_REST \
    NUMBER_WORD "(?:(?:[ -]|(?<=hundred|thousand) and )" NUMBER_WORD ")*+(*SKIP)(*F)"

static const struct rule number_words[] = {
    NUMBER_BY(MAY_START_A_NUMBER
              "(?:" SKIP_RANGE "|"
              NOT_AFTER_A_NUMBER NO_PRONOUN NO_COMPOUND "(?>" LARGE "|" BELOW_1000 ")" NUMBER_ENDS "|"
              SKIP_THE_REST ")"
              NUMBER_WORDS,
              write_spelled),
};

/* Where a dollar or a mile shows that the comma parts thousands. */
static const struct rule english_groups[] = {
    IN_LINES_WITH("\\d,\\d"),
    NUMBER_BY("(?<=[$£¥₹])(?<![a-z].)(" LEAD ",\\d{3})" END, write_ungrouped),
    NUMBER_BY(START "(?<!\\d )(" LEAD ",\\d{3})"
              "(?= (?:miles(?! de)|feet|ft|square feet|sq ft|pounds|lbs?|gallons|acres|btu)\\b)",
              write_ungrouped),
};

/* 1.5 million  5 dollars */
static const struct rule english_scales[] = {
    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER_BY(START NO_RANGE "(?<!\\d )(\\d{1,6})(?:\\.(\\d{1,3}))? (" SCALES ")\\b" NO_NUMBER_NEXT,
              write_scaled),
    NUMBER(UNPRICED AMOUNT " dollars?\\b" NO_COUNT NO_NUMBER_NEXT, "$$1"),
};

static const struct rule english_units[] = {
    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER("\\d\\K ?per ?cent\\b", "%"),
    NUMBER("(?<=\\d) degrees? (?:(c)(?:elsius)?|(f)(?:ahrenheit)?)\\b", "°$1$2"),
};

/* These leave the digits and their marks alone. */
static const struct rule spacing[] = {
    /* The Arabic decimal mark stays where a point would have two readings. */
    NUMBER("٫(?!(?<=\\d.)(?<!'\\d{3}.)\\d{3}(?!\\d))", "."),

    /* 5μg  5lbs  5mg  20 °C (but the m of €2m is no unit) */
    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER("\\d\\K ?[uμ]g\\b(?<![a-z\\d] \\dug)", " mcg"),
    NUMBER("\\d\\K ?lbs\\b", " lb"),
    NUMBER(START "(?<!\\p{Sc})(?!" NO_AMOUNT ")" AMOUNT "(" UNITS ")(?![\\w@]|-\\d)", "$1 $2"),
    NUMBER("\\d\\K(?: ?° ?(?=[cf]\\b)| °)", "°"),

    /* 3 × 4  (503) 555 0142  503.555.0142 */
    IN_LINES_WITH("\\d[ .)x×]"),
    NUMBER("\\d\\K ?[x×] ?(?=\\d)(?<!\\b0x)", "x"),
    NUMBER(START "(?:\\((\\d{3})\\) ?(\\d{3})[ .-]|(\\d{3})\\.(\\d{3})\\.)(\\d{4})" END,
           "$1$3-$2$4-$5"),
};

static const struct rule amounts[] = {
    /* $ 5, and .5 */
    IN_LINES_WITH("(?<=\\p{Sc} |\\p{Sc} \\.)\\d"),
    NUMBER("(\\p{Sc}) (?=\\.?\\d)(?<!\\d.{2}|\\d .{2})", "$1"),
    IN_ALL_LINES,
    NUMBER("(?<![\\w\\p{M}.)\"'%])\\.(?=\\d)", "0."),

    /* Groups that can be read in only one way: 1,200,000  1,20,000  1'200  1,200.50 */
    IN_LINES_WITH("\\d[ ,.']\\d"),
    NUMBER_BY(START "(" LEAD "(?:(?:,\\d{3}){2,6}|(?:[,']\\d\\d){1,4}[,']\\d{3}|"
              "(?:'\\d{3}){1,6}|,\\d{3}(?=\\.\\d)))(?:\\.(\\d{1,9}))?" END, write_ungrouped),
    /* 1.200,50  1.200.000  €1.200.500  $1 200 (but not "$5 100 times") */
    NUMBER_BY(START "(" LEAD "(?:\\.\\d{3}){1,4}),(\\d\\d?)" END, write_ungrouped),
    NUMBER_BY(START "(" LEAD "\\.\\d{3}\\.000)" END, write_ungrouped),
    NUMBER_BY(PRICED "(" LEAD "(?:(?:\\.\\d{3}){2,4}|(?: \\d{3}){1,4}+(?:(?<=000)|(?! \\w))))" END,
              write_ungrouped),

    /* Money: $1.5k  US$5  5 €  EUR 5  5 euros  $05.0 */
    IN_LINES_WITH("\\d"),
    NUMBER_BY(PRICED NO_RANGE "(\\d{1,6})(?:\\.(\\d{1,3}))?(k|m|bn)\\b(?!\\^)", write_scaled),
    NUMBER("\\b(?<!\\d )(?:usd ?|us\\$)" AMOUNT END "(?![\\w'-]| \\d| (?:" SCALES "|mi[lo]))",
           "$1 USD"),
    NUMBER(UNPRICED AMOUNT " ?([$€£])(?!\\w| (?:us|ca|au|nz)\\b)" NO_NUMBER_NEXT, "$2$1"),
    NUMBER("\\b(?<!\\d )eur ?(?=\\d)", "€"),
    NUMBER("\\b(?<!\\d )gbp ?(?=\\d)", "£"),
    NUMBER(UNPRICED AMOUNT " ?eur(?:os?)?\\b" NO_COUNT NO_NUMBER_NEXT, "€$1"),
    NUMBER(UNPRICED AMOUNT " ?gbp\\b" NO_NUMBER_NEXT, "£$1"),
    NUMBER_BY(PRICED "0{0,20}(\\d{1,20}+)(?:[.,](\\d\\d?))?" END, write_money),
};

/* 2,5 mg. In English, "8,10 cm" is as likely to be two sizes. */
static const struct rule decimal_commas[] = {
    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER(START "(\\d++),(\\d\\d?)" MEASURED, "$1.$2"),
};

/* 05 mg  0.50 mg. But 0800 hours and 10.30 hours may be times of day, and 1.2340 mg without its
 * zero would have two readings. */
static const struct rule measures[] = {
    IN_LINES_WITH(BEFORE_A_UNIT),
    NUMBER(START "(?<!\\d[ -])0{1,20}(?=[1-9]\\d{0,20}+(?:\\.\\d{1,20}+)?(?! hours)" MEASURED ")", ""),
    NUMBER(START "(?!" LEAD "\\.\\d\\d[1-9]0|\\d\\d?\\.\\d\\d hours)"
           "(\\d{1,20}+)(?:(\\.\\d{0,20}[1-9])|\\.)0{1,99}+" MEASURED, "$1$2"),
};
// clang-format on

void respell_numbers(struct pass *pass)
{
    if (pass->surely_english)
        RULES_APPLY(pass, number_words);
    if (pass->english) {
        RULES_APPLY(pass, english_groups);
        RULES_APPLY(pass, english_units);
    }
    RULES_APPLY(pass, spacing);

    /* A reader tells what 3.000 means by the style of the amounts around it. So beside a number
     * with two readings, they all keep theirs. */
    if (pattern_found(TWO_READINGS, buf_slice(&pass->text)))
        return;
    if (pass->surely_english)
        RULES_APPLY(pass, english_scales);
    RULES_APPLY(pass, amounts);
    if (!pass->surely_english)
        RULES_APPLY(pass, decimal_commas);
    RULES_APPLY(pass, measures);
}
