/* One spelling for each sign, and one way to space it. What is left means nothing to Markdown, so
 * that a second pass reads it as the first one wrote it. */
#include "airlock/inside/normalize/rules.h"

// clang-format off
#define SIGN(pattern, replacement) { REMOVED(PUNCTUATION), pattern, replacement, NULL }
#define SPACE(pattern, replacement) { REMOVED(SPACING), pattern, replacement, NULL }

#define UNSPACED "[\\p{Han}\\p{Hiragana}\\p{Katakana}ー]"
/* As in "-CHF 5" or "-R$ 5", where the dash is a minus. */
#define PRICE "[\\p{L}\\p{M}./]{1,5} ?\\p{Sc}? ?\\d"
#define NO_LABEL "(?<!step |day |week |month |option |plan |part |item )"

/* Each is one of Markdown's signs, where it has no other meaning. */
#define LOOSE_STARS "\\*(?:(?<!\\d\\*|\\b[a-z]\\*)|(?=[\\w*]))\\**+" /* not A* or 5* */
#define LOOSE_UNDERSCORES "_(?:(?<![^\\W_]_)|(?![^\\W_]))_*+"        /* not snake_case */
#define LOOSE_TILDE "~(?! ?-?[\\d\\p{Sc}])"                          /* not ~5 */
#define LOOSE_HASH "#(?<!\\b[a-z]#)(?! ?\\d)"                        /* not C# or #5 */
#define LOOSE_CARET "\\^(?![-+(\\w])"                                /* not 10^2 */

/* What single quotes hold. An apostrophe within a word does not close them. */
#define QUOTED "((?:[^'\\n]++|(?<=\\w)'(?=\\w))++)"
/* The apostrophes of "the '80s" and "rock 'n' roll" open no quote. */
#define NO_ELISION "(?!\\d\\ds\\b|n')"
/* In "short- and long-term", the dash waits for the second word. */
#define NO_CONJUNCTION "(?!and |or |und |oder |en |og |to )"

static const struct rule signs[] = {
    /* Brackets are round. In don`t and C:\Users, the signs stand for others. */
    SIGN("[\\[{]", "("),
    SIGN("[\\]}]", ")"),
    SIGN("(?<=\\w)`(?=\\w)", "'"),
    SIGN("(?<=[\\w:])\\\\(?=\\w)", "/"),

    /* The rest of Markdown's signs go. */
    SIGN("[`\\\\]++|" LOOSE_STARS "|" LOOSE_UNDERSCORES "|" LOOSE_TILDE "|" LOOSE_HASH "|"
         LOOSE_CARET, ""),
    SPACE("  ++", " "),

    /* Without its empty cells, a row would put its figures under other headings. */
    SIGN("(?m)\\|(?= \\|)|^\\| ?[-?](?= ?\\|)", "| empty"),

    SIGN("<=(?!>)", "≤"),
    SIGN(">=", "≥"),
    SIGN("(?<!!)!=", "≠"),
    SIGN("\\+/?-(?= ?\\d)", "±"),
    SIGN("(?:--?|=)>", "→"),

    /* Quotes are double, with no space inside and the end mark outside. */
    SIGN("''", "\""),
    SIGN("(?<![\\w'])'" NO_ELISION QUOTED "'(?!\\w)", "\"$1\""),
    SPACE("(?<!\\w)\" ?+([^\"\\n]{1,300}?) ?([.,]?)\"", "\"$1\"$2"),
    SIGN("\\( ?\\)|\"\"", ""),

    /* The dashes of "950,-- €" stand for no cents. */
    SIGN("\\d[,.]\\K--(?= ?(?:\\p{Sc}|eur|chf|fr\\b))", "-"),

    /* A dash makes a range (but not in "day 1 - 5 mg"), a minus, or a pause. */
    SIGN("(?<![\\w.-])" NO_LABEL "(\\d++(?:\\.\\d++)?)(?: ?--? |--)(?=\\p{Sc}?\\d)", "$1-"),
    SIGN("(?<!\\S)--(?=\\d)", "-"),
    SIGN(" ?--++ ?| · | -(?=\\p{L})(?!" PRICE ")|"
         "- (?<=\\p{L}{3}..)" NO_CONJUNCTION, " - "),

    /* Spaces round operators also keep tags and entities from forming. */
    SPACE(" ?([<>=≤≥≠≈→←↔|÷]) ?", " $1 "),
    SPACE("&(?=#?\\w{1,32};)", " & "),
    SPACE("  ++", " "),

    /* A separator is said once: ", ," and "a - - b". */
    SIGN("(?|([|,&])(?: ?\\1)++|( -)(?: -(?= ))++)", "$1"),

    /* "1 ,5" is two numbers, and must not become 1,5 in the next rule. */
    SPACE("\\d\\K ,(?=\\d)", ", "),
    SPACE(" (?=[,;:!?)%]|\\.(?!\\w))|" /* no space before a closing mark, */
          " (?<=[(¿#~/] )|"            /* after an opening one, */
          " (?<=\\w )(?=/ ?\\w)", ""), /* or in "and /or" */

    /* Of a run of end marks, a question mark counts, or else the first. In Greek that is ";". */
    SIGN("[.,;:!](?<![.,;:!?].)[.,;:!]*+\\?[.,;:!?]*+|\\?[.,;:!?]++", "?"),
    /* "well...then" and "stop!now" are two sentences each. */
    SIGN("\\.\\.++(?=\\w)|!++(?=[\\p{L}\\d])|;(?=\\p{L})", ". "),
    /* The first mark of a run stays, or the first two in "e.g.,". */
    SIGN("(?|(\\.[,:])(?<=\\.\\w\\..)|([.,;:!]))[.,;:!]*+", "$1"),
    /* Between these and a full stop, the choice is one of tone. */
    SIGN("!|;(?<!\\p{Greek};)(?!\\d)", "."),

    /* A space follows a mark, but not in 1,5 or 9:30. Chinese and Japanese have none. */
    SPACE("([,:?])(?=[\\p{L}\\p{Sc}(])|([,:?])(?<!\\d.)(?=\\d)|(\\))(?=\\w{3})", "$1$2$3 "),
    SPACE("\\((?<=\\w.)(?=[^)\\n]{3})", " ("),
    SPACE(" (?:(?<=" UNSPACED " )(?=\\w)|(?<=\\w )(?=" UNSPACED "))", ""),

    /* A block neither starts nor ends with a mark, but for a sign or a question mark. */
    SIGN("(?m)^(?:[ ,:;?|·]|[.+-](?![\\w\\p{Sc}.]))++", ""),
    SIGN("(?m)(?<![ .,:|])[ .,:|]++(?:-[ .,:|]*+)?$(?<![^ ]-)", ""),
};
// clang-format on

void respell_punctuation(struct pass *pass)
{
    RULES_APPLY(pass, signs);
}
