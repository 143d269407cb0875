#include "airlock/fitting.h"

#include "airlock/brief.h"

/* A task is a choice among a few phrases of our own, so it is as good as known. */
static bool is_known(struct prices prices, const Pb__Detail *pick)
{
    uint64_t unused;
    return pick->kind == PB__DETAIL__KIND__TASK || known_cost(prices.known, pick, &unused);
}

/* What the assistant's part would cost in a brief, with `extra` in it too. */
static bool price_with(struct prices prices, const Pb__Draft *draft, Pb__Detail *extra,
                       uint32_t *bits, struct error *err)
{
    struct arena arena = { 0 };
    Pb__Draft trial = *draft;
    trial.level = PB__LEVEL__BRIEF;
    trial.n_details = 0;
    for (size_t i = 0; i < draft->n_details; i++)
        if (!draft->details[i]->by_person)
            ARENA_PUSH(&arena, trial.details, trial.n_details, draft->details[i]);
    ARENA_PUSH(&arena, trial.details, trial.n_details, extra);
    bool ok = release_prepare(prices, &trial, &arena, err);
    *bits = trial.bits;
    arena_free(&arena);
    return ok;
}

static void hold(Pb__Draft *draft, Pb__Detail *pick, Pb__HeldBack__Reason reason,
                 struct arena *arena)
{
    Pb__HeldBack *held = codec_new(&pb__held_back__descriptor, arena);
    held->detail = pick;
    held->reason = reason;
    ARENA_PUSH(arena, draft->held_back, draft->n_held_back, held);
}

static bool rung_allows(struct prices prices, const Pb__Draft *draft, const Pb__Detail *pick)
{
    if (draft->level == PB__LEVEL__WORDS)
        return false;
    return !draft->known_only || is_known(prices, pick);
}

static bool has_enough_of(const Pb__Draft *draft, Pb__Detail__Kind kind)
{
    size_t count = 0;
    for (size_t i = 0; i < draft->n_details; i++)
        if (draft->details[i]->kind == kind && !draft->details[i]->by_person)
            count++;
    return count >= brief_kinds[kind].most;
}

static bool take_or_hold(struct prices prices, Pb__Draft *draft, Pb__Detail *pick,
                         struct arena *arena, struct error *err)
{
    uint32_t bits;
    if (!price_with(prices, draft, pick, &bits, err)) /* this also checks its spelling */
        return false;
    if (!rung_allows(prices, draft, pick))
        hold(draft, pick, PB__HELD_BACK__REASON__HIGHER_RUNG, arena);
    else if (has_enough_of(draft, pick->kind))
        hold(draft, pick, PB__HELD_BACK__REASON__TOO_MANY, arena);
    else if (bits > draft->budget)
        hold(draft, pick, PB__HELD_BACK__REASON__OVER_BUDGET, arena);
    else
        ARENA_PUSH(arena, draft->details, draft->n_details, pick);
    return true;
}

/* The order in which details are tried. */
enum turn { PERSONS_OWN, KNOWN_PICKS, NEW_PICKS, TURNS };

static enum turn turn_of(struct prices prices, const Pb__Detail *detail)
{
    if (detail->by_person)
        return PERSONS_OWN;
    return is_known(prices, detail) ? KNOWN_PICKS : NEW_PICKS;
}

bool fitting_hold_back(struct prices prices, Pb__Draft *draft, struct arena *arena,
                       struct error *err)
{
    Pb__Detail **all = draft->details;
    size_t count = draft->n_details;
    if (count > BRIEF_DETAILS_MAX)
        return fail(err, ERR_POLICY, "The brief has too many details. Make a new one.");
    draft->n_details = 0;
    draft->n_held_back = 0;
    for (enum turn turn = PERSONS_OWN; turn < TURNS; turn++) {
        for (size_t i = 0; i < count; i++) {
            if (turn_of(prices, all[i]) != turn)
                continue;
            if (turn == PERSONS_OWN)
                ARENA_PUSH(arena, draft->details, draft->n_details, all[i]);
            else if (!take_or_hold(prices, draft, all[i], arena, err))
                return false;
        }
    }
    return true;
}

static void count_pick(struct prices prices, Pb__Draft *draft, const Pb__Detail *detail)
{
    if (detail->by_person || detail->kind == PB__DETAIL__KIND__TASK)
        return;
    if (is_known(prices, detail))
        draft->known_picks++;
    else
        draft->new_picks++;
}

bool fitting_describe(struct prices prices, Pb__Draft *draft, struct error *err)
{
    draft->known_picks = 0;
    draft->new_picks = 0;
    for (size_t i = 0; i < draft->n_details; i++)
        count_pick(prices, draft, draft->details[i]);
    for (size_t i = 0; i < draft->n_held_back; i++) {
        Pb__HeldBack *held = draft->held_back[i];
        count_pick(prices, draft, held->detail);
        uint32_t bits;
        if (!price_with(prices, draft, held->detail, &bits, err))
            return false;
        held->bits = 0;
        if (bits > draft->bits)
            held->bits = bits - draft->bits;
    }
    return true;
}
