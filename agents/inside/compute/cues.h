/* The words by which a question is known, in English, German, French and Spanish. Each is a list of
 * phrases, as in wording.h. Words of time are in periods.c. */
#ifndef AGENTS_COMPUTE_CUES_H
#define AGENTS_COMPUTE_CUES_H

enum cue {
    CUE_POLITE,
    CUE_FOLLOW_UP, /* at the start */
    CUE_OTHER_QUESTION,
    CUE_SUPPOSING, /* asks what the rules are, and not what happened */
    CUE_ONE_DOCUMENT,
    CUE_WAS, /* "How much was the gas in March?" asks for one figure */

    CUE_AT_LEAST, /* before an amount */
    CUE_ABOVE,
    CUE_AT_MOST,
    CUE_BELOW,
    CUE_BETWEEN,

    CUE_BY_WEEK,
    CUE_BY_MONTH,
    CUE_BY_YEAR,
    CUE_BY_PAYEE,
    CUE_EACH_MONTH,
    CUE_TIMES,
    CUE_HOW_MANY,
    CUE_HOW_MUCH,
    CUE_SPEND,
    CUE_EARN,
    CUE_PAID,
    CUE_PAY,
    CUE_HANDED, /* verbs that may be about money, or about anything else */
    CUE_TOTAL,
    CUE_AVERAGE,
    CUE_LARGEST,
    CUE_SMALLEST,
    CUE_PAYMENTS,
    CUE_LIST,
    CUE_COMPARE,
    CUE_PAST,

    CUE_MESSAGES,
    CUE_MESSAGE,
    CUE_ARRIVED,
    CUE_FROM,
    CUE_ABOUT,
    CUE_EVENTS,
    CUE_WHEN,
    CUE_NEXT,
    CUE_LAST,
    CUE_WHAT,

    CUE_ACCOUNT,
    CUE_ANY_PLACE, /* as in "the pizza place" */
    CUE_EXCEPT,
    CUE_AND,
    CUE_BEFORE_NAME,
    CUE_ARTICLE,
    CUE_FILLER,
    CUES,
};

extern const char *const cues[CUES];

#endif
