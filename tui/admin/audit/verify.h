/* Checking a log. docs/audit.md says what no check can show. These are checked:
 *
 * - the numbering, the chain of hashes and the head's signature;
 * - each approval's digest and signature, and that each draft was made once and decided once;
 * - each watch's signature, and that its runs had its text, one to a period, before it ended;
 * - private content against its hash, and that a later `forget` explains any that is missing;
 * - in a live database, that web messages, drafts and the sides of conversations agree with the
 *   log. One may be absent if a `restore` shows that it was newer than the backup.
 *
 * An export's keys must be the checkpoint's, or else this installation's if there is one. */
#ifndef TUI_ADMIN_AUDIT_VERIFY_H
#define TUI_ADMIN_AUDIT_VERIFY_H

#include "tui/admin/audit/log.h"

struct log_keys {
    uint8_t installation[KEY_BYTES], person[KEY_BYTES];
};
/* From keys/public in a state folder. */
MUST_CHECK bool log_keys_load(struct log_keys *out, const char *state, struct error *err);

/* A signed head, with the keys of its log. */
struct checkpoint {
    struct log_keys keys;
    uint64_t seq;
    uint8_t hash[AUDIT_HASH_BYTES], signature[crypto_sign_BYTES];
};

/* What is known from outside the log. Either may be NULL. */
struct log_trust {
    const struct log_keys *keys;
    const struct checkpoint *checkpoint;
};

struct verdict {
    const char *problem;        /* NULL if the log is intact; else it follows "Record 7" */
    uint64_t bad;               /* the first bad record */
    uint64_t approvals, absent; /* `absent` counts records whose private content is gone */
    struct checkpoint head;
};

/* These fail only when no check could be made. A bad log is a verdict. */
MUST_CHECK bool verify_log(sqlite3 *log, struct log_trust trust, struct verdict *out,
                           struct error *err);
/* With this home's keys. */
MUST_CHECK bool verify_home(sqlite3 *log, const struct checkpoint *checkpoint, struct verdict *out,
                            struct error *err);
MUST_CHECK bool verify_export(const char *path, struct log_trust trust, struct verdict *out,
                              struct error *err);
/* One sentence, which names the first bad record if there is one. */
const char *verdict_words(const struct verdict *verdict, struct arena *arena);

/* stored.c: whether the conversations and drafts in the database agree with an intact log. */
void stored_check(sqlite3 *log, struct verdict *verdict);
/* Whether SQLite's own pages and indexes are sound. It takes nearly as long as all the rest. */
void stored_check_pages(sqlite3 *log, struct verdict *verdict);

#endif
