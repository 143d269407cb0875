/* The draft is indexed, and the files are streamed past it once. */
#include <sqlite3.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "airlock/inside/common/pattern.h"
#include "airlock/inside/scan/labels.h"
#include "airlock/inside/scan/letters.h"
#include "base/clock.h"
#include "base/utf8.h"
#include "ipc/index_snapshot.h"

/* An identifier is found by its first SEED letters, and a part of one if it has PART. */
enum { SEED = 4, PART = 8, IDENTIFIER_BYTES = 64 };
/* A run has LONG_RUN letters, or RUN in RUN_WORDS words, or UNSPACED_RUN where there are no words.
 */
enum { UNSPACED_RUN = 16, RUN = 32, RUN_WORDS = 7, LONG_RUN = 40 };
enum { STEPS_BETWEEN_CLOCKS = 4096 };

/* The last `width` letters, hashed as they go by. */
struct window {
    uint64_t hash, leaving; /* the latter is MULTIPLIER to the power of `width` */
    int32_t letters[RUN];
    size_t width, next;
};

/* Each place in the draft, counted from 1, by the hash of the letters that end there. */
struct places {
    uint32_t *first, *next;
    uint64_t *hashes;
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
    struct places seeds, runs, unspaced_runs;
    const struct source **run_from; /* for each letter */
    struct source source, *kept;    /* the latter is a copy of it that lasts, once one is needed */
    int32_t ascii[0x80];            /* folded */
    int64_t deadline;
    unsigned steps;
    bool has_digits, late;
};

static const uint64_t MULTIPLIER = 0x9E3779B97F4A7C15;

static struct window window_of(size_t width)
{
    struct window window = { .leaving = 1, .width = width };
    for (size_t i = 0; i < width; i++)
        window.leaving *= MULTIPLIER;
    return window;
}

static uint64_t window_add(struct window *window, int32_t letter)
{
    uint64_t old = (uint64_t)window->letters[window->next];
    window->letters[window->next] = letter;
    window->next = window->next + 1 == window->width ? 0 : window->next + 1;
    window->hash = (window->hash + (uint64_t)letter - old * window->leaving) * MULTIPLIER;
    return window->hash;
}

static struct places places_of(const struct letters *letters, size_t width, bool only_unspaced,
                               struct arena *arena)
{
    unsigned bits = 14; /* mostly empty, so that most of a file's windows cost one load */
    while ((size_t)1 << bits < letters->count)
        bits++;
    struct places places = { arena_alloc(arena, sizeof(uint32_t) << bits),
                             arena_alloc(arena, sizeof(uint32_t) * (letters->count + 1)),
                             arena_alloc(arena, sizeof(uint64_t) * (letters->count + 1)),
                             64 - bits };
    struct window window = window_of(width);
    for (uint32_t place = 1, run = 0; place <= letters->count; place++) {
        int32_t letter = letters->at[place - 1].folded;
        places.hashes[place] = window_add(&window, letter);
        run = letter == 0 || (only_unspaced && !letter_is_unspaced(letter)) ? 0 : run + 1;
        places.next[place] = run >= width;
    }
    /* Linked from the back, so that a match with no disguise comes first. */
    for (uint32_t place = (uint32_t)letters->count; place > 0; place--)
        if (places.next[place]) {
            uint32_t *first = &places.first[places.hashes[place] >> places.shift];
            places.next[place] = *first;
            *first = place;
        }
    return places;
}

static bool in_time(struct search *search)
{
    search->steps++;
    if (search->steps % STEPS_BETWEEN_CLOCKS == 0 && clock_ms() > search->deadline)
        search->late = true;
    return !search->late;
}

/* A place is taken out once it has matched, so repeats in a file cost nothing more. */
static void mark_runs(struct search *search, struct places *places, uint64_t hash, size_t width)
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
        for (size_t i = place - width; i < place; i++)
            search->run_from[i] = search->kept;
    }
}

