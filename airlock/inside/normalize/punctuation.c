/* One spelling for each sign, one way to space it, and no contractions. What is left means
 * nothing to Markdown, so that a second pass reads it as the first one wrote it. */
#include "airlock/inside/normalize/rules.h"

// clang-format off
#define SIGN(pattern, replacement) { REMOVED(PUNCTUATION), pattern, replacement, NULL }
#define SPACE(pattern, replacement) { REMOVED(SPACING), pattern, replacement, NULL }
#define WORDS(pattern, replacement) { REMOVED(SPELLING), pattern, replacement, NULL }

#define UNSPACED "[\\p{Han}\\p{Hiragana}\\p{Katakana}ー]"
/* As in "-CHF 5" or "-R$ 5", where the dash is a minus. */
#define PRICE "[\\p{L}\\p{M}./]{1,5} ?\\p{Sc}? ?\\d"
#define NO_LABEL "(?<!step |day |week |month |option |plan |part |item )"

static const struct rule signs[] = {
    /* Markdown's signs go, but for those of A*, 5*, snake_case, ~5, C#, #5 and 10^2. */
    SIGN("[\\[{]", "("),
    SIGN("[\\]}]", ")"),
    SIGN("(?<=\\w)`(?=\\w)", "'"),
    SIGN("(?<=[\\w:])\\\\(?=\\w)", "/"),
    SIGN("[`\\\\]++|"
         "\\*(?:(?<!\\d\\*|\\b[a-z]\\*)|(?=[\\w*]))\\**+|"
         "_(?:(?<![^\\W_]_)|(?![^\\W_]))_*+|"
         "~(?! ?-?[\\d\\p{Sc}])|#(?<!\\b[a-z]#)(?! ?\\d)|\\^(?![-+(\\w])", ""),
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
    SIGN("(?<![\\w'])'(?!\\d\\ds\\b|n')((?:[^'\\n]++|(?<=\\w)'(?=\\w))++)'(?!\\w)", "\"$1\""),
    SPACE("(?<!\\w)\" ?+([^\"\\n]{1,300}?) ?([.,]?)\"", "\"$1\"$2"),
    SIGN("\\( ?\\)|\"\"", ""),

    /* The dashes of "950,-- €" stand for no cents. */
    SIGN("\\d[,.]\\K--(?= ?(?:\\p{Sc}|eur|chf|fr\\b))", "-"),

    /* A dash makes a range (but not in "day 1 - 5 mg"), a minus, or a pause. */
    SIGN("(?<![\\w.-])" NO_LABEL "(\\d++(?:\\.\\d++)?)(?: ?--? |--)(?=\\p{Sc}?\\d)", "$1-"),
    SIGN("(?<!\\S)--(?=\\d)", "-"),
    SIGN(" ?--++ ?| · | -(?=\\p{L})(?!" PRICE ")|"
         "- (?<=\\p{L}{3}..)(?!and |or |und |oder |en |og |to )", " - "),

    /* Spaces round operators also keep tags and entities from forming. */
    SPACE(" ?([<>=≤≥≠≈→←↔|÷]) ?", " $1 "),
    SPACE("&(?=#?\\w{1,32};)", " & "),
    SPACE("  ++", " "),
    SIGN("(?|([|,&])(?: ?\\1)++|( -)(?: -(?= ))++)", "$1"),
    SPACE("\\d\\K ,(?=\\d)", ", "),
    SPACE(" (?=[,;:!?)%]|\\.(?!\\w))| (?<=[(¿#~/] )| (?<=\\w )(?=/ ?\\w)", ""),

    /* Of a run of end marks, a question mark counts, or else the first. In Greek that is ";". */
    SIGN("[.,;:!](?<![.,;:!?].)[.,;:!]*+\\?[.,;:!?]*+|\\?[.,;:!?]++", "?"),
    SIGN("\\.\\.++(?=\\w)|!++(?=[\\p{L}\\d])|;(?=\\p{L})", ". "),
    SIGN("(?|(\\.[,:])(?<=\\.\\w\\..)|([.,;:!]))[.,;:!]*+", "$1"),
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

#define PRONOUN "(i|you|he|she|it|we|they|there)\\b"
#define PARTICIPLE                                                                                 \
    "(?:\\w+[^e\\s]ed|been|got|had|gone|done|seen|taken|given|made|paid|left|lost|told|bought|"    \
    "written|eaten|fallen|broken|found|sent|said)\\b"
#define SUBJECTS "it|that|there|here|what|who|he|she|where|how|when|why"
#define SUBJECT "\\b(" SUBJECTS ")"

static const struct rule contractions[] = {
    /* Irregular ones first. "Isn't it due?" becomes "Is it not due?". */
    IN_LINES_WITH("n't"),
    WORDS("\\bwon't\\b", "willn't"),
    WORDS("\\bshan't\\b", "shalln't"),
    WORDS("\\bcan't\\b", "cann't"),
    WORDS("\\b([cdhimnsw][a-z]{1,5}|are)n't " PRONOUN "(?=[^.?\\n]{0,200}+\\?)", "$1 $2 not"),
    WORDS("n't(?<!\\bain't)(?<=\\wn't)\\b", " not"),

    IN_LINES_WITH("'[rvlm]|t's"),
    WORDS("'re\\b(?<=\\w're)", " are"),
    WORDS("'ve\\b(?<=\\w've)", " have"),
    WORDS("'ll\\b(?<=\\w'll)", " will"),
    WORDS("'m\\b(?<=\\bi'm)", " am"),
    WORDS("\\blet's\\b", "let us"),

    IN_LINES_WITH("'d"),
    WORDS("\\b" PRONOUN "'d(?= (?:better\\b|(?:not |never |already |just )?" PARTICIPLE "))",
          "$1 had"),
    /* "She'd quit" can be either. */
    WORDS("\\b" PRONOUN "'d\\b(?! (?:put|cut|hit|quit|read|set|let|hurt|shut|run|come|become)\\b)",
          "$1 would"),

    IN_LINES_WITH("(?<=" SUBJECTS ")'s"),
    WORDS(SUBJECT "'s(?= (?:not |never |already |just )?(?:(?:been|got|had)\\b|" PARTICIPLE
                  " (?:\\d|(?:an?|the|my|our|his|her|\\w+ing)\\b)))",
          "$1 has"),
    /* So can "she's paid". */
    WORDS("\\b(?!(?:s?he|who)'s (?:not |never |already |just )?" PARTICIPLE ")" SUBJECT "'s\\b",
          "$1 is"),
};

static const struct rule english[] = {
    WORDS("\\bcan not\\b(?! only)", "cannot"),
    WORDS(" & ", " and "),
    SIGN("\\b(mrs?|dr|vs|approx)\\.(?= )", "$1"),
};

void respell_punctuation(struct pass *pass)
{
    RULES_APPLY(pass, signs);
    RULES_APPLY(pass, contractions);
    if (pass->surely_english)
        RULES_APPLY(pass, english);
}
