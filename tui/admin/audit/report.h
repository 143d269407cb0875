/* Exporting the log. Whatever the format, anyone's text stays text. */
#ifndef TUI_ADMIN_AUDIT_REPORT_H
#define TUI_ADMIN_AUDIT_REPORT_H

#include <stdio.h>

#include "tui/admin/audit/log.h"

struct report {
    sqlite3 *log;
    struct log_filter filter;
    const char *format; /* jsonl, csv or html; NULL takes it from the path */
    const char *path;   /* of a new file; NULL for standard output */
    bool public_only;   /* leave private content out */
    uint64_t count;     /* of the records written */

    FILE *out;
    struct error *err;
};

/* Records the export in the log, and then writes it. */
MUST_CHECK bool report_export(struct report *report, struct client *client, struct arena *arena,
                              struct error *err);

/* report_html.c */
bool html_begin(struct report *report, struct arena *arena);
bool html_record(struct report *report, const Pb__AuditRecord *record, struct arena *arena);
void html_end(struct report *report, struct arena *arena);

#endif
