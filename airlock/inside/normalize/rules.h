/* Tables of rewrites. */
#ifndef AIRLOCK_NORMALIZE_RULES_H
#define AIRLOCK_NORMALIZE_RULES_H

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/normalize/pass.h"

struct rule {
    Pb__Removal__Kind kind;
    const char *pattern;
    const char *replacement; /* with $1 for a group; or NULL, to call `write` */
    /* False leaves the match as it was. */
    bool (*write)(struct pass *pass, const struct match *match, struct buf *out);
};

/* A row that saves time: the rules after it, up to the next such row, search only the lines that
 * have a match of `sign`. So each of their matches lies within such a line. */
// clang-format off
#define IN_LINES_WITH(sign) { UNREPORTED, sign, NULL, NULL }
#define IN_ALL_LINES IN_LINES_WITH(NULL)
// clang-format on

#define RULES_APPLY(pass, rules) rules_apply(pass, rules, COUNT(rules))
void rules_apply(struct pass *pass, const struct rule *rules, size_t count);

/* The place of `word` among "a|b|c", in any ASCII case, or -1. */
int choice_index(const char *choices, struct slice word);
bool is_one_of(const char *choices, struct slice word);
/* The value of the digits in `text`, which are few. */
unsigned digits_value(struct slice text);

#endif
