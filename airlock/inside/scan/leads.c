#include "airlock/inside/scan/leads.h"

#include <string.h>

#include "airlock/inside/scan/identifiers.h"
#include "airlock/inside/scan/prints.h"
#include "base/clock.h"

/* Nearly all slots are empty, so that a print that is not ours costs one load. */
enum { SLOTS_PER_LEAD = 64, SLOT_BITS_MIN = 12, SLOT_BITS_MAX = 23 };
enum { PRINT_BITS = 32, LEAST_GROWTH = 256, ROWS_BETWEEN_CLOCKS = 256 };

static void add(struct leads *leads, enum lead_kind kind, const struct window *window, size_t end)
{
    if (leads->count == leads->room) {
        leads->room = 2 * leads->room + LEAST_GROWTH;
        leads->at = xreallocarray(leads->at, leads->room, sizeof(struct lead));
    }
    leads->at[leads->count++] = (struct lead){ .print = print_of(window->hash),
                                               .first = (uint32_t)(end - window->width),
                                               .kind = (uint8_t)kind,
                                               .count = (uint8_t)window->width };
}

static void add_runs(struct leads *leads, const struct letters *letters, size_t width,
                     bool only_unspaced)
{
    struct window window = window_of(width);
    size_t run = 0;
    for (size_t end = 1; end <= letters->count; end++) {
        int32_t letter = letters->at[end - 1].folded;
        window_add(&window, letter);
        bool breaks = letter == 0 || (only_unspaced && !letter_is_unspaced(letter));
        run++;
        if (breaks)
            run = 0;
        if (run >= width)
            add(leads, LEAD_RUN, &window, end);
    }
}

static void add_unstyled_runs(struct leads *leads, const struct unstyled *unstyled)
{
    struct window window = window_of(TILE);
    for (size_t end = 1; end <= unstyled->count; end++) {
        window_add(&window, unstyled->at[end - 1].folded);
        if (end >= TILE)
            add(leads, LEAD_UNSTYLED_RUN, &window, end);
    }
}

/* A short identifier counts only where it stands by itself. */
static void add_identifiers(struct leads *leads, const struct letters *letters, size_t width)
{
    const struct letter *at = letters->at;
    struct window window = window_of(width);
    size_t run = 0;
    size_t since_digit = width;
    for (size_t end = 1; end <= letters->count; end++) {
        int32_t letter = at[end - 1].folded;
        window_add(&window, letter);
        run++;
        if (letter == 0)
            run = 0;
        since_digit++;
        if (letter_is_digit(letter))
            since_digit = 0;
        bool holds_a_digit = since_digit < width;
        if (run < width || !holds_a_digit)
            continue;
        bool stands_by_itself = at[end - width].starts && at[end].starts;
        if (width == IDENTIFIER_PART || stands_by_itself)
            add(leads, LEAD_IDENTIFIER, &window, end);
    }
}

/* Makes the hash table: a slot holds the first of its leads, counted from 1. */
static void fill_slots(struct leads *leads, struct arena *arena)
{
    size_t slots_wanted = SLOTS_PER_LEAD * leads->count;
    unsigned bits = SLOT_BITS_MIN;
    while (bits < SLOT_BITS_MAX && ((size_t)1 << bits) < slots_wanted)
        bits++;
    leads->shift = PRINT_BITS - bits;
    leads->slots = arena_alloc(arena, sizeof(uint32_t) << bits);
    for (size_t i = 0; i < leads->count; i++) {
        uint32_t *slot = &leads->slots[leads->at[i].print >> leads->shift];
        leads->at[i].next = *slot;
        *slot = (uint32_t)i + 1;
    }
}

struct leads leads_of(const struct letters *letters, const struct unstyled *unstyled,
                      struct arena *arena)
{
    struct leads leads = { 0 };
    add_runs(&leads, letters, TILE, false);
    add_runs(&leads, letters, UNSPACED_TILE, true);
    add_unstyled_runs(&leads, unstyled);
    for (size_t width = IDENTIFIER_MIN; width <= IDENTIFIER_PART; width++)
        add_identifiers(&leads, letters, width);
    fill_slots(&leads, arena);
    return leads;
}

