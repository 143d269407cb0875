/* Adding to the log of an unpacked backup, which no router has opened yet. As in the router, the
 * first failure is remembered, and the caller checks once at the end. */
#ifndef TUI_ADMIN_BACKUP_LOG_WRITER_H
#define TUI_ADMIN_BACKUP_LOG_WRITER_H

#include "schemas/record_kinds.h"
#include "tui/admin/audit/log.h"

struct log_writer {
    sqlite3 *db;
    uint64_t seq; /* of the last record */
    uint8_t hash[AUDIT_HASH_BYTES];
    bool failed;
    struct error failure;
};

/* The format is that of sqlite3_mprintf(). */
void writer_run(struct log_writer *writer, const char *format, ...);
/* Whether that query gives a row. */
bool writer_finds(struct log_writer *writer, const char *format, ...);

/* Sets `seq` and `hash` from what the log holds. */
void writer_find_end(struct log_writer *writer);
/* Whether `head` is the installation's signature of the log as it ends now. */
bool writer_ends_at(const struct log_writer *writer, const Pb__AuditHead *head,
                    const uint8_t installation[static KEY_BYTES]);

/* Stores a record of another copy of this log as it is, and its content if it has any. */
void writer_copy(struct log_writer *writer, const Pb__AuditRecord *record);
/* Chains a new record, which has no content. Takes over `facts`. */
void writer_append(struct log_writer *writer, enum record_kind_id kind, int64_t time,
                   const char *conversation, json_t *facts);
/* Signs the end of the log with the router's key in that state folder. */
void writer_sign(struct log_writer *writer, const char *state);

#endif
