/* The parts of airlock-intake. */
#ifndef AGENTS_INTAKE_INTAKE_H
#define AGENTS_INTAKE_INTAKE_H

#include "ipc/accounts.h"

/* record.c. True once the log has the fetch, durably. */
MUST_CHECK bool record_fetch(Pb__Account *account, bool by_clock, struct error *err);

/* authorities.c. Adds the certificates that SSL_CERT_FILE and SSL_CERT_DIR name, if any. */
MUST_CHECK bool add_named_authorities(Pb__FetchOrder *order, struct arena *arena,
                                      struct error *err);

/* attend.c. Runs the account's fetcher to its end. The report has a state, and is as untrusted as
 * the fetcher. NULL if no cell could be built. */
MUST_CHECK Pb__FetchReport *attend_fetcher(const Pb__FetchOrder *order, int lock,
                                           struct arena *arena, struct error *err);

#endif