/* A lead that is no longer wanted is taken out, so that a line in every file costs little. */
static void try_print(struct leads *leads, uint32_t print, const struct follower *follower,
                      bool kinds[static LEAD_KINDS])
{
    for (uint32_t *link = &leads->slots[print >> leads->shift]; *link != 0;) {
        struct lead *lead = &leads->at[*link - 1];
        if (lead->print == print && !kinds[lead->kind]) {
            if (!follower->wants(follower->context, lead)) {
                *link = lead->next;
                continue;
            }
            kinds[lead->kind] = true;
            if (lead->followed < UINT16_MAX)
                lead->followed++;
        }
        link = &lead->next;
    }
}

/* Whether any of the row's prints is wanted. */
static bool try_row(struct leads *leads, sqlite3_stmt *row, const struct follower *follower,
                    bool kinds[static LEAD_KINDS])
{
    const char *bytes = sqlite3_column_blob(row, 1);
    size_t count = (size_t)sqlite3_column_bytes(row, 1) / sizeof(uint32_t);
    for (size_t i = 0; i < count; i++) {
        uint32_t print;
        memcpy(&print, bytes + i * sizeof print, sizeof print);
        if (leads->slots[print >> leads->shift] != 0)
            try_print(leads, print, follower, kinds);
    }
    return kinds[LEAD_IDENTIFIER] || kinds[LEAD_RUN] || kinds[LEAD_UNSTYLED_RUN];
}

static const char *column_text(sqlite3_stmt *row, int column, struct arena *arena)
{
    struct slice text = { (const char *)sqlite3_column_text(row, column), 0 };
    text.len = (size_t)sqlite3_column_bytes(row, column);
    if (text.len > 0 && utf8_valid(text))
        return text.ptr;
    return utf8_repaired(arena, text);
}

static bool compare_stretch(sqlite3_stmt *stretch, int64_t id, const struct follower *follower,
                            const bool kinds[static LEAD_KINDS])
{
    sqlite3_reset(stretch);
    sqlite3_bind_int64(stretch, 1, id);
    if (sqlite3_step(stretch) != SQLITE_ROW)
        return false;
    struct arena arena = { 0 };
    const char *path = column_text(stretch, 0, &arena);
    const char *text = column_text(stretch, 1, &arena);
    follower->compare(follower->context, path, slice_of(text), kinds);
    arena_free(&arena);
    return clock_ms() <= follower->deadline_ms;
}

static bool follow_rows(struct leads *leads, sqlite3_stmt *rows, sqlite3_stmt *stretch,
                        const struct follower *follower)
{
    for (size_t count = 1;; count++) {
        int step = sqlite3_step(rows);
        if (step != SQLITE_ROW)
            return step == SQLITE_DONE;
        bool kinds[LEAD_KINDS] = { false };
        bool is_wanted = try_row(leads, rows, follower, kinds);
        if (is_wanted && !compare_stretch(stretch, sqlite3_column_int64(rows, 0), follower, kinds))
            return false;
        if (count % ROWS_BETWEEN_CLOCKS == 0 && clock_ms() > follower->deadline_ms)
            return false;
    }
}

bool leads_follow(struct leads *leads, sqlite3 *index, const struct follower *follower)
{
    sqlite3_stmt *rows = NULL;
    sqlite3_stmt *stretch = NULL;
    sqlite3_prepare_v2(index, "SELECT stretch, bytes FROM prints", -1, &rows, NULL);
    sqlite3_prepare_v2(index, "SELECT path, text FROM stretches WHERE id = ?", -1, &stretch, NULL);
    bool all = rows != NULL && stretch != NULL;
    if (all && leads->count > 0)
        all = follow_rows(leads, rows, stretch, follower);
    sqlite3_finalize(rows);
    sqlite3_finalize(stretch);
    return all;
}
