/* Reading the audit log from the database itself, and never through the router: a check must work
 * when the router will not start, and must not take its word. Nothing here writes. */
#ifndef TUI_ADMIN_AUDIT_LOG_H
#define TUI_ADMIN_AUDIT_LOG_H

#include <jansson.h>
#include <sqlite3.h>

#include "schemas/audit_chain.h"
#include "tui/kit/client.h"

#define DATABASE_NAME "store/airlock.db"

/* This home's log. The router is started only to make the database, or to migrate it. */
MUST_CHECK bool log_open(sqlite3 **log, struct client *client, struct error *err);
/* Refuses a database from a newer version. Close it with sqlite3_close(), even on failure. */
MUST_CHECK bool log_open_file(sqlite3 **log, const char *path, struct error *err);
/* Gives false, with what SQLite said. */
bool log_failed(sqlite3 *log, struct error *err);
/* Between these, every read sees the same moment. */
void log_freeze(sqlite3 *log);
void log_thaw(sqlite3 *log);

/* All zeros lets every record through, oldest first. */
struct log_filter {
    uint64_t after, before;
    int64_t since, until;
    const char *kinds; /* with commas between */
    const char *conversation;
    const char *draft;
    size_t limit;
    bool newest_first;
    bool by_index; /* quick, but verifying does not read the index, which could hide a record */
};

/* Whether the person narrowed it. */
bool log_filtered(const struct log_filter *filter);

/* The record lasts only for the call. False ends the walk, which is no failure. */
typedef bool log_visitor(void *context, const Pb__AuditRecord *record);
/* Reads a page at a time, and holds no lock while `visit` runs. */
MUST_CHECK bool log_each(sqlite3 *log, struct log_filter filter, log_visitor *visit, void *context,
                         struct error *err);

struct log_page {
    Pb__AuditRecord **records;
    size_t count;
};
/* Ends early when it has a few megabytes. */
MUST_CHECK bool log_page(sqlite3 *log, struct log_filter filter, struct log_page *out,
                         struct arena *arena, struct error *err);
MUST_CHECK const Pb__AuditRecord *log_record(sqlite3 *log, uint64_t seq, struct arena *arena,
                                             struct error *err);
/* All zeros if there is none. */
Pb__AuditHead log_head(sqlite3 *log, struct arena *arena);
/* The first column of the first row, or "". The format is that of sqlite3_mprintf(). */
const char *log_lookup(sqlite3 *log, struct arena *arena, const char *format, ...);

/* A string in a record's facts or content. "" if it is missing, or `object` is NULL. */
const char *field_text(const json_t *object, const char *name);
int64_t field_number(const json_t *object, const char *name);
const char *hex_of(ProtobufCBinaryData bytes, struct arena *arena);
/* False unless `hex` spells exactly `size` bytes, in lower case. */
MUST_CHECK bool hex_read(struct slice hex, uint8_t *out, size_t size);

#endif
