/* From what the person typed to an account. Nothing here connects to anything. */
#ifndef TUI_ADMIN_ACCOUNTS_WISH_H
#define TUI_ADMIN_ACCOUNTS_WISH_H

#include "ipc/accounts.h"

enum { IMAPS_PORT = 993 };

/* What was not given is NULL. */
struct account_wish {
    Pb__Account__Kind kind;
    const char *name;
    const char *address; /* a mail address, or a calendar's URL */
    const char *user;
    const char *host; /* HOST or HOST:PORT */
    const char *mailbox, *days, *megabytes;
    const char *authority_file;
    bool starttls;
};

struct new_account {
    Pb__Account account;
    Pb__AccountSecret secret;
};

/* Refuses a name that an account has, unless nothing was ever fetched for that one. */
MUST_CHECK bool wish_check_name(const char *name, struct arena *arena, struct error *err);
/* Fills in all but the password. */
MUST_CHECK bool wish_check(const struct account_wish *wish, struct new_account *out,
                           struct arena *arena, struct error *err);
/* Changes what the wish gives of an account's server, address, user, limit and authority. */
MUST_CHECK bool wish_change(const struct account_wish *wish, struct new_account *changed,
                            struct arena *arena, struct error *err);
MUST_CHECK bool wish_check_password(const char *password, struct error *err);
MUST_CHECK bool wish_check_host(const char *host, struct error *err);

#endif
