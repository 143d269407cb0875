/* One account's screen: how it is doing, and what would mend it. */
#ifndef TUI_ADMIN_ACCOUNTS_ACCOUNT_PAGE_H
#define TUI_ADMIN_ACCOUNTS_ACCOUNT_PAGE_H

#include "tui/kit/view.h"

/* Both return when the account is fetched or removed, or the person leaves. */
void account_page_open(struct app *app, const char *untrusted_name, struct arena *arena);
/* For one that was just added: it is fetched first. */
void account_page_begin(struct app *app, const char *name, struct arena *arena);

#endif
