/* The log's record of fetching an account. */
#ifndef ROUTER_FETCHES_H
#define ROUTER_FETCHES_H

#include "router/router.h"

/* Answers once the record is durable. Only then is the account's server looked up. */
handler fetch_record;

#endif
