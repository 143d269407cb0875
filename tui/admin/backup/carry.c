/* There are two ways to keep this home's log.
 *
 * Usually it goes on from the backup's. Then its later records are added as they are, so that it is
 * one log, and every checkpoint of it still holds. What they decided is done again.
 *
 * Otherwise it is damaged, lost or another home's. Then each record of something that left, if it
 * can still be read, is copied into a `recovered` record. A home that has lost its own log may
 * have sent the backup's waiting drafts, so there they are withdrawn. On a new machine they wait
 * on. The backup's watches are ended in both, since they would go on with no new signature. */
#include "tui/admin/backup/carry.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/history.h"
#include "schemas/airlock.pb-c.h"
#include "tui/admin/audit/entry.h"
#include "tui/admin/backup/log_writer.h"

/* A damaged log is taken to have ended when so many records in a row cannot be read. */
enum { MISSES_MAX = 10000 };

struct carrying {
    struct log_writer writer;
    sqlite3 *present; /* this home's database, in whatever state it is */
    const char *unpacked;
    struct log_keys keys; /* the backup's */
    uint64_t backup_end;  /* its last record */
    int64_t backup_time;  /* and when that was made */
    uint64_t last_read;   /* of this home's records */
    struct carried *out;
    struct arena arena;
};

static bool goes_out(const Pb__AuditRecord *record)
{
    return strcmp(kind_named(record->kind)->direction, "out") == 0;
}

static void decide(struct carrying *self, const char *draft, Pb__Draft__State state)
{
    writer_run(&self->writer, "UPDATE drafts SET state = %d WHERE id = %Q AND state = %d", state,
               draft, PB__DRAFT__STATE__PENDING);
}

static void make_local(struct carrying *self, const Pb__AuditRecord *move)
{
    writer_run(&self->writer,
               "UPDATE conversations SET side = 'local', moved_at = %lld "
               "WHERE id = %Q AND side = 'web'",
               move->time, move->conversation);
    if (sqlite3_changes(self->writer.db) > 0)
        writer_run(&self->writer,
                   "UPDATE messages SET moved_at = %lld "
                   "WHERE id = (SELECT max(id) FROM messages WHERE conversation = %Q)",
                   move->time, move->conversation);
}

/* A draft is decided once, and a move is final, whatever the backup says. */
static void repeat_effect(struct carrying *self, const Pb__AuditRecord *record, const json_t *facts)
{
    if (kind_is(record->kind, RECORD_APPROVE) || kind_is(record->kind, RECORD_WATCH))
        decide(self, field_text(facts, "draft"), PB__DRAFT__STATE__SENT);
    else if (kind_is(record->kind, RECORD_DENY))
        decide(self, field_text(facts, "draft"), PB__DRAFT__STATE__DENIED);
    else if (kind_is(record->kind, RECORD_DRAFT))
        decide(self, field_text(facts, "replaces"), PB__DRAFT__STATE__REPLACED);
    else if (kind_is(record->kind, RECORD_MOVE))
        make_local(self, record);
}

/* Private content goes when its owner is forgotten. An owner that the backup does not have is in no
 * list any more, so the restore forgets it. Only what left the house is kept. */
static bool loses_content(struct carrying *self, const Pb__AuditRecord *record, const json_t *facts)
{
    const char *owner = record->conversation;
    if (owner[0] == '\0')
        owner = field_text(facts, "draft");
    if (record->content[0] == '\0' || owner[0] == '\0' || goes_out(record))
        return false;
    if (writer_finds(&self->writer,
                     "SELECT 1 FROM conversations WHERE id = %Q "
                     "UNION ALL SELECT 1 FROM drafts WHERE id = %Q",
                     owner, owner))
        return false;
    writer_run(&self->writer, "INSERT OR IGNORE INTO gone VALUES (%Q)", owner);
    return true;
}

