#include "router/approvals.h"

#include <inttypes.h>
#include <strings.h>

#include "router/audit.h"
#include "router/draft_prices.h"
#include "router/drafts.h"
#include "router/forgetting.h"
#include "router/messages.h"
#include "router/settings_log.h"
#include "router/topics.h"
#include "router/turns.h"
#include "schemas/approval.h"

bool approval_check_digest(const Pb__Draft *draft, const Pb__Decision *decision, struct error *err)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(draft->text), digest);
    if (strcasecmp(digest, decision->digest) != 0)
        return fail(err, ERR_POLICY,
                    "That digest is not this draft's, so nothing was sent. Read the draft again "
                    "with: airlock drafts");
    return true;
}

static bool check_signature(const struct router *router, const Pb__Draft *draft,
                            const Pb__Decision *decision, struct error *err)
{
    if (!approval_check_digest(draft, decision, err))
        return false;
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(draft->text), digest); /* of the very bytes that will cross */
    struct approval approval = { router->installation, decision->draft, digest };
    struct slice signature = slice_of_bytes(decision->signature);
    if (!approval_verify(approval, signature, router->person_sign_key))
        return fail(err, ERR_POLICY,
                    "The approval is not signed with your key, so nothing was sent.");
    return true;
}

static bool check_budget(const Pb__Draft *draft, const struct settings *settings, struct error *err)
{
    if (draft->level == PB__LEVEL__PROSE || draft->level == PB__LEVEL__LINK)
        return true;
    long budget = settings_number(settings, "airlock.brief_bits");
    if (draft->allowed_more && draft->budget > budget)
        budget = draft->budget;
    if (draft->bits > budget)
        return fail_with(err, ERR_LIMIT,
                         "The assistant's part could hide too much, so nothing was sent. Drop a "
                         "detail, or allow more for this one draft: airlock draft --edit DRAFT "
                         "--allow-more",
                         "%u bits; airlock.brief_bits allows %ld", draft->bits, budget);
    return true;
}

bool approval_within_month(struct router *router, const struct settings *settings, uint32_t bits,
                           struct error *err)
{
    uint64_t limit = (uint64_t)settings_number(settings, "airlock.monthly_bits");
    if (limit == 0) /* there is none */
        return true;
    uint64_t used = audit_monthly_bits(router);
    if (used + bits > limit)
        return fail_with(err, ERR_LIMIT,
                         "That would pass your limit for 30 days, so nothing was sent. Shorten the "
                         "draft, wait, or raise airlock.monthly_bits.",
                         "%" PRIu64 " of %" PRIu64 " bits are used, and this needs %u", used, limit,
                         bits);
    return true;
}

static json_t *facts_of_decision(const Pb__Decision *decision)
{
    json_t *facts = json_object();
    json_put_text(facts, "draft", decision->draft);
    json_put_enum(facts, "via", &pb__decision__via__descriptor, decision->via);
    json_put_number(facts, "reading_ms", decision->reading_ms);
    return facts;
}

/* The text is a fact, and is kept for good: what went to the web is public. */
json_t *approval_facts(const Pb__Decision *decision, const Pb__Draft *draft,
                       const struct settings *settings, struct arena *arena)
{
    json_t *facts = facts_of_decision(decision);
    json_put_text(facts, "text", draft->text);
    json_put_text(facts, "digest", draft->digest);
    draft_put_price(facts, draft);
    json_put_hex(facts, "signature", slice_of_bytes(decision->signature));
    settings_put_bound_gaps(facts, settings, arena);
    return facts;
}

bool approval_pay(struct router *router, const Pb__Draft *draft, const struct settings *settings,
                  struct arena *arena, struct error *err)
{
    if (!draft_can_be_read(draft, settings, err))
        return false;
    if (!check_budget(draft, settings, err))
        return false;
    if (!approval_within_month(router, settings, draft->bits, err))
        return false;
    return notes_mark_paid(router->store, draft, arena, err);
}

/* One transaction uses up the approval, records it, and starts the conversation. */
static bool cross(struct router *router, struct job *job, struct error *err)
{
    const Pb__Decision *decision = job->request->approve;
    Pb__Draft *draft = draft_find_pending(router->store, decision->draft, &job->arena, err);
    if (draft == NULL)
        return false;
    if (!check_signature(router, draft, decision, err))
        return false;
    if (!approval_pay(router, draft, &job->settings, &job->arena, err))
        return false;

    id_random(job->conversation);
    draft_decide(router->store, decision->draft, PB__DRAFT__STATE__APPROVED, job->conversation);
    conversation_insert(router->store, job->conversation, PB__SIDE__WEB, draft->text,
                        draft->source);
    if (draft->follows > 0)
        topic_carry(router->store, draft->source, draft->follows, job->conversation);
    json_t *facts = approval_facts(decision, draft, &job->settings, &job->arena);
    audit_append(router, RECORD_APPROVE, job->conversation, facts, NULL);
    return turn_begin(router, job, draft->text, err);
}

bool approval_redeem(struct call *call, struct error *err)
{
    return job_start(call, PB__SIDE__WEB, "", cross, err);
}

bool approval_deny(struct call *call, struct error *err)
{
    struct store *store = call->router->store;
    const Pb__Decision *decision = call->request->deny;
    Pb__Draft *draft = draft_find_pending(store, decision->draft, &call->arena, err);
    if (draft == NULL)
        return false;
    draft_decide(store, decision->draft, PB__DRAFT__STATE__DENIED, "");
    audit_append(call->router, RECORD_DENY, draft->source, facts_of_decision(decision), NULL);
    if (draft->erase_if_denied && !forgetting_draft(call->router, draft->id, err))
        return false;
    return reply_commit(call, REPLY_DONE, err);
}
