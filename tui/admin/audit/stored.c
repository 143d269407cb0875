/* An intact log is not enough: what the router would show, replay or send must agree with it. */
#include <string.h>

#include "tui/admin/audit/verify.h"

/* clang-format off */

#define FACT(name) "json_extract(facts, '$." name "')"
/* What has no record at all is blamed on the one that would come next. That is bound from the head
 * that was verified: read again, the table could give another row. */
#define NEXT "?1"

/* These are about one record of `audit`. */
#define SENT_A_MESSAGE "kind IN ('web_message', 'approve', 'watch_run')"
#define IS_NOT_FORGOTTEN                                                                           \
    "conversation NOT IN (SELECT conversation FROM audit WHERE kind = 'forget')"
/* The + keeps SQLite on the index by record, which is the narrower. */
#define COPIES_OF_ITS_MESSAGE                                                                      \
    "(SELECT count(*) FROM messages"                                                               \
    " WHERE record = seq AND +messages.conversation = audit.conversation"                          \
    "   AND side = 'web' AND role = 'user' AND text = " FACT("text") ")"
/* A restore keeps the later records, but not the messages and drafts that they tell of. */
#define IS_NEWER_THAN_A_RESTORED_BACKUP                                                            \
    "EXISTS (SELECT 1 FROM audit AS restore WHERE restore.kind = 'restore'"                        \
    "   AND audit.seq < restore.seq"                                                               \
    "   AND audit.seq > json_extract(restore.facts, '$.backup_records'))"
#define ITS_MESSAGE_WAS_SET_ASIDE                                                                  \
    "(NOT EXISTS (SELECT 1 FROM messages WHERE record = seq)"                                      \
    " AND " IS_NEWER_THAN_A_RESTORED_BACKUP ")"
#define ITS_DRAFT_WAS_SET_ASIDE                                                                    \
    "(" DIGEST_OF_ITS_DRAFT " IS NULL AND " IS_NEWER_THAN_A_RESTORED_BACKUP ")"
/* Only a follow-up has any, and no more than the person was told of. */
#define MESSAGES_BEFORE_ITS_OWN                                                                    \
    "(SELECT count(*) FROM messages WHERE messages.conversation = audit.conversation"              \
    "   AND id < (SELECT id FROM messages WHERE record = seq))"
#define DIGEST_IT_RECORDED "json_extract(content, '$.frozen')"
#define DIGEST_OF_ITS_DRAFT "(SELECT sha256(frozen) FROM drafts WHERE id = " FACT("draft") ")"
/* An edit decides the draft that it replaces. */
#define DRAFT_IT_DECIDED "iif(kind = 'draft', " FACT("replaces") ", " FACT("draft") ")"
#define THAT_DRAFT_WAITS "(SELECT state = 0 FROM drafts WHERE id = " DRAFT_IT_DECIDED ")"

/* These two go after FROM, and each ends in a condition that more can be added to. */
#define KEPT_DRAFT_RECORDS "audit JOIN audit_content USING (seq) WHERE kind = 'draft'"
#define MESSAGES_ON_THE_WEB                                                                        \
    "conversations JOIN messages ON messages.conversation = conversations.id"                      \
    " WHERE conversations.side = 'web'"

/* These are about one of those messages. */
#define WAS_WRITTEN_ELSEWHERE "messages.side IS NOT 'web'"
/* A follow-up starts with messages that were recorded in an earlier conversation. */
#define WAS_CARRIED_OVER                                                                           \
    "EXISTS (SELECT 1 FROM audit WHERE audit.conversation = conversations.id"                      \
    "          AND +kind = 'approve' AND " FACT("follows") " > 0)"                                 \
    " AND text IN (SELECT " FACT("text") " FROM audit WHERE " SENT_A_MESSAGE ")"
#define WAS_SENT_UNRECORDED                                                                        \
    "(role = 'user' AND NOT (" WAS_CARRIED_OVER ") AND NOT EXISTS ("                               \
    "  SELECT 1 FROM audit"                                                                        \
    "  WHERE seq = record AND " SENT_A_MESSAGE " AND audit.conversation = conversations.id))"

