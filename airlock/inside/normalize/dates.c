/* A whole date becomes 2027-06-02, and an English one with no year becomes June 2. */
#include "airlock/inside/normalize/rules.h"
#include "airlock/inside/normalize/units.h"

#define ORDINALS                                                                                   \
    "first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth|"           \
    "thirteenth|fourteenth|fifteenth|sixteenth|seventeenth|eighteenth|nineteenth|twentieth"

enum { MONTHS = 12, DAYS_MAX = 31 };

static const char *const months[] = { "January",   "February", "March",    "April",
                                      "May",       "June",     "July",     "August",
                                      "September", "October",  "November", "December" };

static unsigned month_of(const struct pass *pass, struct slice text)
{
    unsigned named = lexicon_find(&pass->lexicon, text).flags >> WORD_MONTH_SHIFT;
    if (named != 0)
        return named;
    return digits_value(text);
}

static unsigned day_of(struct slice text)
{
    struct match match;
    if (!pattern_starts("(?:(twenty)[ -]|(thirty)[ -])?([a-z]++)$", text, &match))
        return digits_value(text);
    int ordinal = choice_index(ORDINALS, match.group[3]);
    if (ordinal < 0)
        return 30; /* "thirtieth" */
    unsigned day = (unsigned)ordinal + 1;
    if (match.group[1].len > 0)
        return day + 20;
    if (match.group[2].len > 0)
        return day + 30;
    return day;
}

/* With no year, it is written in words. */
static bool put_date(struct slice year, unsigned month, unsigned day, struct buf *out)
{
    if (month < 1 || month > MONTHS)
        return false;
    if (day < 1 || day > DAYS_MAX)
        return false;
    if (year.len > 0)
        buf_printf(out, "%u-%02u-%02u", digits_value(year), month, day);
    else
        buf_printf(out, "%s %u", months[month - 1], day);
    return true;
}

/* The second group is the separator. */
static bool write_ymd(struct pass *pass, const struct match *match, struct buf *out)
{
    struct slice year = match->group[1];
    unsigned month = month_of(pass, match->group[3]);
    unsigned day = day_of(match->group[4]);
    return put_date(year, month, day, out);
}

static bool write_mdy(struct pass *pass, const struct match *match, struct buf *out)
{
    unsigned month = month_of(pass, match->group[1]);
    unsigned day = day_of(match->group[2]);
    struct slice year = match->group[3];
    return put_date(year, month, day, out);
}

static bool write_dmy(struct pass *pass, const struct match *match, struct buf *out)
{
    unsigned day = day_of(match->group[1]);
    unsigned month = month_of(pass, match->group[2]);
    struct slice year = match->group[3];
    return put_date(year, month, day, out);
}

/* Both days get the month and the year. In "28 to 3 July" the first has another month. */
static bool write_range(struct pass *pass, const struct match *match, struct buf *out)
{
    unsigned first = day_of(match->group[1]);
    struct slice joining_word = match->group[2];
    unsigned last = day_of(match->group[3]);
    unsigned month = month_of(pass, match->group[4]);
    struct slice year = match->group[5];
    if (first >= last || last > DAYS_MAX)
        return false;
    if (!put_date(year, month, first, out))
        return false;
    buf_append(out, joining_word);
    return put_date(year, month, last, out);
}

/* 14/3/2027 can be read in only one way. 3/4/2027 is left. */
static bool write_either(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    unsigned first = digits_value(match->group[1]);
    unsigned second = digits_value(match->group[3]);
    struct slice year = match->group[4];
    if (first > MONTHS || first == second)
        return put_date(year, second, first, out);
    if (second > MONTHS)
        return put_date(year, first, second, out);
    return false;
}

static bool write_month(struct pass *pass, const struct match *match, struct buf *out)
{
    unsigned month = month_of(pass, match->group[1]);
    if (month == 0)
        return false;
    buf_printf(out, "%s ", months[month - 1]);
    return true;
}

static bool write_time(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    unsigned hour = digits_value(match->group[1]);
    unsigned minute = digits_value(match->group[2]);
    bool before_noon = is_one_of("a", match->group[3]);
    buf_printf(out, "%u", hour);
    if (minute > 0)
        buf_printf(out, ":%02u", minute);
    buf_puts(out, before_noon ? " am" : " pm");
    return true;
}

/* Towards words, since "second" and "third" are not always numbers. */
static bool write_ordinal(struct pass *pass, const struct match *match, struct buf *out)
{
    (void)pass;
    struct slice rest = slice_of(ORDINALS), word = { 0 };
    for (unsigned left = digits_value(match->group[0]); left > 0; left--)
        slice_split(&rest, '|', &word);
    buf_append(out, word);
    return true;
}

// clang-format off
#define DATE(pattern, write) { REMOVED(NUMBER_OR_DATE_STYLE), pattern, NULL, write }
/* A date is no part of a code, a price or a longer number. */
#define START "(?<![a-z\\d\\p{Sc}.,/:@#-])"
#define END "(?![a-z\\d%@]|[-.,/:]\\d)"
#define YEAR "((?:19|20)\\d\\d)"
/* In "3 May 2000 €", the last number is no year. */
#define LAST_YEAR YEAR END "(?! ?\\p{Sc}(?!\\d)| (?:eur|gbp|chf)\\b| " MEASURES ")"
#define DAY "(\\d\\d?(?:st|nd|rd|th|er|°)?)"
#define SPELLED_DAY "((?:twenty[ -]|thirty[ -])?(?:" ORDINALS ")|thirtieth)"
/* "March" and "may" are verbs too. */
#define SURE_MONTH "jan(?:uary)?|feb(?:ruary)?|apr(?:il)?|june?|july?|aug(?:ust)?|" \
    "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
