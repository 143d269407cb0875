/* The numbers, dates and filters that a person types. */
#ifndef TUI_ADMIN_AUDIT_OPTIONS_H
#define TUI_ADMIN_AUDIT_OPTIONS_H

#include "tui/admin/audit/log.h"
#include "tui/kit/command.h"

/* Leaves `*out` alone if `text` is NULL. */
MUST_CHECK bool options_number(struct invocation *call, const char *text, uint64_t *out,
                               struct error *err);
/* The start of a day such as 2027-03-14, or of one `later`, where the person lives. */
MUST_CHECK bool options_day(const char *text, int later, int64_t *out);
MUST_CHECK bool options_filter(struct invocation *call, struct log_filter *filter,
                               struct error *err);

#endif
