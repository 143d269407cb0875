/* What is known of the common providers, so that a person need give only their address. */
#ifndef TUI_ADMIN_ACCOUNTS_PROVIDERS_H
#define TUI_ADMIN_ACCOUNTS_PROVIDERS_H

#include "base/error.h"

/* The IMAP host for a mail address, at the usual port. NULL if it is not known or will not work. */
MUST_CHECK const char *provider_host(const char *address, struct error *err);
/* Refuses a host, of mail or calendars, that takes no password. */
MUST_CHECK bool provider_takes_passwords(const char *host, struct error *err);

#endif
