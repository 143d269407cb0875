/* How much has crossed, and how it was decided. */
#ifndef TUI_ADMIN_AUDIT_SUMMARY_H
#define TUI_ADMIN_AUDIT_SUMMARY_H

#include "tui/admin/audit/log.h"

enum { SUMMARY_WEEKS = 8 };

struct summary {
    struct week {
        int64_t start;                          /* a Monday, where the person lives */
        uint64_t crossings, links, bits, typed; /* `bits` are those of crossings and links */
    } weeks[SUMMARY_WEEKS], total;              /* oldest first */
    uint64_t denied, timed, reading_ms;         /* `timed` decisions took `reading_ms` in all */
    uint64_t watch_runs, account_fetches;
    bool reflex;
    uint64_t unbounded; /* crossings that were made while the settings voided the bound */
    char void_now[256]; /* why they void it now: a line for each id of base/bound.h */
};

MUST_CHECK bool summary_make(sqlite3 *log, struct log_filter filter, struct summary *out,
                             struct error *err);
/* A line for each week, of at most 72 columns, under a heading. */
const char *summary_chart(const struct summary *summary, struct arena *arena);
/* A paragraph on each line. */
const char *summary_words(const struct summary *summary, struct arena *arena);
json_t *summary_as_json(const struct summary *summary);

#endif
