/* The person's decision on a draft. Approval is the one way from the local side to the web. */
#ifndef ROUTER_APPROVALS_H
#define ROUTER_APPROVALS_H

#include "base/settings.h"
#include "router/router.h"

handler approval_redeem, approval_deny;

/* Whether `bits` more may cross under the limit for 30 days. */
MUST_CHECK bool approval_within_month(struct router *router, const struct settings *settings,
                                      uint32_t bits, struct error *err);

#endif