static void find_runs(struct search *search)
{
    struct window window = window_of(RUN), unspaced = window_of(UNSPACED_RUN);
    for (struct slice rest = search->source.text; rest.len > 0 && in_time(search);) {
        int32_t letter = (unsigned char)*rest.ptr;
        if (letter < 0x80) { /* nearly all of the time goes here, so ASCII takes no call */
            letter = search->ascii[letter];
            rest = (struct slice){ rest.ptr + 1, rest.len - 1 };
        } else {
            letter = letter_folded(utf8_next(&rest));
        }
        if (letter != 0)
            mark_runs(search, &search->runs, window_add(&window, letter), RUN);
        if (letter >= 0x80 && letter_is_unspaced(letter))
            mark_runs(search, &search->unspaced_runs, window_add(&unspaced, letter), UNSPACED_RUN);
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

/* Whether `count` letters of the draft, which are all or part of `identifier`, are worth a flag. */
static bool is_telling(const struct search *search, struct slice identifier, bool whole,
                       const struct letter *at, size_t count)
{
    const struct scan *scan = search->scan;
    bool bounded = at->starts && at[count].starts;
    size_t digits = 0;
    for (size_t i = 0; i < count; i++)
        digits += at[i].folded <= '9';
    if (!(whole && (bounded || count >= PART)) && !(bounded && digits >= PART))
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

/* Looks for `part`, which is `identifier` or some of it. Both are ASCII. */
static void find_identifier(struct search *search, struct slice identifier, struct slice part)
{
    int32_t letters[IDENTIFIER_BYTES];
    size_t len = 0;
    for (size_t i = 0; i < part.len && len < COUNT(letters); i++) {
        letters[len] = letter_folded(part.ptr[i]);
        if (letters[len] != 0)
            len++;
    }
    struct window window = window_of(SEED);
    for (size_t end = 1; end <= len && (end <= SEED || end - SEED + PART <= len); end++) {
        uint64_t hash = window_add(&window, letters[end - 1]);
        uint32_t place = end < SEED ? 0 : search->seeds.first[hash >> search->seeds.shift];
        for (; place != 0 && in_time(search); place = search->seeds.next[place]) {
            const struct letter *at = &search->letters->at[place - SEED];
            size_t count = 0, skipped = end - SEED;
            while (skipped + count < len && at[count].folded == letters[skipped + count])
                count++;
            if (count >= SEED && is_telling(search, identifier, count == len, at, count))
                scan_flag(search->scan, search->source.kind, letters_origin(at, count),
                          search->source.name, search->letters->views[at->view].disguise);
        }
    }
}

/* Words with a digit, such as OR-55120-88; groups of digits with spaces; and within the former,
 * long runs of digits. */
static void find_identifiers(struct search *search)
{
    static const char words[] = "(?-i)(?<![A-Za-z0-9])(?:[A-Za-z]{1,16}+[_-]?)?+[0-9]"
                                "(?:[A-Za-z0-9]|[./_-](?=[A-Za-z0-9])){3,60}+";
    static const char groups[] = "(?<![0-9])[0-9]{2,6}+(?: [0-9]{2,6}+){1,7}+";
    struct slice text = search->source.text;
    for (struct match word = { 0 }; in_time(search) && pattern_next(words, text, &word);) {
        find_identifier(search, word.group[0], word.group[0]);
        for (struct match run = { 0 }; pattern_next("[0-9]{5,}", word.group[0], &run);)
            if (run.group[0].len < word.group[0].len)
                find_identifier(search, word.group[0], run.group[0]);
    }
    for (struct match group = { 0 }; in_time(search) && pattern_next(groups, text, &group);)
        find_identifier(search, group.group[0], group.group[0]);
}

static void search_source(struct search *search, Pb__Finding__Kind kind, const char *name,
                          struct slice text)
{
    search->source = (struct source){ kind, name, text };
    search->kept = NULL;
    if (search->has_digits)
        find_identifiers(search);
    find_runs(search);
}

static const char *column_text(sqlite3_stmt *rows, int column, struct buf *repaired)
{
    struct slice text = { (const char *)sqlite3_column_text(rows, column), 0 };
    text.len = (size_t)sqlite3_column_bytes(rows, column);
    if (text.len > 0 && utf8_valid(text))
        return text.ptr;
    buf_truncate(repaired, 0);
    utf8_repair(repaired, text);
    return buf_text(repaired);
}

/* False unless all of every file was compared. */
static bool search_files(sqlite3 *db, void *context)
{
    struct search *search = context;
    sqlite3_stmt *rows = NULL, *unindexed = NULL;
    struct buf name = { 0 }, text = { 0 };
    int step = SQLITE_ERROR;
    if (sqlite3_prepare_v2(db, "SELECT path, text FROM corpus", -1, &rows, NULL) == SQLITE_OK) {
        while (in_time(search)) {
            step = sqlite3_step(rows);
            if (step != SQLITE_ROW)
                break;
            search_source(search, PB__FINDING__KIND__COPIED_FROM_FILE, column_text(rows, 0, &name),
                          slice_of(column_text(rows, 1, &text)));
        }
    }
    bool all = step == SQLITE_DONE &&
               sqlite3_prepare_v2(db, "SELECT 1 FROM unindexed LIMIT 1", -1, &unindexed, NULL) ==
                   SQLITE_OK &&
               sqlite3_step(unindexed) == SQLITE_DONE;
    sqlite3_finalize(rows);
    sqlite3_finalize(unindexed);
    buf_free(&name);
    buf_free(&text);
    return all;
}

void flag_copies(struct scan *scan, struct letters *letters)
{
    const char *path = arena_printf(scan->arena, "%s/index.db", scan->index);
    bool has_files = access(path, F_OK) == 0;
    if (!has_files && scan->local_count == 0)
        return;
    letters_need(letters);
    struct search search = {
        .scan = scan,
        .letters = letters,
        .seeds = places_of(letters, SEED, false, scan->arena),
        .runs = places_of(letters, RUN, false, scan->arena),
        .unspaced_runs = places_of(letters, UNSPACED_RUN, true, scan->arena),
        .run_from = arena_alloc(scan->arena, letters->count * sizeof(struct source *)),
        .deadline = clock_ms() + scan->files_ms,
    };
    for (int32_t i = 0; i < 0x80; i++)
        search.ascii[i] = letter_folded(i);
    for (size_t i = 0; i < letters->count; i++)
        search.has_digits |= letters->at[i].folded >= '0' && letters->at[i].folded <= '9';
    for (size_t i = 0; i < scan->local_count; i++)
        search_source(&search, PB__FINDING__KIND__COPIED_FROM_CONVERSATION, "",
                      slice_of(scan->local_texts[i]));
    if ((has_files && !index_snapshot_read(scan->index, search_files, &search)) || search.late)
        scan_gap(scan, PB__GAP__FILES_NOT_CHECKED);
    flag_runs(&search);
}
