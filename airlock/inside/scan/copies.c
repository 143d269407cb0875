/* Compares the scanned text with local answers, attached files, and the stretches of the files that
 * the index leads to. The text is put in hash tables, and each source is streamed past them once.
 */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "airlock/inside/scan/identifiers.h"
#include "airlock/inside/scan/labels.h"
#include "airlock/inside/scan/leads.h"
#include "airlock/inside/scan/prints.h"
#include "base/clock.h"
#include "ipc/attached.h"
#include "ipc/index_snapshot.h"

/* A run is flagged if it has LONG_RUN letters, or RUN_WORDS words. */
enum { RUN_WORDS = 7, LONG_RUN = 40 };
/* Letters that are known to be copied are looked for in this many places, for a longer copy. */
enum { PLACES_FOR_A_RUN = 16 };
enum { STEPS_BETWEEN_CLOCKS = 4096 };

/* Each place in the draft, counted from 1, by the hash of the `width` letters that end there. */
struct places {
    uint32_t *first, *next;
    uint64_t *hashes;
    size_t width;
    unsigned shift;
};

struct source {
    Pb__Finding__Kind kind;
    const char *name;
    struct slice text;
};

struct search {
    struct scan *scan;
    const struct letters *letters;
    struct unstyled unstyled, unstyled_source;
    struct leads leads;
    struct places seeds, runs, unspaced_runs, unstyled_runs;
    const struct source **run_from, **unstyled_from; /* for each letter */
    struct source source, *kept; /* the latter is a copy of it that lasts, once one is needed */
    int64_t deadline;
    unsigned steps;
    bool has_digits, late;
    bool files_wait, pictures_wait; /* to be read into the index */
};

/* No place lies across a 0 in `letters`. */
static struct places places_of(const int32_t *letters, size_t count, size_t width,
                               struct arena *arena)
{
    unsigned bits = 14; /* mostly empty, so that most of a file's windows cost one load */
    while ((size_t)1 << bits < count)
        bits++;
    struct places places = { .first = arena_alloc(arena, sizeof(uint32_t) << bits),
                             .next = arena_alloc(arena, sizeof(uint32_t) * (count + 1)),
                             .hashes = arena_alloc(arena, sizeof(uint64_t) * (count + 1)),
                             .width = width,
                             .shift = 64 - bits };
    struct window window = window_of(width);
    for (uint32_t place = 1, run = 0; place <= count; place++) {
        places.hashes[place] = window_add(&window, letters[place - 1]);
        run = letters[place - 1] == 0 ? 0 : run + 1;
        places.next[place] = run >= width;
    }
    /* Linked from the back, so that a match with no disguise comes first. */
    for (uint32_t place = (uint32_t)count; place > 0; place--)
        if (places.next[place]) {
            uint32_t *first = &places.first[places.hashes[place] >> places.shift];
            places.next[place] = *first;
            *first = place;
        }
    return places;
}

