#include "tui/admin/audit/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/paths.h"
#include "schemas/approval.h"
#include "schemas/record_kinds.h"
#include "schemas/standing_approval.h"
#include "tui/admin/audit/lines.h"
#include "tui/kit/phrases.h"

/* What must be remembered from one record to a later one goes in a temporary database, so that
 * memory does not grow with the log. It holds only ids, digests and times. */
enum step {
    ADD_DRAFT,
    DECIDE_DRAFT,
    ADD_WATCH,
    RUN_WATCH,
    END_WATCH,
    MISS_CONTENT,
    EXPLAIN_MISSING,
    FIRST_MISSING,
    STEPS
};
static const char *const steps[] = {
    [ADD_DRAFT] = "INSERT OR IGNORE INTO drafts VALUES (?1, 0)",
    [DECIDE_DRAFT] = "UPDATE drafts SET decided = ?2 WHERE id = ?1 AND NOT decided",
    [ADD_WATCH] = "INSERT OR IGNORE INTO watches VALUES (?1, ?3, ?4, ?5, ?6, -1)",
    [RUN_WATCH] = ("UPDATE watches SET last_run = ?4 WHERE id = ?1 AND digest = ?3"
                   " AND ?4 > last_run AND ?5 >= start + ?4 * period AND ?5 < until"),
    [END_WATCH] = "DELETE FROM watches WHERE id = ?1",
    [MISS_CONTENT] = "INSERT OR IGNORE INTO missing VALUES (?1, ?2)",
    [EXPLAIN_MISSING] = "DELETE FROM missing WHERE owner = ?1",
    [FIRST_MISSING] = "SELECT min(seq) FROM missing",
};

struct check {
    struct log_trust trust;
    struct verdict *verdict; /* its head is the last good record so far */
    sqlite3 *notes;
    sqlite3_stmt *steps[STEPS];
    bool notes_failed;
};

static bool load_key(const char *state, const char *name, uint8_t out[static KEY_BYTES],
                     struct error *err)
{
    char *path = xasprintf("%s/keys/public/%s", state, name);
    struct buf key = { 0 };
    bool read = file_read(path, KEY_BYTES, &key, err);
    bool ok = read && key.len == KEY_BYTES;
    if (ok)
        memcpy(out, key.ptr, KEY_BYTES);
    else
        error_set(err, ERR_STORE, "A key is missing or damaged. Restore it from a backup.", path);
    buf_free(&key);
    free(path);
    return ok;
}

bool log_keys_load(struct log_keys *out, const char *state, struct error *err)
{
    if (!load_key(state, "router-sign", out->installation, err))
        return false;
    return load_key(state, "person-sign", out->person, err);
}

/* Whether it changed a row. */
static bool note(struct check *check, enum step step, const char *id, uint64_t seq)
{
    sqlite3_stmt *statement = check->steps[step];
    sqlite3_bind_text(statement, 1, id, -1, SQLITE_STATIC);
    sqlite3_bind_int64(statement, 2, (int64_t)seq);
    if (sqlite3_step(statement) != SQLITE_DONE)
        check->notes_failed = true;
    sqlite3_reset(statement);
    return sqlite3_changes(check->notes) > 0;
}

/* Each of these gives what is wrong with a record, or NULL. */
typedef const char *rule(struct check *check, const Pb__AuditRecord *record, const json_t *facts);

static const char *check_created(struct check *check, const Pb__AuditRecord *record,
                                 const json_t *facts)
{
    struct log_keys *keys = &check->verdict->head.keys;
    const struct log_trust *trust = &check->trust;
    if (record->seq != 1)
        return "starts the log a second time";
    if (!hex_read(slice_of(field_text(facts, "installation")), keys->installation, KEY_BYTES) ||
        !hex_read(slice_of(field_text(facts, "person_key")), keys->person, KEY_BYTES))
        return "names no keys";
    if (trust->checkpoint != NULL && memcmp(keys, &trust->checkpoint->keys, sizeof *keys) != 0)
        return "names other keys than the checkpoint does";
    if (trust->keys != NULL && memcmp(keys, trust->keys, sizeof *keys) != 0)
        return "names other keys than this home's";
    return NULL;
}

