#include "router/drafts.h"

#include <string.h>
#include <time.h>

#include "base/utf8.h"
#include "router/audit.h"
#include "router/messages.h"

#define SELECT_DRAFTS "SELECT frozen, state, conversation FROM drafts "

/* The frozen form never changes, so what happened to the draft since has columns of its own. */
static Pb__Draft *draft_read(sqlite3_stmt *row, struct arena *arena, struct error *err)
{
    Pb__Draft *draft = codec_decode(&pb__draft__descriptor, column_slice(row, 0), arena, err);
    if (draft == NULL)
        return NULL;
    draft->state = (Pb__Draft__State)sqlite3_column_int(row, 1);
    draft->conversation = column_text(row, 2, arena);
    return draft;
}

Pb__Draft *draft_find(struct store *store, const char *id, struct arena *arena, struct error *err)
{
    sqlite3_stmt *row = store_query(store, SELECT_DRAFTS "WHERE id = ?", TEXT(id));
    if (store_next(store, row))
        return draft_read(row, arena, err);
    error_set(err, ERR_NOT_FOUND, "There is no such draft. See them with: airlock drafts", id);
    return NULL;
}

/* An approval is used up, but its turn can be retried while the conversation is on the web side. */
static void explain_unanswered(struct store *store, const Pb__Draft *draft, struct error *err)
{
    if (conversation_is_on_web(store, draft->conversation))
        error_format(err, ERR_POLICY,
                     "That draft was approved already. The web side has not answered it yet, which "
                     "needs no new approval.",
                     "try: airlock retry %s", draft->conversation);
    else
        error_set(err, ERR_POLICY,
                  "That draft was approved already, and its conversation was moved or forgotten "
                  "before the web side answered. To ask again, make a new draft.",
                  "");
}

Pb__Draft *draft_find_pending(struct store *store, const char *id, struct arena *arena,
                              struct error *err)
{
    Pb__Draft *draft = draft_find(store, id, arena, err);
    if (draft == NULL || draft->state == PB__DRAFT__STATE__PENDING)
        return draft;
    if (draft->state == PB__DRAFT__STATE__APPROVED) {
        explain_unanswered(store, draft, err);
        return NULL;
    }
    const char *state = codec_enum_name(&pb__draft__state__descriptor, draft->state, ' ', arena);
    error_format(err, ERR_POLICY, "A draft is decided once. Make a new one to send it again.",
                 "this one was %s", state);
    return NULL;
}

bool draft_show(struct call *call, struct error *err)
{
    Pb__Draft *draft =
        draft_find(call->router->store, call->request->show_draft->id, &call->arena, err);
    if (draft == NULL)
        return false;
    return reply_commit(call, REPLY(DRAFT, draft, draft), err);
}

bool draft_list(struct call *call, struct error *err)
{
    const Pb__ListDrafts *wanted = call->request->list_drafts;
    struct store *store = call->router->store;
    sqlite3_stmt *rows =
        store_query(store,
                    SELECT_DRAFTS "WHERE (?1 OR state = ?2) "
                                  "AND (?3 = '' OR source = ?3) "
                                  "ORDER BY rowid DESC",
                    INT(wanted->all), INT(PB__DRAFT__STATE__PENDING), TEXT(wanted->source));
    Pb__Drafts page = PB__DRAFTS__INIT;
    while (call->arena.used < 4 * PAGE_BYTES && store_next(store, rows)) {
        Pb__Draft *draft = draft_read(rows, &call->arena, err);
        if (draft == NULL)
            return false;
        ARENA_PUSH(&call->arena, page.items, page.n_items, draft);
    }
    return reply_commit(call, REPLY(DRAFTS, drafts, &page), err);
}

static bool is_same(const Pb__Detail *one, const Pb__Detail *other)
{
    return one->kind == other->kind && strcmp(one->value, other->value) == 0;
}

const Pb__Detail *draft_find_detail(const Pb__Draft *draft, const Pb__Detail *wanted)
{
    for (size_t i = 0; i < draft->n_details; i++)
        if (is_same(draft->details[i], wanted))
            return draft->details[i];
    for (size_t i = 0; i < draft->n_held_back; i++)
        if (is_same(draft->held_back[i]->detail, wanted))
            return draft->held_back[i]->detail;
    return NULL;
}

bool draft_can_be_read(const Pb__Draft *draft, const struct settings *settings, struct error *err)
{
    long chars = settings_number(settings, "airlock.prose_chars");
    size_t len = utf8_count(slice_of(draft->text));
    if (draft->level == PB__LEVEL__PROSE && !settings_on(settings, "airlock.prose"))
        return fail(err, ERR_POLICY,
                    "The setting airlock.prose is off, so only briefs may go out. Make a brief.");
    if (len > (size_t)chars)
        return fail_with(err, ERR_LIMIT,
                         "That is too long to check by reading. Ask for a shorter plan, send only "
                         "a part of the text, or make a brief.",
                         "%zu characters; airlock.prose_chars allows %ld", len, chars);
    return true;
}

