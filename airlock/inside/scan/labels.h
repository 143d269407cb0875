/* What a number is, by its shape and by the words before it. */
#ifndef AIRLOCK_LABELS_H
#define AIRLOCK_LABELS_H

#include "base/buf.h"

/* What may stand between a label and its value. */
#define NUMBERED "(?:number|num|no|nr|id|n[°º]|n[uú]m[eé]ro|nummer)\\b"
#define IS                                                                                         \
    "(?:[ \\t.:#=,\"'(-]{0,4}(?:" NUMBERED                                                         \
    "|(?:is|was|es|est|ist|lautet)\\b)){0,3}[ \\t.:#=\"'(-]{0,4}"
#define YEAR "(?:19|20)[0-9]{2}"

/* A few words' worth of `text` before `value`, which is a part of it. */
struct slice text_before(struct slice text, struct slice value);
/* What those words say that it is. */
enum label { LABEL_NONE, LABEL_PRODUCT, LABEL_PERSONAL, LABEL_SECRET };
enum label label_before(struct slice text, struct slice value);
/* A date, a time, a range, a round or decimal amount, or a size with its unit. */
bool is_ordinary_number(struct slice value);

#endif