static void make_places(struct search *search)
{
    struct arena *arena = search->scan->arena;
    size_t count = search->letters->count;
    size_t unstyled_count = search->unstyled.count;
    int32_t *letters = xcalloc(count + unstyled_count, sizeof *letters);
    for (size_t i = 0; i < count; i++) {
        letters[i] = search->letters->at[i].folded;
        search->has_digits |= letter_is_digit(letters[i]);
    }
    search->seeds = places_of(letters, count, IDENTIFIER_MIN, arena);
    search->runs = places_of(letters, count, RUN, arena);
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

static bool in_time(struct search *search)
{
    search->steps++;
    if (search->steps % STEPS_BETWEEN_CLOCKS == 0 && clock_ms() > search->deadline)
        search->late = true;
    return !search->late;
}

/* A place is taken out once it has matched, so repeats in a file cost nothing more. */
static void mark_runs(struct search *search, struct places *places, uint64_t hash,
                      const struct source **from)
{
    for (uint32_t *link = &places->first[hash >> places->shift]; *link != 0 && in_time(search);) {
        uint32_t place = *link;
        if (places->hashes[place] != hash) {
            link = &places->next[place];
            continue;
        }
        *link = places->next[place];
        if (search->kept == NULL) {
            search->kept = arena_copy(search->scan->arena, &search->source, sizeof search->source);
            search->kept->name = arena_strdup(search->scan->arena, search->source.name);
        }
        for (size_t i = place - places->width; i < place; i++)
            from[i] = search->kept;
    }
}

static void find_runs(struct search *search)
{
    struct window window = window_of(RUN), unspaced = window_of(UNSPACED_RUN);
    for (struct slice rest = search->source.text; rest.len > 0 && in_time(search);) {
        int32_t letter = letter_next(&rest);
        if (letter != 0)
            mark_runs(search, &search->runs, window_add(&window, letter), search->run_from);
        if (letter_is_unspaced(letter))
            mark_runs(search, &search->unspaced_runs, window_add(&unspaced, letter),
                      search->run_from);
    }
}

static void find_unstyled_runs(struct search *search)
{
    struct unstyled *source = &search->unstyled_source;
    struct window window = window_of(UNSTYLED_RUN);
    if (search->unstyled.count < UNSTYLED_RUN)
        return;
    unstyled_make(source, search->source.text, search->scan->lexicon);
    for (size_t i = 0; i < source->count && in_time(search); i++)
        mark_runs(search, &search->unstyled_runs, window_add(&window, source->at[i].folded),
                  search->unstyled_from);
}

/* Whether an unstyled letter is the first of its word or figure, or lies past the last. */
static bool starts_a_word(const struct unstyled *unstyled, size_t place)
{
    if (place == 0 || place == unstyled->count)
        return true;
    return unstyled->at[place].start != unstyled->at[place - 1].start;
}

/* Marks the letters of the text as it stands within `span`, if they are enough for a run. Spans
 * come in order, and `*next` is the first letter that lies in none before. */
static void mark_span(struct search *search, struct span span, const struct source *source,
                      size_t *next)
{
    const struct letter *at = search->letters->at;
    size_t start = *next;
    while (at[start].folded != 0 && at[start].origin.start < span.start)
        start++;
    size_t end = start;
    while (at[end].folded != 0 && at[end].origin.end <= span.end)
        end++;
    *next = end;
    for (size_t i = start; end - start >= RUN && i < end; i++)
        if (search->run_from[i] == NULL)
            search->run_from[i] = source;
}

/* From here on, a copy in another style is a copy like any other. */
static void adopt_unstyled_runs(struct search *search)
{
    const struct unstyled *unstyled = &search->unstyled;
    size_t next_letter = 0;
    for (size_t start = 0, after = 0; start < unstyled->count; start = after + 1) {
        after = start;
        while (search->unstyled_from[after] != NULL)
            after++;
        size_t end = after;
        while (start < end && !starts_a_word(unstyled, start))
            start++;
        while (start < end && !starts_a_word(unstyled, end))
            end--;
        if (start == end)
            continue;
        struct span span = { unstyled->at[start].start, unstyled->at[end - 1].end };
        mark_span(search, span, search->unstyled_from[(start + end) / 2], &next_letter);
    }
}

/* A run may begin with a line that many files share. It is named after its longest part. */
static const struct source *main_source(const struct source *const *run_from)
{
    const struct source *best = NULL;
    for (size_t i = 0, length = 0, longest = 0; run_from[i] != NULL; i++) {
        length = i > 0 && run_from[i] == run_from[i - 1] ? length + 1 : 1;
        if (length > longest) {
            longest = length;
            best = run_from[i];
        }
    }
    return best;
}

static void flag_runs(const struct search *search)
{
    const struct letter *at = search->letters->at;
    for (size_t start = 0, end, after; start < search->letters->count; start = after + 1) {
        const struct source *source = main_source(search->run_from + start);
        size_t words = 0;
        for (end = start; search->run_from[end] != NULL; end++)
            words += at[end].starts;
        after = end;
        while (words > 1 && !at[start].starts) /* the words at its ends may match only in part */
            start++;
        while (words > 1 && !at[end].starts)
            words -= at[--end].starts;
        if (end - start >= LONG_RUN || words >= RUN_WORDS)
            scan_flag(search->scan, source->kind, letters_origin(at + start, end - start),
                      source->name, search->letters->views[at[start].view].disguise);
    }
}

/* Whether `count` letters of the draft, which are all or part of `identifier`, are worth a flag.
 * The index has prints only for what may_be_telling() in prints.c lets through. */
static bool is_telling(const struct search *search, struct slice identifier, bool whole,
                       const struct letter *at, size_t count)
{
    const struct scan *scan = search->scan;
    bool bounded = at->starts && at[count].starts;
    size_t digits = 0;
    for (size_t i = 0; i < count; i++)
        digits += at[i].folded <= '9';
    if (!(whole && (bounded || count >= IDENTIFIER_PART)) &&
        !(bounded && digits >= IDENTIFIER_PART))
        return false;
    struct span origin = letters_origin(at, count);
    struct slice copy = { scan->text.ptr + origin.start, origin.end - origin.start };
    if (!scan_is_new(scan, origin) || (at->view >= VIEWS_READABLE && count < 5))
        return false;
    enum label label = label_before(search->source.text, identifier);
    if (label == LABEL_SECRET)
        return true;
    if (label == LABEL_PRODUCT || is_ordinary_number(identifier) ||
        (scan->typed && label_before(scan->text, copy) == LABEL_PRODUCT))
        return false;
    if (label == LABEL_PERSONAL && whole)
        return count >= 5 && digits >= 3;
    return !is_ordinary_number(copy) &&
           (digits >= 7 || (!scan->typed && digits < count && digits >= 4 && count >= 6));
}

/* It is found by its first few letters, or by those of a part. */
static bool find_identifier(void *context, const struct identifier *identifier)
{
    struct search *search = context;
    const int32_t *letters = identifier->letters;
    size_t len = identifier->count;
    struct window window = window_of(IDENTIFIER_MIN);
    for (size_t i = 0; i + 1 < IDENTIFIER_MIN; i++)
        window_add(&window, letters[i]);
    for (size_t skipped = 0; skipped == 0 || skipped + IDENTIFIER_PART <= len; skipped++) {
        uint64_t hash = window_add(&window, letters[skipped + IDENTIFIER_MIN - 1]);
        uint32_t place = search->seeds.first[hash >> search->seeds.shift];
        for (; place != 0 && in_time(search); place = search->seeds.next[place]) {
            const struct letter *at = &search->letters->at[place - IDENTIFIER_MIN];
            size_t count = 0;
            while (skipped + count < len && at[count].folded == letters[skipped + count])
                count++;
            if (count < IDENTIFIER_MIN)
                continue;
            if (is_telling(search, identifier->word, count == len, at, count))
                scan_flag(search->scan, search->source.kind, letters_origin(at, count),
                          search->source.name, search->letters->views[at->view].disguise);
        }
    }
    return in_time(search);
}

static void search_source(struct search *search, struct source source, bool for_identifiers,
                          bool for_runs)
{
    search->source = source;
    search->kept = NULL;
    if (for_identifiers)
        identifiers_each(source.text, find_identifier, search);
    if (for_runs) {
        find_runs(search);
        find_unstyled_runs(search);
    }
}

static void compare_stretch(void *context, const char *path, struct slice text,
                            const bool kinds[static LEAD_KINDS])
{
    struct source source = { PB__FINDING__KIND__COPIED_FROM_FILE, path, text };
    search_source(context, source, kinds[LEAD_IDENTIFIER],
                  kinds[LEAD_RUN] || kinds[LEAD_UNSTYLED_RUN]);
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
    if (!all_compared || search->late || search->files_wait)
        scan_gap(scan, PB__GAP__FILES_NOT_CHECKED);
    else if (search->pictures_wait)
        scan_gap(scan, scan->typed ? PB__GAP__PICTURES_NOT_CHECKED : PB__GAP__FILES_NOT_CHECKED);
}

void flag_copies(struct scan *scan, struct letters *letters)
{
    const char *path = arena_printf(scan->arena, "%s/" INDEX_DATABASE, scan->index);
    bool has_files = access(path, F_OK) == 0;
    struct string_list conversations; /* that have attached files */
    struct error err;
    bool all_compared = attached_list(scan->attached, &conversations, scan->arena, &err);
    if (all_compared && !has_files && scan->local_count == 0 && conversations.count == 0)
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
    adopt_unstyled_runs(&search);
    flag_runs(&search);
    free(search.unstyled.at);
    free(search.unstyled_source.at);
}
