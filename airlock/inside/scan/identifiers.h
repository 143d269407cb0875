/* The words of a file that may identify something, such as a policy's number. */
#ifndef AIRLOCK_IDENTIFIERS_H
#define AIRLOCK_IDENTIFIERS_H

#include "base/buf.h"

/* One has at least IDENTIFIER_MIN letters and digits. Of a long one, IDENTIFIER_PART are enough. */
enum { IDENTIFIER_MIN = 4, IDENTIFIER_PART = 8, IDENTIFIER_MAX = 80 };

/* What makes a copy of one worth a flag. Short numbers recur by chance. */
enum {
    LABELLED_MIN = 5,        /* letters and digits, after a label such as "account" */
    LABELLED_DIGITS_MIN = 3, /* among those */
    MIXED_DIGITS_MIN = 4,    /* with no label, but with letters */
    BARE_DIGITS_MIN = 7,     /* with neither */
};

struct identifier {
    struct slice word;               /* as the text has it, in ASCII */
    int32_t letters[IDENTIFIER_MAX]; /* of the word, or of a long run of digits within it */
    size_t count;
    bool is_part; /* it is such a run */
};

/* The walk ends when `visit` gives false. */
void identifiers_each(struct slice text, bool (*visit)(void *context, const struct identifier *),
                      void *context);

#endif