void draft_put_price(json_t *facts, const Pb__Draft *draft)
{
    json_put_enum(facts, "level", &pb__level__descriptor, draft->level);
    json_put_number(facts, "bits", draft->bits);
    json_put_number(facts, "person_bits", draft->person_bits);
    json_put_text(facts, "word_list", draft->word_list);
    json_put_number(facts, "timing_bits", draft->timing_bits);
    if (draft->allowed_more)
        json_put_number(facts, "allowed_bits", draft->budget);
    if (draft->follows > 0)
        json_put_number(facts, "follows", draft->follows);
}

static json_t *describe_removals(const Pb__Draft *draft)
{
    json_t *list = json_array();
    for (size_t i = 0; i < draft->n_removed; i++) {
        const Pb__Removal *removal = draft->removed[i];
        json_t *item = json_object();
        json_put_enum(item, "kind", &pb__removal__kind__descriptor, removal->kind);
        json_put_text(item, "text", removal->text);
        json_put_text(item, "decoded", removal->decoded);
        json_put_number(item, "count", removal->count);
        json_array_append_new(list, item);
    }
    return list;
}

static json_t *describe_findings(const Pb__Draft *draft)
{
    json_t *list = json_array();
    for (size_t i = 0; i < draft->n_findings; i++) {
        const Pb__Finding *finding = draft->findings[i];
        json_t *item = json_object();
        json_put_enum(item, "kind", &pb__finding__kind__descriptor, finding->kind);
        json_put_text(item, "text", finding->text);
        json_put_text(item, "note", finding->note);
        json_array_append_new(list, item);
    }
    return list;
}

/* Until a draft is approved, even its digest is private: a short text could be guessed from it. */
static void record_draft(struct router *router, const Pb__Draft *draft, struct slice frozen)
{
    json_t *facts = json_object();
    json_put_text(facts, "draft", draft->id);
    draft_put_price(facts, draft);
    json_put_text(facts, "replaces", draft->replaces);

    char frozen_digest[DIGEST_CHARS + 1]; /* lets `audit verify` check the stored draft */
    digest_of(frozen, frozen_digest);
    json_t *content = json_object();
    json_put_text(content, "text", draft->text);
    json_put_text(content, "original", draft->original);
    json_put_text(content, "file", draft->file);
    json_put_text(content, "frozen", frozen_digest);
    if (draft->known_list[0] != '\0') /* likewise private: the request is among the known words */
        json_put_text(content, "known_list", draft->known_list);
    json_object_set_new(content, "removed", describe_removals(draft));
    json_object_set_new(content, "findings", describe_findings(draft));

    /* The log lets a conversation's content go only all at once. So a draft that may have to go
     * sooner is recorded by itself, and only names the conversation as its owner. */
    const char *conversation = draft->source;
    const char *owner = draft->owner;
    if (draft->erase_if_denied && draft->source[0] != '\0') {
        conversation = "";
        owner = draft->source;
    }
    if (owner[0] != '\0')
        json_put_text(facts, "owner", owner);
    audit_append(router, RECORD_DRAFT, conversation, facts, content);
}

/* Text that was stopped on its way out of a chat, and any password, is not worth keeping once the
 * person has said no. An edit inherits the mark, since it keeps the original. */
static void mark_for_erasing(Pb__Draft *draft)
{
    if (draft->typed || draft->owner[0] != '\0')
        draft->erase_if_denied = true;
    for (size_t i = 0; i < draft->n_findings; i++)
        if (draft->findings[i]->kind == PB__FINDING__KIND__KEY_OR_PASSWORD)
            draft->erase_if_denied = true;
}

void draft_freeze(struct router *router, Pb__Draft *draft, struct arena *arena)
{
    char *id = arena_alloc(arena, ID_CHARS + 1);
    id_random(id);
    char *digest = arena_alloc(arena, DIGEST_CHARS + 1);
    digest_of(slice_of(draft->text), digest);
    draft->id = id;
    draft->digest = digest;
    draft->created = time(NULL);
    mark_for_erasing(draft);

    struct buf frozen = { 0 };
    codec_encode(draft, &frozen);
    store_run(router->store, "INSERT INTO drafts (id, source, frozen) VALUES (?, nullif(?, ''), ?)",
              TEXT(id), TEXT(draft->source), BLOB(buf_slice(&frozen)));
    record_draft(router, draft, buf_slice(&frozen));
    buf_free(&frozen);
}

void draft_decide(struct store *store, const char *id, Pb__Draft__State state,
                  const char *conversation)
{
    store_run(store, "UPDATE drafts SET state = ?, conversation = nullif(?, '') WHERE id = ?",
              INT(state), TEXT(conversation), TEXT(id));
}

void draft_mark_sent(struct store *store, const char *conversation)
{
    store_run(store, "UPDATE drafts SET state = ? WHERE conversation = ? AND state = ?",
              INT(PB__DRAFT__STATE__SENT), TEXT(conversation), INT(PB__DRAFT__STATE__APPROVED));
}