static bool continue_with(void *context, const Pb__AuditRecord *record)
{
    struct carrying *self = context;
    json_t *facts = json_loads(record->facts, 0, NULL);
    Pb__AuditRecord kept = *record;
    if (loses_content(self, record, facts))
        kept.content = "";
    writer_copy(&self->writer, &kept);
    repeat_effect(self, record, facts);
    json_decref(facts);
    self->out->records++;
    return !self->writer.failed;
}

/* Takes each id in turn. The query has a %Q for the one before. */
static const char *next_id(struct carrying *self, const char *query, const char *before)
{
    return log_lookup(self->writer.db, &self->arena, query, before);
}

static void forget_what_is_gone(struct carrying *self)
{
    const char *query = "SELECT min(id) FROM gone WHERE id > %Q";
    for (const char *id = next_id(self, query, ""); id[0] != '\0'; id = next_id(self, query, id))
        writer_append(&self->writer, RECORD_FORGET, time(NULL), id,
                      json_pack("{ss}", "via", "restore"));
}

/* The router then records each setting that the restore has turned back. */
static bool copy_recorded_settings(struct carrying *self)
{
    sqlite3_stmt *row = NULL;
    if (sqlite3_prepare_v2(self->present, "SELECT key, value FROM recorded_settings", -1, &row,
                           NULL) != SQLITE_OK)
        return false;
    writer_run(&self->writer, "DELETE FROM recorded_settings");
    while (sqlite3_step(row) == SQLITE_ROW)
        writer_run(&self->writer, "REPLACE INTO recorded_settings VALUES (%Q, %Q)",
                   sqlite3_column_text(row, 0), sqlite3_column_text(row, 1));
    return sqlite3_finalize(row) == SQLITE_OK;
}

/* The signed head proves the records only once the chain up to it has been verified too. */
static bool continue_log(struct carrying *self)
{
    struct error unreadable;
    struct log_filter later = { .after = self->backup_end };
    writer_run(&self->writer, "CREATE TEMP TABLE gone (id TEXT PRIMARY KEY)");
    if (!log_each(self->present, later, continue_with, self, &unreadable))
        return false;
    Pb__AuditHead head = log_head(self->present, &self->arena);
    if (!writer_ends_at(&self->writer, &head, self->keys.installation))
        return false;
    forget_what_is_gone(self);
    return copy_recorded_settings(self);
}

/* The same facts, with what the record was. `text` is what left, whatever its kind calls that. */
static json_t *facts_of_copy(const Pb__AuditRecord *record, struct arena *arena)
{
    json_t *facts = json_loads(record->facts, 0, NULL);
    if (!json_is_object(facts)) {
        json_decref(facts);
        facts = json_pack("{ss}", "text", record->facts);
    }
    if (kind_is(record->kind, RECORD_RECOVERED))
        return facts;
    json_t *subject = json_object_get(facts, kind_named(record->kind)->subject);
    if (json_is_string(subject) && json_object_get(facts, "text") == NULL)
        json_object_set(facts, "text", subject);
    json_object_set_new(facts, "was", json_string(record->kind));
    json_object_set_new(facts, "was_hash", json_string(hex_of(record->hash, arena)));
    return facts;
}

static bool recover(void *context, const Pb__AuditRecord *record)
{
    struct carrying *self = context;
    self->last_read = record->seq;
    if (!goes_out(record))
        return true;
    struct arena arena = { 0 };
    json_t *facts = facts_of_copy(record, &arena);
    const char *first_hash = field_text(facts, "was_hash");
    if (writer_finds(&self->writer, "SELECT 1 FROM held WHERE hash = %Q", first_hash)) {
        json_decref(facts);
    } else {
        writer_append(&self->writer, RECORD_RECOVERED, record->time, record->conversation, facts);
        self->out->records++;
    }
    arena_free(&arena);
    return !self->writer.failed;
}

/* A walk ends at the first bad page. Asked for one by one, the records behind it can be read. */
static void recover_past_damage(struct carrying *self)
{
    for (uint64_t seq = self->last_read + 1; seq - self->last_read <= MISSES_MAX; seq++) {
        struct arena arena = { 0 };
        struct error unreadable;
        const Pb__AuditRecord *record = log_record(self->present, seq, &arena, &unreadable);
        if (record != NULL && record->seq == seq)
            recover(self, record);
        arena_free(&arena);
    }
}

