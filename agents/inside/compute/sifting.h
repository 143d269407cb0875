/* Which of the chosen rows count, and in which direction. */
#ifndef AGENTS_COMPUTE_SIFTING_H
#define AGENTS_COMPUTE_SIFTING_H

#include "agents/inside/compute/ledger.h"
#include "agents/inside/compute/names.h"
#include "agents/inside/compute/result.h"

/* One result, while it is being worked out. */
struct tallying {
    struct ledger *ledger;
    const struct query *query;
    struct arena *arena;
    struct report report;
    struct entries counted;
    struct entries unread;
    struct entries unsure; /* it is not known whether they came in or went out */
    struct entry *latest;
    struct names paid; /* the chosen payees that money went to; found when it is first needed */
    bool has_subject;
    bool directed; /* some rows tell money out from money in */
    bool nets;     /* refunds are taken off */
    int sign;      /* -1 if money coming in is being added up */
    int decimals;
};

/* Settles the direction, fills `counted` and `unread`, and says what else was left out. */
void sift_entries(struct tallying *tallying, struct entries chosen);
/* Above zero in the direction that is being added up. */
int64_t entry_size(const struct tallying *tallying, const struct entry *entry);
struct items entry_items(struct entries entries, struct arena *arena);

#endif
