/* The words of a file that may identify something, such as a policy's number. */
#ifndef AIRLOCK_IDENTIFIERS_H
#define AIRLOCK_IDENTIFIERS_H

#include "base/buf.h"

/* One has at least IDENTIFIER_MIN letters and digits. Of a long one, IDENTIFIER_PART are enough. */
enum { IDENTIFIER_MIN = 4, IDENTIFIER_PART = 8, IDENTIFIER_MAX = 80 };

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
