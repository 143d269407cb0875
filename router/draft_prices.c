#include "router/draft_prices.h"

#include <string.h>

#include "airlock/brief.h"
#include "airlock/fitting.h"
#include "router/drafts.h"
#include "router/topics.h"

/* More would make each of the web's words dearer, and the oldest are seldom wanted. */
#define WEB_WORDS_BYTES (32 * KIB)
enum { SENT_DRAFTS = 20 };

static void add_notes(struct known *known, struct store *store, struct arena *arena)
{
    sqlite3_stmt *rows = store_query(store, "SELECT known FROM notes WHERE known != ''", NO_VALUES);
    while (store_next(store, rows))
        known_add_note(known, column_text(rows, 0, arena), arena);
}

/* These were the local agent's choice, but they have been paid for. */
static void add_sent(struct known *known, struct store *store, const char *source,
                     struct arena *arena)
{
    sqlite3_stmt *rows = store_query(store,
                                     "SELECT frozen FROM drafts WHERE source = ? AND state IN (?, "
                                     "?) ORDER BY rowid DESC LIMIT ?",
                                     TEXT(source), INT(PB__DRAFT__STATE__APPROVED),
                                     INT(PB__DRAFT__STATE__SENT), INT(SENT_DRAFTS));
    while (store_next(store, rows)) {
        struct error unreadable; /* then its details only cost more */
        const Pb__Draft *sent =
            codec_decode(&pb__draft__descriptor, column_slice(rows, 0), arena, &unreadable);
        for (size_t i = 0; sent != NULL && i < sent->n_details; i++)
            known_add_sent(known, sent->details[i], arena);
    }
}

struct known *known_gather(struct store *store, const Pb__Draft *draft, struct arena *arena)
{
    struct known *known = arena_alloc(arena, sizeof *known);
    add_notes(known, store, arena);
    add_sent(known, store, draft->source, arena);
    if (!draft->suggested)
        known_add_words(known, KNOWN_REQUEST_WORDS, slice_of(draft->request), arena);
    struct string_list said = topic_texts(store, draft->source, WEB_WORDS_BYTES, arena);
    for (size_t i = 0; i < said.count; i++) {
        known_add_words(known, KNOWN_WEB_WORDS, slice_of(said.items[i]), arena);
        known_add_words(known, KNOWN_WEB_NAMES, slice_of(said.items[i]), arena);
    }
    known_seal(known);
    return known;
}

void work_add_offers(struct store *store, Pb__Work *work, struct arena *arena)
{
    sqlite3_stmt *rows =
        store_query(store, "SELECT outward, known != '' FROM notes WHERE outward != ''", NO_VALUES);
    while (store_next(store, rows)) {
        Pb__Offer *offer = codec_new(&pb__offer__descriptor, arena);
        offer->text = column_text(rows, 0, arena);
        offer->known = sqlite3_column_int(rows, 1);
        ARENA_PUSH(arena, work->offers, work->n_offers, offer);
    }
}

static bool is_offered(struct store *store, const char *text, struct arena *arena)
{
    sqlite3_stmt *rows =
        store_query(store, "SELECT outward FROM notes WHERE outward != ''", NO_VALUES);
    while (store_next(store, rows)) {
        const char *note = column_text(rows, 0, arena);
        if (strcmp(note, text) == 0 || strcmp(note_value(note), text) == 0)
            return true;
    }
    return false;
}

bool notes_were_offered(struct store *store, const Pb__Draft *before, const Pb__Worked *untrusted,
                        struct arena *arena, struct error *err)
{
    for (size_t i = 0; i < untrusted->n_details; i++) {
        const Pb__Detail *detail = untrusted->details[i];
        if (detail->kind != PB__DETAIL__KIND__NOTE || draft_find_detail(before, detail) != NULL)
            continue;
        if (!is_offered(store, detail->value, arena))
            return fail(err, ERR_POLICY,
                        "The brief names a note that is not one of your shareable notes, so it was "
                        "refused. Add the note, or make a new brief.");
    }
    return true;
}

static bool open_meter(struct meter *meter, struct error *err)
{
    return meter_open(meter, path_in(PLACE_SHARE, "tables"), err);
}

static const char *digest_of_lists(const struct known *known, struct arena *arena)
{
    char *digest = arena_alloc(arena, DIGEST_CHARS + 1);
    struct buf lists = { 0 };
    known_write(known, &lists);
    digest_of(buf_slice(&lists), digest);
    buf_free(&lists);
    return digest;
}

static bool price(struct prices prices, Pb__Draft *draft, bool fit, struct arena *arena,
                  struct error *err)
{
    if (draft->level == PB__LEVEL__PROSE)
        return release_prepare(prices, draft, arena, err);
    if (fit && !fitting_hold_back(prices, draft, arena, err))
        return false;
    if (!release_prepare(prices, draft, arena, err))
        return false;
    draft->known_list = digest_of_lists(prices.known, arena);
    return fitting_describe(prices, draft, err);
}

bool draft_price(Pb__Draft *draft, const struct known *known, bool fit, struct arena *arena,
                 struct error *err)
{
    struct meter meter;
    if (!open_meter(&meter, err))
        return false;
    bool ok = price((struct prices){ &meter, known }, draft, fit, arena, err);
    meter_close(&meter);
    return ok;
}

const char *detail_as_note(const Pb__Detail *detail, struct arena *arena, struct error *err)
{
    if (detail->kind == PB__DETAIL__KIND__NOTE)
        return detail->value;
    struct meter meter;
    if (!open_meter(&meter, err))
        return NULL;
    uint64_t cost = 0;
    struct buf line = { 0 };
    bool is_valid = brief_read(&meter, detail, &cost, &line);
    meter_close(&meter);
    const char *text = arena_take(arena, &line);
    if (is_valid)
        return text;
    error_set(err, ERR_STORE, "That draft is damaged. Make a new one.", "");
    return NULL;
}

/* A proposed note must cross as a note. If any detail with the same words counted, the assistant
 * could say something for free by which of its details it had proposed. */
static void mark_note_paid(struct store *store, const char *crossed, struct arena *arena)
{
    store_run(store, "UPDATE notes SET known = outward WHERE outward = ?", TEXT(crossed));
    sqlite3_stmt *rows = store_query(
        store, "SELECT id, outward FROM notes WHERE outward != '' AND known = ''", NO_VALUES);
    struct string_list ids = { 0 };
    while (store_next(store, rows))
        if (strcmp(note_value(column_text(rows, 1, arena)), crossed) == 0)
            ARENA_PUSH(arena, ids.items, ids.count, column_text(rows, 0, arena));
    for (size_t i = 0; i < ids.count; i++) /* only its value crossed, so its label stays unknown */
        store_run(store, "UPDATE notes SET known = ? WHERE id = ?", TEXT(crossed),
                  TEXT(ids.items[i]));
}

bool notes_mark_paid(struct store *store, const Pb__Draft *draft, struct arena *arena,
                     struct error *err)
{
    for (size_t i = 0; i < draft->n_details; i++) {
        const Pb__Detail *detail = draft->details[i];
        if (detail->kind == PB__DETAIL__KIND__NOTE)
            mark_note_paid(store, detail->value, arena);
        /* The person chose which details to keep as notes, so those are paid for as details. */
        const char *line = detail_as_note(detail, arena, err);
        if (line == NULL)
            return false;
        store_run(store, "UPDATE notes SET known = outward WHERE outward = ? AND origin = ?",
                  TEXT(line), INT(PB__STORED_NOTE__ORIGIN__FROM_DRAFT));
    }
    return true;
}
