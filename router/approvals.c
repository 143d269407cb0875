#include "router/approvals.h"

#include <inttypes.h>
#include <strings.h>

#include "router/audit.h"
#include "router/drafts.h"
#include "router/messages.h"
#include "router/turns.h"
#include "schemas/approval.h"

static json_t *describe(const Pb__Decision *decision, struct arena *arena)
{
    return json_pack("{ss ss sI}", "draft", decision->draft, "via",
                     codec_enum_name(&pb__decision__via__descriptor, decision->via, '_', arena),
                     "reading_ms", (json_int_t)decision->reading_ms);
}

static bool is_signed(const struct router *router, const Pb__Draft *draft,
                      const Pb__Decision *decision, struct error *err)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(draft->text), digest); /* of the very bytes that will cross */
    if (strcasecmp(digest, decision->digest) != 0)
        return fail(err, ERR_POLICY,
                    "That digest is not this draft's, so nothing was sent. Read the draft again "
                    "with: airlock drafts");
    struct approval approval = { router->installation, decision->draft, digest };
    return approval_verify(approval, slice_of_bytes(decision->signature),
                           router->person_sign_key) ||
           fail(err, ERR_POLICY, "The approval is not signed with your key, so nothing was sent.");
}

static bool within_monthly_limit(struct router *router, const struct job *job,
                                 const Pb__Draft *draft, struct error *err)
{
    uint64_t limit = (uint64_t)settings_number(&job->settings, "airlock.monthly_bits");
    uint64_t used = limit > 0 ? audit_monthly_bits(router) : 0;
    return limit == 0 || used + draft->bits <= limit ||
           fail_with(err, ERR_LIMIT,
                     "That would pass your limit for 30 days, so nothing was sent. Shorten the "
                     "draft, wait, or raise airlock.monthly_bits.",
                     "%" PRIu64 " of %" PRIu64 " bits are used, and this needs %u", used, limit,
                     draft->bits);
}

/* One transaction uses up the approval, records it, and starts the conversation. */
static bool cross(struct router *router, struct job *job, struct error *err)
{
    const Pb__Decision *decision = job->request->approve;
    Pb__Draft *draft = draft_find_pending(router->store, decision->draft, &job->arena, err);
    if (draft == NULL || !is_signed(router, draft, decision, err) ||
        !draft_within_limits(draft, &job->settings, err) ||
        !within_monthly_limit(router, job, draft, err))
        return false;

    id_random(job->conversation);
    draft_decide(router->store, decision->draft, PB__DRAFT__STATE__APPROVED, job->conversation);
    conversation_insert(router->store, job->conversation, PB__SIDE__WEB, draft->text,
                        draft->source);
    json_t *facts = describe(decision, &job->arena);
    json_object_update_new(
        facts,
        json_pack("{ss ss ss sI sI ss so}", "text", draft->text, "digest", draft->digest, "level",
                  codec_enum_name(&pb__level__descriptor, draft->level, '_', &job->arena), "bits",
                  (json_int_t)draft->bits, "person_bits", (json_int_t)draft->person_bits,
                  "word_list", draft->word_list, "signature",
                  json_hex(slice_of_bytes(decision->signature))));
    audit_append(router, "approve", job->conversation, facts, NULL);
    return turn_begin(router, job, draft->text, err);
}

bool approval_redeem(struct call *call, struct error *err)
{
    return job_start(call, PB__SIDE__WEB, "", cross, err);
}

bool approval_deny(struct call *call, struct error *err)
{
    const Pb__Decision *decision = call->request->deny;
    Pb__Draft *draft = draft_find_pending(call->router->store, decision->draft, &call->arena, err);
    if (draft == NULL)
        return false;
    draft_decide(call->router->store, decision->draft, PB__DRAFT__STATE__DENIED, "");
    audit_append(call->router, "deny", draft->source, describe(decision, &call->arena), NULL);
    return reply_commit(call, REPLY_DONE, err);
}
