/* What a person's own words need, after clean_characters(), to be laid out as a draft is. */
#include "airlock/inside/normalize/rules.h"

static const struct rule rules[] = {
    /* One space between words, none at the ends of a line, and one blank line at most. */
    { UNREPORTED, "[ \\t]++", " ", NULL },
    { UNREPORTED, "(?m)^ | $", "", NULL },
    { UNREPORTED, "\\n{3,}+", "\n\n", NULL },
    { UNREPORTED, "\\A\\n++|\\n++\\z", "", NULL },
};

void tidy_typed(struct pass *pass)
{
    RULES_APPLY(pass, rules);
}
