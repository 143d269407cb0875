/* One spelling for each sign, one way to space it, and no contractions. What is left means
 * nothing to Markdown, so that a second pass reads it as the first one wrote it. */
#include <string.h>

#include "airlock/inside/normalize/rules.h"

#define SIGN(pattern, replacement)                                                                 \
    {                                                                                              \
        REMOVED(PUNCTUATION), pattern, replacement, NULL                                           \
    }
#define SPACE(pattern, replacement)                                                                \
    {                                                                                              \
        REMOVED(SPACING), pattern, replacement, NULL                                               \
    }
#define WORDS(pattern, replacement)                                                                \
    {                                                                                              \
        REMOVED(SPELLING), pattern, replacement, NULL                                              \
    }

#define UNSPACED "[\\p{Han}\\p{Hiragana}\\p{Katakana}ー]"

static const struct rule signs[] = {
    SIGN("[\\[{]", "("),
    SIGN("[\\]}]", ")"),
    SIGN("(?<=\\w)`(?=\\w)", "'"),
    SIGN("(?<=[\\w:])\\\\(?=\\w)", "/"),
    /* Stays: A*, 5*, snake_case, ~5, C#, #5, 10^2. */
    SIGN("[`\\\\]++|\\*(?:(?<!\\d\\*|\\b[a-z]\\*)|(?=[\\w*]))\\**+|_(?:(?<![^\\W_]_)|(?![^\\W_]))_*"
         "+|"
         "~(?! ?-?[\\d\\p{Sc}])|#(?<!\\b[a-z]#)(?! ?\\d)|\\^(?![-+(\\w])",
         ""),
    SPACE("\\t[ \\t]*+| [ \\t]++", " "),
    SIGN("<=(?!>)", "≤"),
    SIGN(">=", "≥"),
    SIGN("(?<!!)!=", "≠"),
    SIGN("\\+/?-(?= ?\\d)", "±"),
    SIGN("(?:--?|=)>", "→"),
    SIGN("''", "\""),
    SIGN("(?<![\\w'])'(?!\\d\\ds\\b|n')((?:[^'\\n]++|(?<=\\w)'(?=\\w))++)'(?!\\w)", "\"$1\""),
    SPACE("(?<!\\w)\" ?+([^\"\\n]{1,300}?) ?([.,]?)\"", "\"$1\"$2"),
    SIGN("\\( ?\\)|\"\"", ""),
    SIGN("(?<=\\d) ?--? (?=\\p{Sc}?\\d)|(?<=\\d)--(?=\\p{Sc}?\\d)", "-"),
    SIGN("(?<!\\S)--(?=\\d)", "-"),
    SIGN(" ?--++ ?| · | -(?=\\p{L})|(?<=\\p{L}{3})- (?!and |or |und |oder |en |og |to )", " - "),
    SPACE(" ?([<>=≤≥≠≈→←↔|÷]) ?", " $1 "),
    SPACE("&(?=#?\\w{1,32};)", " & "),
    SPACE(" [ ]++", " "),
    SIGN("(?|([|,&])(?: ?\\1)++|( -)(?: -(?= ))++)", "$1"),
    /* Of a run of end marks, a question mark counts, or else the first. A Greek one looks like ;.
     */
    SPACE(" (?=[,;:!?)%]|\\.(?!\\w))|(?<=[(¿#~/]) |(?<=\\w) (?=/ ?\\w)", ""),
    SIGN("[.,;:!](?<![.,;:!?].)[.,;:!]*+\\?[.,;:!?]*+|\\?[.,;:!?]++", "?"),
    SIGN("\\.\\.++(?=\\w)|!++(?=\\p{L})|;(?=\\p{L})", ". "),
    SIGN("(?|(\\.[,:])(?<=\\.\\w\\..)|([.,;:!]))[.,;:!]*+", "$1"),
    SIGN("!|;(?<!\\p{Greek};)(?!\\d)", "."),
    SPACE("([,:?])(?=[\\p{L}\\p{Sc}(])|([,:?])(?<!\\d.)(?=\\d)|(\\))(?=\\w{3})", "$1$2$3 "),
    SPACE("(?<=\\w)\\((?=[^)\\n]{3})", " ("),
    SPACE(" (?:(?<=" UNSPACED " )(?=\\w)|(?<=\\w )(?=" UNSPACED "))", ""),
    SIGN("^(?:[ ,:;?|·]|[.+-](?![\\w\\p{Sc}.]))++", ""),
    SIGN("(?<![ .,:|])[ .,:|]++(?:-[ .,:|]*+)?$(?<![^ ]-)", ""),
};

#define PRONOUN "(i|you|he|she|it|we|they|there)\\b"
#define PARTICIPLE                                                                                 \
    "(?:\\w+[^e\\s]ed|been|got|had|gone|done|seen|taken|given|made|paid|left|lost|told|bought|"    \
    "written|eaten|fallen|broken|found|sent|said)\\b"
#define SUBJECT "\\b(it|that|there|here|what|who|he|she|where|how|when|why)"

static const struct rule contractions[] = {
    WORDS("\\bwon't\\b", "willn't"),
    WORDS("\\bshan't\\b", "shalln't"),
    WORDS("\\bcan't\\b", "cann't"),
    WORDS("\\b(?!ain)([a-z]{2,6})n't " PRONOUN "(?=[^.?\\n]{0,200}+\\?)", "$1 $2 not"),
    WORDS("n't(?<!\\bain't)(?<=\\wn't)\\b", " not"),
    WORDS("\\bcan not\\b(?! only)", "cannot"),
    WORDS("'re\\b(?<=\\w're)", " are"),
    WORDS("'ve\\b(?<=\\w've)", " have"),
    WORDS("'ll\\b(?<=\\w'll)", " will"),
    WORDS("'m\\b(?<=\\bi'm)", " am"),
    WORDS("\\blet's\\b", "let us"),
    WORDS("\\b" PRONOUN "'d(?= (?:better\\b|(?:not |never |already |just )?" PARTICIPLE "))",
          "$1 had"),
    WORDS("\\b" PRONOUN "'d\\b", "$1 would"),
    WORDS(SUBJECT "'s(?= (?:not |never |already |just )?(?:(?:been|got|had)\\b|" PARTICIPLE
                  " (?:\\d|(?:an?|the|my|our|his|her|\\w+ing)\\b)))",
          "$1 has"),
    WORDS(SUBJECT "'s\\b", "$1 is"),
};

static const struct rule english[] = {
    WORDS(" & ", " and "),
    SIGN("\\b(mrs?|dr|vs|approx)\\.(?= )", "$1"),
};

void respell_punctuation(struct pass *pass)
{
    RULES_APPLY(pass, signs);
    if (strchr(buf_text(&pass->text), '\'') != NULL || strcasestr(buf_text(&pass->text), "can not"))
        RULES_APPLY(pass, contractions);
    if (pass->english)
        RULES_APPLY(pass, english);
}
