/* The person's decision on a draft. Approval is the one way from the local side to the web. */
#ifndef ROUTER_APPROVALS_H
#define ROUTER_APPROVALS_H

#include "router/router.h"

handler approval_redeem, approval_deny;

#endif
