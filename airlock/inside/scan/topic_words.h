/* Words that say something about a person who looks them up. */
#ifndef AIRLOCK_TOPIC_WORDS_H
#define AIRLOCK_TOPIC_WORDS_H

#include "airlock/languages.h"

struct topic {
    const char *name;
    /* Patterns with commas between them. Each starts with a small letter. An accent may be missing
     * from the text, unless its letter stands alone in brackets, as in "d[é]pression". */
    const char *words[LANGUAGE_OTHER];
};

enum { TOPIC_COUNT = 10 };
extern const struct topic topics[TOPIC_COUNT];

#endif
