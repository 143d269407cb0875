/* Which of the ranked passages go before the model. A small model reads one right passage well, and
 * is misled by twelve bills that look alike, or by an old version beside the new. */
#ifndef AGENTS_LOCAL_CHOICE_H
#define AGENTS_LOCAL_CHOICE_H

#include "agents/inside/index/ranking.h"

struct choice {
    const struct passage *passage;
    bool superseded;
};

struct choices {
    struct choice **items; /* best first */
    size_t count;
};

struct wishes {
    const char *question;
    size_t bytes;     /* that the passages may take, with their headings */
    bool asked_once;  /* it is given no doubtful passages, and no old versions unless asked */
    bool small_model; /* it is given only the very best */
};

struct choices choose_passages(const struct ranking *ranking, struct wishes wishes,
                               struct arena *arena);

#endif
