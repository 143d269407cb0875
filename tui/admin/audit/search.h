/* "Did this ever leave?" The term stays in this process. */
#ifndef TUI_ADMIN_AUDIT_SEARCH_H
#define TUI_ADMIN_AUDIT_SEARCH_H

#include "tui/admin/audit/log.h"
#include "tui/admin/audit/match.h"

struct search_hit {
    uint64_t seq;
    enum match how;
    bool in_answer; /* not in the record's message, but in the web's answer to it */
};

struct search {
    const char *term;         /* as match_term() gives it */
    struct search_hit **hits; /* oldest first */
    size_t hit_count;
    const char *answer; /* "FOUND ONCE. You typed it in a web chat on 14 March 2027." */
    const char *scope;  /* what was searched, and what a search cannot show */
    bool is_unsure;     /* finding nothing says even less than it usually does */
};

/* Looks in all that went to the web side, or came from it, and in saves to a cloud. */
MUST_CHECK bool search_log(sqlite3 *log, struct log_filter filter, const char *typed,
                           struct search *out, struct arena *arena, struct error *err);
enum match search_record(const char *term, const Pb__AuditRecord *record);
/* "MATCH", "MATCH in base64" and so on. */
const char *search_mark(enum match how);

#endif
