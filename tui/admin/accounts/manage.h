/* What the person can do with an account, from the command line or the settings. */
#ifndef TUI_ADMIN_ACCOUNTS_MANAGE_H
#define TUI_ADMIN_ACCOUNTS_MANAGE_H

#include "tui/admin/accounts/wish.h"

extern const char account_remove_warning[];

MUST_CHECK bool account_add(const struct new_account *wanted, struct error *err);
MUST_CHECK bool account_set_password(const char *name, const char *password, struct arena *arena,
                                     struct error *err);
/* See wish_change(). `password` may be NULL. With another server or user, mail is fetched anew. */
MUST_CHECK bool account_change(const struct account_wish *wish, const char *password,
                               struct arena *arena, struct error *err);
/* Moves a calendar to where its server last pointed, if that is at `host`. */
MUST_CHECK bool account_follow(const char *name, const char *host, struct arena *arena,
                               struct error *err);
/* Fetches it now; the service must be running. A fetch that fails still gives a state.
 * Indexing waits for local agents. So `index_meanwhile` must be false if another fetch is to
 * follow, or they could choose when that begins. */
MUST_CHECK Pb__FetchState *account_sync(const char *name, bool index_meanwhile, struct arena *arena,
                                        struct error *err);
/* Erases it, and its place in the index. */
MUST_CHECK bool account_remove(const char *name, struct arena *arena, struct error *err);

/* "mail from imap.example.org" */
NEVER_NULL const char *account_source(const Pb__Account *account, struct arena *arena);
/* Lines that say what was fetched, what was left out, and `trouble` if there is any. They are
 * escaped. */
NEVER_NULL const char *account_news(const Pb__Account *account, const Pb__FetchState *state,
                                    const char *trouble, struct arena *arena);

#endif