static void recover_what_left(struct carrying *self)
{
    /* What the backup has already, as it was first recorded or as a copy. */
    writer_run(&self->writer, "CREATE TEMP TABLE held (hash TEXT PRIMARY KEY)");
    writer_run(&self->writer,
               "INSERT OR IGNORE INTO held "
               "SELECT iif(kind = 'recovered' AND json_valid(facts),"
               "           json_extract(facts, '$.was_hash'), lower(hex(hash))) "
               "FROM audit WHERE instr(',%q,', ',' || kind || ',')",
               kinds_going("out", NULL, &self->arena));
    struct error unreadable;
    if (self->present == NULL)
        return;
    if (!log_each(self->present, (struct log_filter){ 0 }, recover, self, &unreadable))
        recover_past_damage(self);
}

static bool is_own_backup(const struct carrying *self)
{
    struct log_keys own;
    struct error no_keys;
    if (!log_keys_load(&own, path_in(PLACE_STATE, ""), &no_keys))
        return history_has_begun();
    return memcmp(own.installation, self->keys.installation, KEY_BYTES) == 0;
}

static void withdraw_waiting_drafts(struct carrying *self)
{
    const char *query = "SELECT min(id) FROM drafts WHERE state = 0 AND id > %Q";
    for (const char *id = next_id(self, query, ""); id[0] != '\0'; id = next_id(self, query, id)) {
        const char *source = next_id(self, "SELECT source FROM drafts WHERE id = %Q", id);
        decide(self, id, PB__DRAFT__STATE__DENIED);
        writer_append(&self->writer, RECORD_DENY, time(NULL), source,
                      json_pack("{ss ss}", "draft", id, "via", "restore"));
        self->out->withdrawn++;
    }
    /* A lookup that failed must not pass for the end of the list. */
    writer_run(&self->writer, "UPDATE drafts SET state = %d WHERE state = %d",
               PB__DRAFT__STATE__DENIED, PB__DRAFT__STATE__PENDING);
}

/* It asks the log itself, since a backup of an earlier release has no table of watches. */
static void end_watches(struct carrying *self)
{
    writer_run(&self->writer,
               "CREATE TEMP TABLE unended AS "
               "SELECT json_extract(facts, '$.draft') AS id, json_extract(facts, '$.text') AS text "
               "FROM audit WHERE kind = 'watch' AND json_extract(facts, '$.until') > %lld "
               "AND id NOT IN (SELECT json_extract(facts, '$.watch') FROM audit "
               "               WHERE kind = 'watch_end')",
               (long long)time(NULL));
    const char *query = "SELECT min(id) FROM unended WHERE id > %Q";
    for (const char *id = next_id(self, query, ""); id[0] != '\0'; id = next_id(self, query, id)) {
        const char *text = next_id(self, "SELECT text FROM unended WHERE id = %Q", id);
        writer_append(&self->writer, RECORD_WATCH_END, time(NULL), "",
                      json_pack("{ss ss ss}", "watch", id, "text", text, "via", "restore"));
        self->out->watches_ended++;
    }
    /* A lookup that failed must not pass for the end of the list. */
    if (writer_finds(&self->writer, "SELECT 1 WHERE (SELECT count(*) FROM unended) != %llu",
                     self->out->watches_ended)) {
        self->writer.failed = true;
        error_set(&self->writer.failure, ERR_STORE,
                  "That backup's watches could not be read, so nothing was changed. Use another.",
                  "");
    }
}

/* Our signature would make a log that was cut look whole, so we first say what we found. */
static void note_any_damage(struct carrying *self)
{
    Pb__AuditHead head = log_head(self->writer.db, &self->arena);
    if (!writer_ends_at(&self->writer, &head, self->keys.installation))
        writer_append(&self->writer, RECORD_DAMAGE, time(NULL), "",
                      json_pack("{ss}", "reason", "The log did not end with its signed head."));
}

