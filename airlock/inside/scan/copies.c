/* Compares the scanned text with local answers, attached files, and the stretches of the files that
 * the index leads to. The text is put in hash tables, and each source is streamed past them once.
 */
#include "airlock/inside/scan/copies.h"

#include <stdlib.h>
#include <unistd.h>

#include "airlock/inside/scan/identifiers.h"
#include "airlock/inside/scan/prints.h"
#include "ipc/attached.h"
#include "ipc/index_snapshot.h"

/* Letters that are known to be copied are looked for in this many places, for a longer copy. */
enum { PLACES_FOR_A_RUN = 16 };

static void make_places(struct search *search)
{
    struct arena *arena = search->scan->arena;
    size_t count = search->letters->count;
    size_t unstyled_count = search->unstyled.count;
    int32_t *letters = xcalloc(count + unstyled_count, sizeof *letters);
    for (size_t i = 0; i < count; i++) {
        letters[i] = search->letters->at[i].folded;
        if (letter_is_digit(letters[i]))
            search->has_digits = true;
    }
    search->seeds = places_of(letters, count, IDENTIFIER_MIN, arena);
    search->runs = places_of(letters, count, RUN, arena);

    /* Chinese says as much in fewer letters, so its runs are shorter. Other letters break them. */
    for (size_t i = 0; i < count; i++)
        if (!letter_is_unspaced(letters[i]))
            letters[i] = 0;
    search->unspaced_runs = places_of(letters, count, UNSPACED_RUN, arena);

    for (size_t i = 0; i < unstyled_count; i++)
        letters[i] = search->unstyled.at[i].folded;
    search->unstyled_runs = places_of(letters, unstyled_count, UNSTYLED_RUN, arena);
    free(letters);
    search->run_from = arena_alloc(arena, count * sizeof(struct source *));
    search->unstyled_from = arena_alloc(arena, (unstyled_count + 1) * sizeof(struct source *));
}

static void search_source(struct search *search, struct source source, bool for_identifiers,
                          bool for_runs)
{
    search->source = source;
    search->kept = NULL;
    if (for_identifiers)
        flag_copied_identifiers(search);
    if (for_runs)
        mark_copied_runs(search);
}

static void compare_stretch(void *context, const char *path, struct slice text,
                            const bool kinds[static LEAD_KINDS])
{
    struct source source = { PB__FINDING__KIND__COPIED_FROM_FILE, path, text };
    bool for_runs = kinds[LEAD_RUN] || kinds[LEAD_UNSTYLED_RUN];
    search_source(context, source, kinds[LEAD_IDENTIFIER], for_runs);
}

static bool wants_lead(void *context, const struct lead *lead)
{
    const struct search *search = context;
    if (lead->kind == LEAD_IDENTIFIER)
        return scan_is_new(search->scan,
                           letters_origin(search->letters->at + lead->first, lead->count));
    if (lead->followed < PLACES_FOR_A_RUN)
        return true;
    const struct source **from = lead->kind == LEAD_RUN ? search->run_from : search->unstyled_from;
    for (size_t i = lead->first; i < lead->first + lead->count; i++)
        if (from[i] == NULL)
            return true;
    return false;
}

static bool find_what_waits(struct search *search, sqlite3 *index)
{
    sqlite3_stmt *row = NULL;
    sqlite3_prepare_v2(index, "SELECT total(NOT for_ocr), total(for_ocr) FROM unindexed", -1, &row,
                       NULL);
    bool ok = sqlite3_step(row) == SQLITE_ROW;
    search->files_wait = sqlite3_column_int(row, 0) > 0;
    search->pictures_wait = sqlite3_column_int(row, 1) > 0;
    sqlite3_finalize(row);
    return ok;
}

/* False unless all that the index holds was compared. */
static bool search_index(sqlite3 *index, void *context)
{
    struct search *search = context;
    struct follower follower = { wants_lead, compare_stretch, search, search->deadline };
    if (!leads_follow(&search->leads, index, &follower))
        return false;
    return find_what_waits(search, index);
}

static bool search_files(struct search *search)
{
    search->leads = leads_of(search->letters, &search->unstyled, search->scan->arena);
    bool all = index_snapshot_read(search->scan->index, search_index, search);
    free(search->leads.at);
    return all;
}

/* False unless all of this conversation's attached files were compared. */
static bool search_attached(struct search *search, const char *folder)
{
    struct arena arena = { 0 };
    struct string_list names;
    struct error err;
    bool all = attached_names(folder, &names, &arena, &err);
    for (size_t i = 0; all && i < names.count && !search->late; i++) {
        const Pb__Reading *reading = attached_reading(folder, names.items[i], &arena, &err);
        all = reading != NULL;
        if (!all)
            break;
        struct source file = { PB__FINDING__KIND__COPIED_FROM_FILE, names.items[i],
                               slice_of(reading->text) };
        search_source(search, file, search->has_digits, true);
    }
    arena_free(&arena);
    return all;
}

/* A draft has one gap for both, since released programs know no other. */
static void report_gap(const struct search *search, bool all_compared)
{
    struct scan *scan = search->scan;
    bool files_left = !all_compared || search->late || search->files_wait;
    if (!files_left && !search->pictures_wait)
        return;
    if (files_left || !scan->typed)
        scan_gap(scan, PB__GAP__FILES_NOT_CHECKED);
    else
        scan_gap(scan, PB__GAP__PICTURES_NOT_CHECKED);
}

void flag_copies(struct scan *scan, struct letters *letters)
{
    const char *path = arena_printf(scan->arena, "%s/" INDEX_DATABASE, scan->index);
    bool has_files = access(path, F_OK) == 0;
    struct string_list conversations; /* that have attached files */
    struct error err;
    bool all_compared = attached_list(scan->attached, &conversations, scan->arena, &err);
    bool has_sources = has_files || scan->local_count > 0 || conversations.count > 0;
    if (all_compared && !has_sources)
        return;
    letters_need(letters);
    struct search search = { .scan = scan, .letters = letters };
    unstyled_make(&search.unstyled, scan->text, scan->lexicon);
    make_places(&search);
    search.deadline = clock_ms() + scan->files_ms;
    for (size_t i = 0; i < scan->local_count; i++) {
        struct source answer = { PB__FINDING__KIND__COPIED_FROM_CONVERSATION, "",
                                 slice_of(scan->local_texts[i]) };
        search_source(&search, answer, search.has_digits, true);
    }
    if (has_files && !search_files(&search))
        all_compared = false;
    for (size_t i = 0; i < conversations.count; i++) {
        const char *folder =
            arena_printf(scan->arena, "%s/%s", scan->attached, conversations.items[i]);
        if (!search_attached(&search, folder))
            all_compared = false;
    }
    report_gap(&search, all_compared);
    flag_copied_runs(&search);
    free(search.unstyled.at);
    free(search.unstyled_source.at);
}
