/* English has two ways to write "do not", "and" and "Mr". Each choice could carry a bit, so only
 * one way is kept. */
#include "airlock/inside/normalize/rules.h"

// clang-format off
#define SIGN(pattern, replacement) { REMOVED(PUNCTUATION), pattern, replacement, NULL }
#define WORDS(pattern, replacement) { REMOVED(SPELLING), pattern, replacement, NULL }
// clang-format on

#define PRONOUN "(i|you|he|she|it|we|they|there)\\b"
#define PARTICIPLE                                                                                 \
    "(?:\\w+[^e\\s]ed|been|got|had|gone|done|seen|taken|given|made|paid|left|lost|told|bought|"    \
    "written|eaten|fallen|broken|found|sent|said)\\b"
#define ADVERB "(?:not |never |already |just )?"
/* With one of these after it, a participle is active: "she's paid the bill". */
#define OBJECT " (?:\\d|(?:an?|the|my|our|his|her|\\w+ing)\\b)"
#define IN_A_QUESTION "(?=[^.?\\n]{0,200}+\\?)"
#define SUBJECTS "it|that|there|here|what|who|he|she|where|how|when|why"
#define SUBJECT "\\b(" SUBJECTS ")"

static const struct rule contractions[] = {
    /* Irregular ones first. "Isn't it due?" becomes "Is it not due?". */
    IN_LINES_WITH("n't"),
    WORDS("\\bwon't\\b", "willn't"),
    WORDS("\\bshan't\\b", "shalln't"),
    WORDS("\\bcan't\\b", "cann't"),
    WORDS("\\b([cdhimnsw][a-z]{1,5}|are)n't " PRONOUN IN_A_QUESTION, "$1 $2 not"),
    WORDS("n't(?<!\\bain't)(?<=\\wn't)\\b", " not"),

    IN_LINES_WITH("'[rvlm]|t's"),
    WORDS("'re\\b(?<=\\w're)", " are"),
    WORDS("'ve\\b(?<=\\w've)", " have"),
    WORDS("'ll\\b(?<=\\w'll)", " will"),
    WORDS("'m\\b(?<=\\bi'm)", " am"),
    WORDS("\\blet's\\b", "let us"),

    IN_LINES_WITH("'d"),
    /* "She'd better go", "she'd never paid" */
    WORDS("\\b" PRONOUN "'d(?= (?:better\\b|" ADVERB PARTICIPLE "))", "$1 had"),
    /* "She'd quit" can be either. */
    WORDS("\\b" PRONOUN "'d\\b(?! (?:put|cut|hit|quit|read|set|let|hurt|shut|run|come|become)\\b)",
          "$1 would"),

    IN_LINES_WITH("(?<=" SUBJECTS ")'s"),
    /* "It's been", "she's paid the bill" */
    WORDS(SUBJECT "'s(?= " ADVERB "(?:(?:been|got|had)\\b|" PARTICIPLE OBJECT "))", "$1 has"),
    /* "She's paid" can be either. */
    WORDS("\\b(?!(?:s?he|who)'s " ADVERB PARTICIPLE ")" SUBJECT "'s\\b", "$1 is"),
};

static const struct rule english[] = {
    WORDS("\\bcan not\\b(?! only)", "cannot"),
    WORDS(" & ", " and "),
    SIGN("\\b(mrs?|dr|vs|approx)\\.(?= )", "$1"),
};

void expand_contractions(struct pass *pass)
{
    RULES_APPLY(pass, contractions);
    if (pass->surely_english)
        RULES_APPLY(pass, english);
}