static const char *check_draft(struct check *check, const Pb__AuditRecord *record,
                               const json_t *facts)
{
    const char *replaced = field_text(facts, "replaces");
    if (replaced[0] != '\0' && !note(check, DECIDE_DRAFT, replaced, record->seq))
        return "edits a draft that was not waiting";
    if (!note(check, ADD_DRAFT, field_text(facts, "draft"), 0))
        return "repeats a draft";
    return NULL;
}

static const char *check_decision(struct check *check, const Pb__AuditRecord *record,
                                  const json_t *facts)
{
    if (!note(check, DECIDE_DRAFT, field_text(facts, "draft"), record->seq))
        return "decides a draft that was decided before, or never made";
    return NULL;
}

/* The person's signature of the record's text. `schedule` is NULL for a one-time approval. */
static const char *check_signed(struct check *check, const json_t *facts,
                                const Pb__Schedule *schedule)
{
    const struct log_keys *keys = &check->verdict->head.keys;
    const char *unsigned_words = "is an approval that you did not sign";
    if (schedule != NULL)
        unsigned_words = "is a watch that you did not sign";
    char digest[DIGEST_CHARS + 1];
    uint8_t signature[crypto_sign_BYTES];
    digest_of(slice_of(field_text(facts, "text")), digest);
    if (strcmp(digest, field_text(facts, "digest")) != 0)
        return "holds other text than was approved";
    if (!hex_read(slice_of(field_text(facts, "signature")), signature, sizeof signature))
        return unsigned_words;
    struct approval approval = { keys->installation, field_text(facts, "draft"), digest };
    struct slice signature_bytes = { (const char *)signature, sizeof signature };
    bool is_signed;
    if (schedule == NULL)
        is_signed = approval_verify(approval, signature_bytes, keys->person);
    else
        is_signed = standing_approval_verify(approval, schedule, signature_bytes, keys->person);
    if (!is_signed)
        return unsigned_words;
    check->verdict->approvals++;
    return NULL;
}

static const char *check_approval(struct check *check, const Pb__AuditRecord *record,
                                  const json_t *facts)
{
    const char *problem = check_signed(check, facts, NULL);
    if (problem != NULL)
        return problem;
    return check_decision(check, record, facts);
}

static const char *check_watch(struct check *check, const Pb__AuditRecord *record,
                               const json_t *facts)
{
    Pb__Schedule schedule = PB__SCHEDULE__INIT;
    schedule.period = field_number(facts, "period");
    schedule.start = field_number(facts, "start");
    schedule.until = field_number(facts, "until");
    const char *problem = check_signed(check, facts, &schedule);
    if (problem != NULL)
        return problem;

    sqlite3_stmt *add = check->steps[ADD_WATCH];
    sqlite3_bind_text(add, 3, field_text(facts, "digest"), -1, SQLITE_TRANSIENT);
    sqlite3_bind_int64(add, 4, schedule.period);
    sqlite3_bind_int64(add, 5, schedule.start);
    sqlite3_bind_int64(add, 6, schedule.until);
    note(check, ADD_WATCH, field_text(facts, "draft"), 0);
    return check_decision(check, record, facts);
}

static const char *check_watch_run(struct check *check, const Pb__AuditRecord *record,
                                   const json_t *facts)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(slice_of(field_text(facts, "text")), digest);
    sqlite3_stmt *run = check->steps[RUN_WATCH];
    sqlite3_bind_text(run, 3, digest, -1, SQLITE_TRANSIENT);
    sqlite3_bind_int64(run, 4, field_number(facts, "run"));
    sqlite3_bind_int64(run, 5, record->time);
    if (!note(check, RUN_WATCH, field_text(facts, "watch"), 0))
        return "is a run that no watch of yours allowed, with that text and at that time";
    return NULL;
}

static const char *check_watch_end(struct check *check, const Pb__AuditRecord *record,
                                   const json_t *facts)
{
    (void)record;
    if (!note(check, END_WATCH, field_text(facts, "watch"), 0))
        return "ends a watch that was ended before, or never signed";
    return NULL;
}

