/* Tables of rewrites. Patterns are PCRE2, ignore case, and take ^ and $ by the line. To keep time
 * linear, a repeat is bounded, or is possessive and cannot start again inside its own match. */
#ifndef AIRLOCK_NORMALIZE_RULES_H
#define AIRLOCK_NORMALIZE_RULES_H

#include "airlock/inside/normalize/pass.h"

enum { GROUPS_MAX = 8 };

/* Group 0 is all of it. A group that took no part is empty. */
struct match {
    struct slice group[GROUPS_MAX];
};

struct rule {
    Pb__Removal__Kind kind;
    const char *pattern;
    const char *replacement; /* with $1 for a group; or NULL, to call `write` */
    /* False leaves the match as it was. */
    bool (*write)(struct pass *pass, const struct match *match, struct buf *out);
};

#define RULES_APPLY(pass, rules) rules_apply(pass, rules, COUNT(rules))
void rules_apply(struct pass *pass, const struct rule *rules, size_t count);

/* Whether `pattern`, a literal, matches at the start of `text`, which is valid UTF-8. */
bool pattern_starts(const char *pattern, struct slice text, struct match *match);

/* The place of `word` among "a|b|c", in any ASCII case, or -1. */
int choice_index(const char *choices, struct slice word);
/* The value of the digits in `text`, which are few. */
unsigned digits_value(struct slice text);

#endif