#define MONTH "(" SURE_MONTH "|mar(?:ch)?|may)"
#define BEFORE_MONTH "(?<![a-z])\\b" /* the first test is the quick one */
/* After a whole name, a dot ends the sentence. */
#define SHORTENED "(?<!may|june|july|march|april|august|ary|ber)\\."
/* After a day, these are months only if no other word goes on from them: not in "2 may help". */
#define UNSURE_MONTH "(?>march|mar|may)(?! (?!to |and |at |until |\\d{4}))"
#define ANY_DAY "(?:\\d\\d?(?:st|nd|rd|th|er|°|\\.)?|(?:twenty-|thirty-)?(?:" ORDINALS "))"
#define ANY_MONTH BEFORE_MONTH "(?:" SURE_MONTH "|march|may)"
/* What came before is no match, and nothing within it is. */
#define PASS_OVER "(*SKIP)(*F)"
/* A comma, a dash, or one or two short words of any language: "to", "bis zum". */
#define BETWEEN_DAYS "(?:,| ?[-&]|,? [\\p{L}'/]{1,8}(?: \\p{L}{2,3})?) ?"
/* Ends a pattern for a date that starts with its day. In "16 to 23 May" or "16., 17. und 18. Mai"
 * the month serves every day, so the search passes over them all. The 3 of "May 3" has a month. */
#define UNLESS_DAYS_SHARE_IT \
    "|" ANY_MONTH " " ANY_DAY "\\b" PASS_OVER \
    "|" START ANY_DAY "(?:" BETWEEN_DAYS ANY_DAY "(?!\\w))++" PASS_OVER
/* What shows a range's first number to be a day: a word before it, its place at the start of a
 * clause, or an ending such as "rd". */
#define RANGE_START \
    "(?:(?<=\\bfrom |\\bbetween |\\bon )|(?<=^|[,:] |\\n)(?=\\w+ to )|" \
    START "(?=(?:the )?\\d\\d?(?:st|nd|rd|th) ))"

static const struct rule english_ranges[] = {
    /* from 10 to 17 July (but not "for 2 until 17 July", or "May 3rd to 10th June") */
    IN_LINES_WITH("\\d ?[a-z]"),
    DATE(ANY_MONTH "\\.? (?:the )?" ANY_DAY "\\b" PASS_OVER "|"
         RANGE_START "(?:the )?" DAY "( (?:to|and|or|until|till|through) )(?:the )?" DAY " (?:of )?"
         "(" SURE_MONTH "|" UNSURE_MONTH ")\\b(?:,? " LAST_YEAR "|(?! \\d))", write_range),
};

static const struct rule any_language[] = {
    /* 2027/6/2  2027年6月2日  14.3.2027  2 de junio de 2027  June 2nd, 2027 */
    IN_LINES_WITH(YEAR),
    DATE(START YEAR "([-/.])(\\d\\d?|[a-z]{3})\\2(\\d\\d?)" END, write_ymd),
    DATE("(?<!\\d)" YEAR "([年년]) ?(\\d\\d?)[月월] ?(\\d\\d?)[日일]", write_ymd),
    DATE(START "(\\d\\d?)([-/.])(\\d\\d?)\\2" YEAR END, write_either),
    DATE(START "(?:the )?" DAY "\\.?(?:[ /-]| of | de )?(\\p{L}{3,12})\\.?,?(?:[ /-]| de )?"
         LAST_YEAR UNLESS_DAYS_SHARE_IT, write_dmy),
    DATE(BEFORE_MONTH MONTH "(?:" SHORTENED ")?[ -](?:the )?(?|" DAY "|" SPELLED_DAY ")(?:, ?|[ -])"
         LAST_YEAR, write_mdy),
};

static const struct rule english[] = {
    /* the second of June (but not "a third of May") */
    IN_LINES_WITH("[tdh] of "),
    DATE("\\b(?<!\\ba |\\bone[ -])(?:the )?" SPELLED_DAY " of " MONTH "\\b(?!')(?:,? " LAST_YEAR ")?"
         UNLESS_DAYS_SHARE_IT, write_dmy),

    /* 2nd June  2 Jun (but not "2 may help") */
    IN_LINES_WITH("\\d ?[a-z]"),
    DATE(START "(?:the )?(?|(\\d\\d?(?:st|nd|rd|th))(?: of)? " MONTH "|"
         "(\\d\\d?) (" SURE_MONTH "|" UNSURE_MONTH "))\\b(?! \\d)" UNLESS_DAYS_SHARE_IT, write_dmy),

    /* Jun. 2nd  Jun 2027 */
    IN_LINES_WITH(" \\d"),
    DATE(BEFORE_MONTH MONTH "(?:" SHORTENED ")? (?:the (?=\\d\\d?[snrt]))?" DAY END
         "(?! per ?cent)", write_mdy),
    DATE(BEFORE_MONTH MONTH "(?:" SHORTENED "|,| of)? (?=" YEAR END ")", write_month),

    /* 3rd (but not in a postcode, or after a number)  03:00 P.M. */
    IN_LINES_WITH("\\d ?[a-z]"),
    DATE(START "(?<!\\d )(?:[1-9]|1\\d|20)(?:st|nd|rd|th)\\b(?<![a-z]\\d \\d..|\\d[a-z] \\d..)",
         write_ordinal),
    DATE("(?<![\\w.:])(0?\\d|1[0-2])(?:[:.]([0-5]\\d))? ?([ap])(?:m\\b|\\.m\\b(?:\\.(?=[ ,]))?)",
         write_time),
};
// clang-format on

void respell_dates(struct pass *pass)
{
    if (pass->english)
        RULES_APPLY(pass, english_ranges);
    RULES_APPLY(pass, any_language);
    if (pass->english)
        RULES_APPLY(pass, english);
}
