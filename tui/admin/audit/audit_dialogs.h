/* The audit screen's questions about which records to show. */
#ifndef TUI_ADMIN_AUDIT_AUDIT_DIALOGS_H
#define TUI_ADMIN_AUDIT_AUDIT_DIALOGS_H

#include "tui/admin/audit/log.h"
#include "tui/kit/view.h"

/* A filter, with each of its parts in words. */
struct audit_filter {
    struct log_filter log;
    const char *dates, *kinds, *conversation;
};

/* What went out, and the addresses that the web side tried in vain, which a search also finds. */
struct audit_filter audit_filter_usual(struct arena *arena);
/* False if it lets through what came in, or stayed at home. */
bool audit_filter_is_outward(const struct audit_filter *filter, struct arena *arena);
/* `selected` may be NULL. What is chosen lives in `arena`. */
void audit_filter_ask(struct app *app, struct audit_filter *filter, sqlite3 *log,
                      const Pb__AuditRecord *selected, struct arena *arena);

#endif
