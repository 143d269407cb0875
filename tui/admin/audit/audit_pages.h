/* The audit screen's pages: a record opened, and the summary. */
#ifndef TUI_ADMIN_AUDIT_AUDIT_PAGES_H
#define TUI_ADMIN_AUDIT_AUDIT_PAGES_H

#include "tui/admin/audit/entry.h"
#include "tui/kit/view.h"

struct opened {
    const Pb__AuditRecord *record;
    struct entry_story story;
    const char *term; /* to mark; "" for none */
};

/* "14 Mar 19:51"; with the year in place of the time, if it is another year's. */
const char *audit_when(int64_t seconds, struct arena *arena);
struct rows audit_record_rows(const struct opened *opened, int width, struct arena *arena);
void audit_record_open(struct app *app, const struct opened *opened);
void audit_summary_open(struct app *app, sqlite3 *log, struct log_filter filter);

#endif
