/* The course of set-up: what is tried next when a part is declined, or cannot be had. */
#include "agents/engine/builtin_model.h"

enum outcome { DONE, FAILED, PLAN_AGAIN };

/* Another download could succeed. A full disk or a missing wall would stop that one too. */
static bool is_this_downloads_fault(const struct error *err)
{
    return err->code == ERR_WEB || err->code == ERR_FILE;
}

static enum outcome ask(const struct builtin_plan *plan, struct builtin_wish *wish,
                        const struct builtin_guide *guide, struct error *err)
{
    bool again = false;
    if (plan->step_count == 0 || guide->agree(guide->context, plan, wish, &again, err))
        return DONE;
    if (again)
        return PLAN_AGAIN;
    if (!plan->optional)
        return FAILED;
    wish->no_fast_engine = true;
    wish->no_embedder = true;
    return PLAN_AGAIN;
}

static enum outcome get_engine(const struct builtin_plan *plan, struct builtin_wish *wish,
                               const struct builtin_guide *guide, struct error *err)
{
    if (guide->install(guide->context, plan, PART_ENGINE, err))
        return DONE;
    if (plan->archive == NULL || !is_this_downloads_fault(err))
        return FAILED;
    if (wish->engine || wish->embedder) /* the last resort would not do what was asked */
        return FAILED;
    guide->setback(guide->context, err, "Set-up goes on without the fast engine.");
    wish->no_fast_engine = true;
    return PLAN_AGAIN;
}

static enum outcome get_model(const struct builtin_plan *plan, struct builtin_wish *wish,
                              const struct builtin_guide *guide, struct error *err)
{
    if (guide->install(guide->context, plan, PART_MODEL, err))
        return DONE;
    if (plan->model == NULL || !is_this_downloads_fault(err))
        return FAILED;
    const struct catalogue_entry *next = catalogue_next(&plan->catalogue, "model", plan->model);
    if (!guide->offer_next(guide->context, plan, next, err) || next == NULL)
        return FAILED;
    wish->name = next->name;
    return PLAN_AGAIN;
}

static enum outcome get_embedder(const struct builtin_plan *plan, const struct builtin_wish *wish,
                                 const struct builtin_guide *guide, struct error *err)
{
    if (guide->install(guide->context, plan, PART_EMBEDDER, err))
        return DONE;
    if (wish->embedder)
        return FAILED;
    guide->setback(guide->context, err, "Set-up goes on without the embedder.");
    return DONE;
}

bool builtin_set_up(struct builtin_wish wish, const struct builtin_guide *guide,
                    struct arena *arena, struct error *err)
{
    enum outcome outcome = PLAN_AGAIN;
    while (outcome == PLAN_AGAIN) {
        struct builtin_plan plan;
        if (!builtin_plan(&plan, wish, arena, err))
            return false;
        outcome = ask(&plan, &wish, guide, err);
        if (outcome == DONE)
            outcome = get_engine(&plan, &wish, guide, err);
        if (outcome == DONE)
            outcome = get_model(&plan, &wish, guide, err);
        if (outcome == DONE)
            outcome = get_embedder(&plan, &wish, guide, err);
    }
    return outcome == DONE;
}
