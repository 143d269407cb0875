/* The household's accounts, and how each is doing. These files are in the state folder, and each
 * but the lock holds one message of schemas/accounts.proto.
 *
 *   accounts/NAME          Account
 *   secrets/account-NAME   AccountSecret
 *   fetched/NAME.state     FetchState
 *   fetched/NAME.lock      held while the account is fetched or erased
 *
 * base/fetched.h says where the mail is. */
#ifndef IPC_ACCOUNTS_H
#define IPC_ACCOUNTS_H

#include "schemas/accounts.pb-c.h"
#include "schemas/codec.h"

#define FETCH_PROBLEM(name) PB__FETCH_STATE__PROBLEM__##name

/* In order. */
struct string_list account_names(struct arena *arena);
bool account_exists(const char *name);
/* NULL on failure, which is ERR_NOT_FOUND if there is no such account. */
MUST_CHECK Pb__Account *account_load(const char *name, struct arena *arena, struct error *err);
MUST_CHECK Pb__AccountSecret *account_secret(const char *name, struct arena *arena,
                                             struct error *err);
/* One that was never fetched has all fields at 0. */
NEVER_NULL Pb__FetchState *account_state(const char *name, struct arena *arena);
/* Our own words for what went wrong. Empty if nothing did. The state's `detail` may be shown beside
 * them, escaped. */
NEVER_NULL const char *account_cause(const Pb__FetchState *state);
/* The same, and where to mend it. */
NEVER_NULL const char *account_trouble(const Pb__FetchState *state, struct arena *arena);

/* Fetching stops while little is free, so that mail never takes the room that the log needs. */
bool accounts_disk_is_full(void);

/* Waits for a fetch that is under way. The caller closes `*fd`. */
MUST_CHECK bool account_lock(const char *name, int *fd, struct error *err);
MUST_CHECK bool account_store(const Pb__Account *account, const Pb__AccountSecret *secret,
                              struct error *err);
MUST_CHECK bool account_store_state(const char *name, const Pb__FetchState *state,
                                    struct error *err);
/* Erases its secret, all that was fetched, and then the account. */
MUST_CHECK bool account_erase(const char *name, struct error *err);
/* False as soon as account_erase() has begun, so that a fetch can give way to it. */
bool account_is_wanted(const char *name);

#endif