static const char *check_meaning(struct check *check, const Pb__AuditRecord *record)
{
    static const struct {
        enum record_kind_id kind;
        rule *check;
    } rules[] = {
        { RECORD_CREATED, check_created },     { RECORD_DRAFT, check_draft },
        { RECORD_DENY, check_decision },       { RECORD_APPROVE, check_approval },
        { RECORD_WATCH, check_watch },         { RECORD_WATCH_RUN, check_watch_run },
        { RECORD_WATCH_END, check_watch_end },
    };
    if (kind_is(record->kind, RECORD_DAMAGE))
        return "was added to a log that had been cut, emptied or changed";
    if (record->seq == 1 && !kind_is(record->kind, RECORD_CREATED))
        return "is not the start of a log";
    if (kind_is(record->kind, RECORD_FORGET))
        note(check, EXPLAIN_MISSING, record->conversation, 0);
    for (size_t i = 0; i < COUNT(rules); i++) {
        if (!kind_is(record->kind, rules[i].kind))
            continue;
        json_t *facts = json_loads(record->facts, JSON_REJECT_DUPLICATES, NULL);
        if (facts == NULL)
            return "cannot be read";
        const char *problem = rules[i].check(check, record, facts);
        json_decref(facts);
        return problem;
    }
    return NULL;
}

static bool is_hash(ProtobufCBinaryData bytes, const uint8_t hash[static AUDIT_HASH_BYTES])
{
    return bytes.len == AUDIT_HASH_BYTES && memcmp(bytes.data, hash, AUDIT_HASH_BYTES) == 0;
}

/* Content may be missing only if a later record forgets its owner: the conversation or, for a draft
 * that was made from a file, the draft itself. */
static void note_missing_content(struct check *check, const Pb__AuditRecord *record)
{
    check->verdict->absent++;
    if (record->conversation[0] != '\0') {
        note(check, MISS_CONTENT, record->conversation, record->seq);
        return;
    }
    json_t *facts = json_loads(record->facts, 0, NULL);
    note(check, MISS_CONTENT, field_text(facts, "draft"), record->seq);
    json_decref(facts);
}

static const char *check_content(struct check *check, const Pb__AuditRecord *record)
{
    if (record->content[0] != '\0' || record->salt.len > 0) {
        uint8_t hash[AUDIT_HASH_BYTES];
        audit_content_hash(slice_of_bytes(record->salt), record->content, hash);
        if (!is_hash(record->content_hash, hash))
            return "has private content that was changed";
    } else if (record->content_hash.len > 0) {
        note_missing_content(check, record);
    }
    return NULL;
}

static const char *check_record(struct check *check, const Pb__AuditRecord *record)
{
    struct checkpoint *head = &check->verdict->head;
    const struct checkpoint *kept = check->trust.checkpoint;
    if (record->seq != head->seq + 1)
        return "is missing, or out of order";
    audit_record_hash(head->hash, record, head->hash);
    if (!is_hash(record->hash, head->hash))
        return "was changed or moved";
    const char *problem = check_content(check, record);
    if (problem == NULL)
        problem = check_meaning(check, record);
    if (problem != NULL)
        return problem;
    if (kept != NULL && kept->seq == record->seq && !is_hash(record->hash, kept->hash))
        return "is not what the checkpoint saw, so the log was rolled back or rewritten";
    return NULL;
}

static void condemn(struct verdict *verdict, uint64_t seq, const char *problem)
{
    if (verdict->problem == NULL && problem != NULL) {
        verdict->problem = problem;
        verdict->bad = seq;
    }
}

static bool take_record(void *context, const Pb__AuditRecord *record)
{
    struct check *check = context;
    struct verdict *verdict = check->verdict;
    condemn(verdict, verdict->head.seq + 1, check_record(check, record));
    if (verdict->problem != NULL)
        return false;
    verdict->head.seq++;
    return true;
}