static void begin(struct carrying *self, bool complete)
{
    *self->out = (struct carried){ .complete = complete };
    self->writer.failed = false;
    writer_run(&self->writer, "BEGIN");
    writer_find_end(&self->writer);
    self->backup_end = self->writer.seq;
    const char *made = log_lookup(self->writer.db, &self->arena,
                                  "SELECT time FROM audit WHERE seq = %llu", self->backup_end);
    self->backup_time = strtoll(made, NULL, 10);
}

/* Records the restore, and checks the log that has come of it all. */
static bool conclude(struct carrying *self, struct verdict *verdict, struct error *err)
{
    json_t *facts = json_pack("{sI sI sb sI}", "backup_records", (json_int_t)self->backup_end,
                              "backup_time", (json_int_t)self->backup_time, "complete",
                              self->out->complete, "kept", (json_int_t)self->out->records);
    writer_append(&self->writer, RECORD_RESTORE, time(NULL), "", facts);
    writer_sign(&self->writer, self->unpacked);
    if (self->writer.failed) {
        *err = self->writer.failure;
        return false;
    }
    return verify_log(self->writer.db, (struct log_trust){ .keys = &self->keys }, verdict, err);
}

/* On failure, all that it did is undone. */
static bool try_to_continue(struct carrying *self, struct verdict *verdict)
{
    struct error ignored; /* the other way will meet it too, if it is not this home's log's fault */
    begin(self, true);
    if (continue_log(self) && conclude(self, verdict, &ignored) && verdict->problem == NULL)
        return true;
    sqlite3_exec(self->writer.db, "ROLLBACK", NULL, NULL, NULL);
    return false;
}

static bool carry(struct carrying *self, struct verdict *verdict, struct error *err)
{
    bool backup_verified = verdict->problem == NULL;
    if (self->present != NULL && try_to_continue(self, verdict))
        return true;
    begin(self, false);
    note_any_damage(self);
    recover_what_left(self);
    end_watches(self);
    if (is_own_backup(self))
        withdraw_waiting_drafts(self);
    if (!conclude(self, verdict, err))
        return false;
    if (backup_verified && verdict->problem != NULL)
        return fail_with(err, ERR_FILE,
                         "That backup's keys do not fit its log, so nothing was changed. Use "
                         "another backup.",
                         "%s", verdict_words(verdict, &self->arena));
    return true;
}

/* NULL if there is none. One that will not open may still have records that can be read. */
static sqlite3 *open_present(void)
{
    const char *path = path_in(PLACE_STATE, DATABASE_NAME);
    if (access(path, F_OK) != 0)
        return NULL;
    sqlite3 *present = NULL;
    struct error damage;
    if (!log_open_file(&present, path, &damage)) /* this makes SQLite put up with a cut file */
        sqlite3_db_config(present, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, NULL);
    return present;
}

bool carry_log(const char *unpacked, struct verdict *verdict, struct carried *out,
               struct error *err)
{
    struct carrying self = { .unpacked = unpacked, .out = out };
    if (!log_keys_load(&self.keys, unpacked, err))
        return false;
    sqlite3_open(arena_printf(&self.arena, "%s/" DATABASE_NAME, unpacked), &self.writer.db);
    /* A crash throws this copy away, and exchange_commit() flushes it. */
    sqlite3_exec(self.writer.db,
                 "PRAGMA trusted_schema = OFF; PRAGMA journal_mode = MEMORY;"
                 "PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY",
                 NULL, NULL, NULL);
    self.present = open_present();
    bool ok = carry(&self, verdict, err);
    if (ok)
        writer_run(&self.writer, "COMMIT");
    if (ok && self.writer.failed) {
        *err = self.writer.failure;
        ok = false;
    }
    sqlite3_close(self.present);
    sqlite3_close(self.writer.db);
    arena_free(&self.arena);
    return ok;
}