/* Each query gives the first record that the database contradicts, or NULL. */
static const struct {
    const char *problem, *sql;
} questions[] = {
    { "does not match the message stored in its conversation",
      "SELECT min(seq) FROM audit"
      " WHERE " SENT_A_MESSAGE " AND " COPIES_OF_ITS_MESSAGE " != 1 AND " IS_NOT_FORGOTTEN
      " AND NOT " ITS_MESSAGE_WAS_SET_ASIDE },
    { "is missing: a web conversation holds a message that was never recorded",
      "SELECT " NEXT " FROM " MESSAGES_ON_THE_WEB
      " AND (" WAS_WRITTEN_ELSEWHERE " OR " WAS_SENT_UNRECORDED ")" },
    { "approved a draft, but its conversation starts with more than was approved",
      "SELECT min(seq) FROM audit"
      " WHERE kind IN ('approve', 'watch_run')"
      " AND " MESSAGES_BEFORE_ITS_OWN " > coalesce(" FACT("follows") ", 0)" },
    { "made a conversation local, but it is stored as a web one",
      "SELECT min(seq) FROM audit JOIN conversations ON id = conversation"
      " WHERE kind IN ('move', 'import') AND side != 'local'" },
    { "does not match the draft that is stored",
      "SELECT min(seq) FROM " KEPT_DRAFT_RECORDS
      " AND " DIGEST_IT_RECORDED " IS NOT " DIGEST_OF_ITS_DRAFT
      " AND NOT " ITS_DRAFT_WAS_SET_ASIDE },
    { "is missing: a draft is stored that was never recorded",
      "SELECT " NEXT " FROM drafts"
      " WHERE id NOT IN (SELECT " FACT("draft") " FROM " KEPT_DRAFT_RECORDS ")" },
    { "decided a draft that is stored as waiting, and so could cross again",
      "SELECT min(seq) FROM audit"
      " WHERE kind IN ('approve', 'watch', 'deny', 'draft') AND " THAT_DRAFT_WAITS },
    { "has private content that was never recorded",
      "SELECT min(seq) FROM audit_content LEFT JOIN audit USING (seq)"
      " WHERE length(content_hash) IS NOT 32" },
    { "is missing: a record is stored before the first",
      "SELECT 0 FROM audit WHERE seq < 1" },
    { "is missing: a record is stored that has no place in the chain",
      "SELECT " NEXT " WHERE " NEXT " != (SELECT count(*) + 1 FROM audit NOT INDEXED)" },
};

/* clang-format on */

static const char damaged[] = "cannot be compared with the database, which is damaged";

static void sha256(sqlite3_context *context, int count, sqlite3_value **values)
{
    (void)count;
    char digest[DIGEST_CHARS + 1];
    const void *bytes = sqlite3_value_blob(values[0]);
    digest_of(slice_of_bytes(bytes_of(bytes, (size_t)sqlite3_value_bytes(values[0]))), digest);
    sqlite3_result_text(context, digest, -1, SQLITE_TRANSIENT);
}

/* A verdict names only the earliest record that has a problem. */
static void note_problem(struct verdict *verdict, uint64_t seq, const char *problem)
{
    if (verdict->problem == NULL || seq < verdict->bad) {
        verdict->bad = seq;
        verdict->problem = problem;
    }
}

void stored_check(sqlite3 *log, struct verdict *verdict)
{
    sqlite3_create_function(log, "sha256", 1, SQLITE_UTF8, NULL, sha256, NULL, NULL);
    for (size_t i = 0; i < COUNT(questions); i++) {
        sqlite3_stmt *row = NULL;
        sqlite3_prepare_v2(log, questions[i].sql, -1, &row, NULL);
        sqlite3_bind_int64(row, 1, (int64_t)(verdict->head.seq + 1));
        int step = sqlite3_step(row);
        if (step == SQLITE_ROW) {
            if (sqlite3_column_type(row, 0) != SQLITE_NULL)
                note_problem(verdict, (uint64_t)sqlite3_column_int64(row, 0), questions[i].problem);
        } else if (step != SQLITE_DONE) {
            note_problem(verdict, verdict->head.seq, damaged); /* no answer is never a pass */
        }
        sqlite3_finalize(row);
    }
}

void stored_check_pages(sqlite3 *log, struct verdict *verdict)
{
    struct arena arena = { 0 };
    if (verdict->problem == NULL &&
        strcmp(log_lookup(log, &arena, "PRAGMA integrity_check(1)"), "ok") != 0) {
        verdict->bad = verdict->head.seq;
        verdict->problem = damaged;
    }
    arena_free(&arena);
}
