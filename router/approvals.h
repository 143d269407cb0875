/* The person's decision on a draft. Approval is the one way from the local side to the web. */
#ifndef ROUTER_APPROVALS_H
#define ROUTER_APPROVALS_H

#include <jansson.h>

#include "base/settings.h"
#include "router/router.h"

handler approval_redeem, approval_deny;

/* These three are the steps that a watch shares with a one-time approval. */
MUST_CHECK bool approval_check_digest(const Pb__Draft *draft, const Pb__Decision *decision,
                                      struct error *err);
/* Fails unless the settings and their limits let the draft cross. Its notes then count as paid. */
MUST_CHECK bool approval_pay(struct router *router, const Pb__Draft *draft,
                             const struct settings *settings, struct arena *arena,
                             struct error *err);
json_t *approval_facts(const Pb__Decision *decision, const Pb__Draft *draft,
                       const struct settings *settings, struct arena *arena);

/* Whether `bits` more may cross under the limit for 30 days. */
MUST_CHECK bool approval_within_month(struct router *router, const struct settings *settings,
                                      uint32_t bits, struct error *err);

#endif