static void check_head(struct check *check, const Pb__AuditHead *head)
{
    struct verdict *verdict = check->verdict;
    uint64_t last = verdict->head.seq;
    const struct checkpoint *kept = check->trust.checkpoint;
    if (last == 0 || head->seq > last || (kept != NULL && kept->seq > last))
        condemn(verdict, last + 1, "is missing: the log was cut or emptied");
    else if (head->seq == 0)
        condemn(verdict, last + 1, "or the signed head is missing: the log was cut");
    else if (head->seq < last)
        condemn(verdict, head->seq + 1, "comes after the signed head, so it was slipped in");
    else if (!is_hash(head->hash, verdict->head.hash) ||
             !audit_head_signed(head, verdict->head.keys.installation))
        condemn(verdict, last, "is not signed: the log was cut here, or rewritten up to here");
    else
        memcpy(verdict->head.signature, head->signature.data, crypto_sign_BYTES);
}

static void check_missing(struct check *check)
{
    sqlite3_stmt *row = check->steps[FIRST_MISSING];
    if (sqlite3_step(row) != SQLITE_ROW)
        check->notes_failed = true;
    if (check->notes_failed)
        return;
    int64_t first_missing = sqlite3_column_int64(row, 0);
    if (first_missing > 0)
        condemn(check->verdict, (uint64_t)first_missing,
                "has lost its private content, which you did not ask to forget");
}

static struct check check_begin(struct log_trust trust, struct verdict *verdict)
{
    struct check check = { .trust = trust, .verdict = verdict, .notes_failed = sodium_init() < 0 };
    *verdict = (struct verdict){ 0 };
    sqlite3_open(":memory:", &check.notes);
    sqlite3_exec(check.notes,
                 "PRAGMA journal_mode = OFF; BEGIN;"
                 "CREATE TABLE drafts (id PRIMARY KEY, decided) WITHOUT ROWID;"
                 "CREATE TABLE watches (id PRIMARY KEY, digest, period, start, until, last_run);"
                 "CREATE TABLE missing (owner PRIMARY KEY, seq) WITHOUT ROWID",
                 NULL, NULL, NULL);
    for (int i = 0; i < STEPS; i++)
        sqlite3_prepare_v2(check.notes, steps[i], -1, &check.steps[i], NULL);
    return check;
}

static bool check_end(struct check *check, struct error *err)
{
    for (int i = 0; i < STEPS; i++)
        sqlite3_finalize(check->steps[i]);
    sqlite3_close(check->notes);
    if (check->notes_failed)
        return fail(err, ERR_FILE, "The check ran out of memory. Close some programs.");
    return true;
}

bool verify_log(sqlite3 *log, struct log_trust trust, struct verdict *out, struct error *err)
{
    struct arena arena = { 0 };
    struct check check = check_begin(trust, out);
    log_freeze(log);
    if (!log_each(log, (struct log_filter){ 0 }, take_record, &check, err))
        condemn(out, out->head.seq + 1, "cannot be read, because the database is damaged");
    Pb__AuditHead head = log_head(log, &arena);
    check_head(&check, &head);
    check_missing(&check);
    if (out->problem == NULL)
        stored_check(log, out);
    log_thaw(log);
    arena_free(&arena);
    return check_end(&check, err);
}

bool verify_home(sqlite3 *log, const struct checkpoint *checkpoint, struct verdict *out,
                 struct error *err)
{
    struct log_keys keys;
    if (!log_keys_load(&keys, path_in(PLACE_STATE, ""), err))
        return false;
    return verify_log(log, (struct log_trust){ &keys, checkpoint }, out, err);
}

bool verify_export(const char *path, struct log_trust trust, struct verdict *out, struct error *err)
{
    struct lines lines;
    struct check check = check_begin(trust, out);
    bool ok = lines_read(&lines, path, take_record, &check, err);
    if (lines.unreadable)
        condemn(out, out->head.seq + 1, "cannot be read: its line is damaged, or out of place");
    check_head(&check, &lines.head);
    if (!lines.public_only)
        check_missing(&check);
    if (!check_end(&check, err))
        return false;
    return ok;
}

const char *verdict_words(const struct verdict *verdict, struct arena *arena)
{
    if (verdict->problem != NULL)
        return arena_printf(arena, "The audit log does NOT verify: record %" PRIu64 " %s.",
                            verdict->bad, verdict->problem);
    return arena_printf(arena, "The audit log is intact: %s, with %s that you signed.",
                        counted(verdict->head.seq, "record", arena),
                        counted(verdict->approvals, "approval", arena));
}
