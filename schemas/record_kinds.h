/* The kinds of record in the audit log: the one table, for the router that writes them and for the
 * review that reads them. A name is hashed into its records, so it can never change. */
#ifndef SCHEMAS_RECORD_KINDS_H
#define SCHEMAS_RECORD_KINDS_H

#include <stdbool.h>
#include <stddef.h>

/* In the order in which the review offers them. */
enum record_kind_id {
    RECORD_APPROVE,
    RECORD_WATCH,
    RECORD_WATCH_RUN,
    RECORD_WEB_MESSAGE,
    RECORD_SEARCH,
    RECORD_FETCH,
    RECORD_LINK,
    RECORD_RECOVERED,
    RECORD_MODEL_REQUEST,
    RECORD_FAR_TASK,
    RECORD_SYNCED,
    RECORD_MOVE,
    RECORD_IMPORT,
    RECORD_INTAKE,
    RECORD_DRAFT,
    RECORD_DENY,
    RECORD_WATCH_END,
    RECORD_STOPPED,
    RECORD_FETCH_REFUSED,
    RECORD_REFUSAL,
    RECORD_VIOLATION,
    RECORD_INTERLOCK_PASSED,
    RECORD_FORGET,
    RECORD_SAVE,
    RECORD_EXPORT,
    RECORD_AUDIT_EXPORT,
    RECORD_BACKUP,
    RECORD_RESTORE,
    RECORD_SETTINGS,
    RECORD_CREATED,
    RECORD_DAMAGE,
};

struct record_kind {
    const char *name;
    const char *direction; /* out: to the web; in: to the local side; home: nothing crossed */
    const char *how;       /* for the person; at most 16 characters */
    const char *subject;   /* the field that says what it was about */
};

extern const struct record_kind record_kinds[]; /* by enum record_kind_id */
extern const size_t record_kind_count;

/* A name that is not in the table gets a kind whose own name is "". */
const struct record_kind *kind_named(const char *name);
bool kind_is(const char *name, enum record_kind_id id);

#endif
