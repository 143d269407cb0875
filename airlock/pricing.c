/* One author's details are read as these choices, in this order:
 *
 *   1. the set of details that are picked from the known words;
 *   2. the set of tasks;
 *   3. whether any other detail is spelled out, and if so a set for each other kind. */
#include "airlock/pricing.h"

#include <math.h>

#include "airlock/brief.h"

/* We expect a set to end, and not to go on, one time in so many. */
enum { KNOWN_END_ODDS = 4, SPELLED_END_ODDS = 2 };

struct set {
    uint64_t cost; /* of its members */
    size_t count;
};

/* Before each member comes a choice that there is another, and at last one that there is none. The
 * members are distinct and are shown sorted, so one set stands for all the n! orders that could
 * have been paid for, and log2(n!) is given back, rounded down. */
static uint64_t set_cost(struct set set, uint64_t end_odds)
{
    double orders = 1;
    for (size_t n = 2; n <= set.count; n++)
        orders *= (double)n;
    uint64_t given_back = (uint64_t)fmax(0, METER_BIT * log2(orders) - 1e-6);
    uint64_t another = meter_choice(end_odds - 1, end_odds);
    uint64_t end = meter_choice(1, end_odds);
    return set.cost + set.count * another + end - given_back;
}

static void set_add(struct set *set, uint64_t cost)
{
    set->cost += cost;
    set->count++;
}

/* A detail goes into the set in which it is cheaper. */
static bool sort_into_sets(const struct meter *meter, const struct known *known,
                           const Pb__Detail *untrusted_detail, struct set *picked,
                           struct set spelled[static BRIEF_KINDS])
{
    uint64_t if_spelled = 0;
    struct buf line = { 0 };
    bool is_valid = brief_read(meter, untrusted_detail, &if_spelled, &line);
    buf_free(&line);
    if (!is_valid)
        return false;
    uint64_t if_picked;
    if (known_cost(known, untrusted_detail, &if_picked) && if_picked < if_spelled)
        set_add(picked, if_picked);
    else
        set_add(&spelled[untrusted_detail->kind], if_spelled);
    return true;
}

bool pricing_add(const struct meter *meter, const struct known *known,
                 const Pb__Draft *untrusted_draft, bool by_person, uint64_t *cost)
{
    struct set picked = { 0 };
    struct set spelled[BRIEF_KINDS] = { 0 };
    for (size_t i = 0; i < untrusted_draft->n_details; i++) {
        const Pb__Detail *detail = untrusted_draft->details[i];
        if ((bool)detail->by_person != by_person)
            continue;
        if (!sort_into_sets(meter, known, detail, &picked, spelled))
            return false;
    }

    struct set others = { 0 };
    for (size_t kind = 0; kind < BRIEF_KINDS; kind++) {
        if (kind == PB__DETAIL__KIND__TASK)
            continue;
        others.cost += set_cost(spelled[kind], SPELLED_END_ODDS);
        others.count += spelled[kind].count;
    }
    *cost += set_cost(picked, KNOWN_END_ODDS);
    *cost += set_cost(spelled[PB__DETAIL__KIND__TASK], SPELLED_END_ODDS);
    *cost += meter_choice(1, 2);
    if (others.count > 0)
        *cost += others.cost;
    return true;
}
