/* Runs of words that the scanned text shares with a source, as they stand or in another style. */
#include "airlock/inside/scan/copies.h"
#include "airlock/inside/scan/prints.h"

/* A run is flagged if it has LONG_RUN letters, or RUN_WORDS words. */
enum { RUN_WORDS = 7, LONG_RUN = 40 };

/* The source in hand will be gone by the time that its runs are flagged. */
static const struct source *lasting_source(struct search *search)
{
    if (search->kept == NULL) {
        search->kept = arena_copy(search->scan->arena, &search->source, sizeof search->source);
        search->kept->name = arena_strdup(search->scan->arena, search->source.name);
    }
    return search->kept;
}

/* A place is taken out once it has matched, so repeats in a file cost nothing more. */
static void mark_runs(struct search *search, struct places *places, uint64_t hash,
                      const struct source **from)
{
    uint32_t *link = places_list(places, hash);
    while (*link != 0 && in_time(search)) {
        uint32_t place = *link;
        if (places->hashes[place] != hash) {
            link = &places->next[place];
            continue;
        }
        *link = places->next[place];
        const struct source *source = lasting_source(search);
        for (size_t i = place - places->width; i < place; i++)
            from[i] = source;
    }
}

static void find_runs(struct search *search)
{
    struct window spaced = window_of(RUN);
    struct window unspaced = window_of(UNSPACED_RUN);
    for (struct slice rest = search->source.text; rest.len > 0 && in_time(search);) {
        int32_t letter = letter_next(&rest);
        if (letter == 0)
            continue;
        uint64_t hash = window_add(&spaced, letter);
        mark_runs(search, &search->runs, hash, search->run_from);
        if (letter_is_unspaced(letter)) {
            hash = window_add(&unspaced, letter);
            mark_runs(search, &search->unspaced_runs, hash, search->run_from);
        }
    }
}

static void find_unstyled_runs(struct search *search)
{
    struct unstyled *source = &search->unstyled_source;
    struct window window = window_of(UNSTYLED_RUN);
    if (search->unstyled.count < UNSTYLED_RUN)
        return;
    unstyled_make(source, search->source.text, search->scan->lexicon);
    for (size_t i = 0; i < source->count && in_time(search); i++) {
        uint64_t hash = window_add(&window, source->at[i].folded);
        mark_runs(search, &search->unstyled_runs, hash, search->unstyled_from);
    }
}

void mark_copied_runs(struct search *search)
{
    find_runs(search);
    find_unstyled_runs(search);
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
    if (end - start < RUN)
        return;
    for (size_t i = start; i < end; i++)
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
        /* Only whole words can be traced back to the text as it stands. */
        while (start < end && !starts_a_word(unstyled, start))
            start++;
        while (start < end && !starts_a_word(unstyled, end))
            end--;
        if (start == end)
            continue;
        struct span span = { unstyled->at[start].start, unstyled->at[end - 1].end };
        size_t middle = (start + end) / 2;
        mark_span(search, span, search->unstyled_from[middle], &next_letter);
    }
}

/* A run may begin with a line that many files share. It is named after its longest part. */
static const struct source *main_source(const struct source *const *run_from)
{
    const struct source *best = NULL;
    size_t longest = 0;
    size_t length = 0;
    for (size_t i = 0; run_from[i] != NULL; i++) {
        if (i > 0 && run_from[i] != run_from[i - 1])
            length = 0;
        length++;
        if (length > longest) {
            longest = length;
            best = run_from[i];
        }
    }
    return best;
}

static void flag_if_long(const struct search *search, size_t start, size_t end)
{
    const struct letter *at = search->letters->at;
    const struct source *source = main_source(search->run_from + start);
    size_t words = 0;
    for (size_t i = start; i < end; i++)
        if (at[i].starts)
            words++;
    /* The words at its ends may match only in part. Those are cut off. */
    while (words > 1 && !at[start].starts)
        start++;
    while (words > 1 && !at[end].starts) {
        end--;
        if (at[end].starts)
            words--;
    }
    if (end - start >= LONG_RUN || words >= RUN_WORDS)
        scan_flag(search->scan, source->kind, letters_origin(at + start, end - start), source->name,
                  search->letters->views[at[start].view].disguise);
}

void flag_copied_runs(struct search *search)
{
    adopt_unstyled_runs(search);
    for (size_t start = 0, end = 0; start < search->letters->count; start = end + 1) {
        end = start;
        while (search->run_from[end] != NULL)
            end++;
        if (end > start)
            flag_if_long(search, start, end);
    }
}
