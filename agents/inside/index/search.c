#include "agents/inside/index/search.h"

#include <stdlib.h>
#include <string.h>

#include "agents/inside/index/order.h"
#include "agents/inside/index/postings.h"
#include "agents/inside/index/terms.h"
#include "base/utf8.h"
#include "schemas/codec.h"

enum { NAME_WEIGHT = 2, START_BYTES = 160 };

/* Marks where a snippet was cut. No text holds this character. */
#define CUT "\1"

/* What one term, or in the end all of them, found in one file. */
struct match {
    int64_t file;
    uint32_t terms; /* a bit for each */
    double score;
    int64_t passage; /* that holds the rarest term; 0 if only the name or the title matches */
    double passage_score;
    bool in_name, has_all;
};

struct work {
    const struct search *search;
    struct arena *arena;
    struct terms terms;
    struct match *matches;
    size_t count;
    Pb__FileHits *hits;
};

static struct match *add_match(struct work *work, int64_t file, size_t term)
{
    work->matches = arena_grow(work->arena, work->matches, work->count, sizeof *work->matches);
    work->matches[work->count] = (struct match){ .file = file, .terms = UINT32_C(1) << term };
    return &work->matches[work->count++];
}

/* A file counts as much as its document in which the term is densest. */
static void match_text(struct database *index, struct work *work, size_t term,
                       struct postings postings, double rarity)
{
    size_t next = 0;
    while (next < postings.count) {
        /* The places in one document stand together. */
        int64_t first = postings.items[next].id;
        int64_t document = first / PASSAGES_PER_DOCUMENT;
        int times = 0;
        while (next < postings.count &&
               postings.items[next].id / PASSAGES_PER_DOCUMENT == document) {
            times += postings.items[next].times;
            next++;
        }
        int64_t file =
            database_number(index, "SELECT file FROM documents WHERE id = ?", "i", document);
        struct match *match = add_match(work, file, term);
        match->score = rarity * postings_weight(times);
        if (first % PASSAGES_PER_DOCUMENT != TITLE_PLACE) {
            match->passage = first;
            match->passage_score = match->score;
        }
    }
}

static void match_term(struct database *index, struct work *work, struct shards shards, size_t term)
{
    const char *phrase = work->terms.queries[term];
    struct postings text = postings_in_text(index, shards, phrase, SIZE_MAX, work->arena);
    struct postings names = postings_in_names(index, phrase, work->arena);
    bool found_nowhere = text.count == 0 && names.count == 0;
    if (found_nowhere && terms_widen(&work->terms, term, work->arena)) {
        match_term(index, work, shards, term);
        return;
    }
    double rarity = postings_rarity(text, shards);
    match_text(index, work, term, text, rarity);
    for (size_t i = 0; i < names.count; i++) {
        struct match *match = add_match(work, names.items[i].id, term);
        match->score = NAME_WEIGHT * rarity;
        match->in_name = true;
    }
}

/* Within a file: the matches in its text, best first, and then those in its name. */
static int by_file(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    if (a->file != b->file)
        return lower_first(a->file, b->file);
    if (a->in_name != b->in_name)
        return a->in_name ? 1 : -1;
    return better_first(a->score, b->score);
}

/* Leaves one match for each file. */
static void merge_matches(struct work *work)
{
    size_t kept = 0;
    qsort(work->matches, work->count, sizeof *work->matches, by_file);
    for (size_t i = 0; i < work->count; i++) {
        struct match next = work->matches[i];
        if (kept == 0 || work->matches[kept - 1].file != next.file)
            work->matches[kept++] = (struct match){ .file = next.file };
        struct match *file = &work->matches[kept - 1];
        bool is_new_term = (file->terms & next.terms) == 0; /* its best document comes first */
        if (next.in_name || is_new_term)
            file->score += next.score;
        if (next.passage_score > file->passage_score) {
            file->passage = next.passage;
            file->passage_score = next.passage_score;
        }
        file->terms |= next.terms;
    }
    work->count = kept;
}

static int by_rank(const void *left, const void *right)
{
    const struct match *a = left, *b = right;
    if (a->has_all != b->has_all)
        return a->has_all ? -1 : 1;
    if (a->score != b->score)
        return better_first(a->score, b->score);
    return lower_first(a->file, b->file);
}

static void rank_matches(struct work *work)
{
    /* The required terms are the first, so theirs are the lowest bits. */
    uint32_t required = (uint32_t)((UINT64_C(1) << work->terms.required) - 1);
    for (size_t i = 0; i < work->count; i++)
        work->matches[i].has_all = (work->matches[i].terms & required) == required;
    qsort(work->matches, work->count, sizeof *work->matches, by_rank);
}

static const char *on_one_line(const char *snippet, struct arena *arena)
{
    struct buf line = { 0 };
    for (; *snippet != '\0'; snippet++) {
        if (*snippet == CUT[0])
            buf_puts(&line, "...");
        else if ((uint8_t)*snippet > ' ')
            buf_putc(&line, *snippet);
        else if (!slice_ends(buf_slice(&line), " "))
            buf_putc(&line, ' ');
    }
    const char *text = arena_text(arena, slice_trim(buf_slice(&line)));
    buf_free(&line);
    return text;
}

/* The shards keep no text, so the passage goes into a table of its own for FTS5 to cut it. */
static const char *snippet_of(struct database *index, struct work *work, const char *passage)
{
    const char *any_term = work->terms.queries[0];
    for (size_t i = 1; i < work->terms.count; i++)
        any_term = arena_printf(work->arena, "%s OR %s", any_term, work->terms.queries[i]);
    /* From column 0: up to 40 words, with no marks around a match, and CUT where it is cut. */
    static const char select_snippet[] =
        "SELECT snippet(excerpt, 0, '', '', char(1), 40) FROM excerpt(?)";
    database_do(index, "REPLACE INTO excerpt (rowid, text) VALUES (1, ?)", "t", passage);
    sqlite3_stmt *row = database_query(index, select_snippet, "t", any_term);
    const char *snippet = "";
    if (database_step(index, row))
        snippet = database_text(row, 0, work->arena);
    sqlite3_reset(row);
    if (snippet[0] != '\0')
        return snippet;
    struct slice start = utf8_prefix(slice_of(passage), START_BYTES);
    const char *end = passage[start.len] != '\0' ? CUT : "";
    return arena_printf(work->arena, "%.*s%s", (int)start.len, start.ptr, end);
}

/* How many line ends the passage has before the snippet starts. */
static uint32_t lines_before(const char *passage, const char *snippet)
{
    if (snippet[0] == CUT[0])
        snippet++;
    const char *start = memmem(passage, strlen(passage), snippet, strcspn(snippet, CUT));
    if (start == NULL)
        return 0;
    uint32_t lines = 0;
    for (const char *at = passage; at < start; at++)
        if (*at == '\n')
            lines++;
    return lines;
}

static void add_excerpt(struct database *index, struct work *work, const struct match *match,
                        Pb__FileHits__Hit *hit)
{
    int64_t passage = match->passage;
    if (passage == 0) { /* only the name matches, so show how the text begins */
        int64_t document = database_number(index, "SELECT min(id) FROM documents WHERE file = ?",
                                           "i", match->file);
        passage = document * PASSAGES_PER_DOCUMENT;
    }
    sqlite3_stmt *row =
        database_query(index, "SELECT text, line FROM passages WHERE id = ?", "i", passage);
    if (!database_step(index, row))
        return;
    const char *text = database_text(row, 0, work->arena);
    hit->line = (uint32_t)sqlite3_column_int(row, 1);
    const char *snippet = snippet_of(index, work, text);
    hit->excerpt = on_one_line(snippet, work->arena);
    hit->line += lines_before(text, snippet);
}

static void list_hits(struct database *index, struct work *work)
{
    Pb__FileHits *hits = work->hits;
    database_run(index,
                 "CREATE VIRTUAL TABLE temp.excerpt USING fts5(text, tokenize = 'porter folded')");
    for (size_t i = 0; i < work->count; i++) {
        const struct match *match = &work->matches[i];
        if (!match->has_all && !work->search->loose)
            break;
        sqlite3_stmt *row = database_query(
            index, "SELECT path, problem FROM files WHERE id = ? AND NOT away AND NOT doubted", "i",
            match->file);
        if (!database_step(index, row))
            continue;
        if (hits->n_hits == work->search->limit) {
            hits->more = true;
            break;
        }
        Pb__FileHits__Hit *hit = codec_new(&pb__file_hits__hit__descriptor, work->arena);
        hit->path = database_text(row, 0, work->arena);
        hit->problem = database_text(row, 1, work->arena);
        add_excerpt(index, work, match, hit);
        ARENA_PUSH(work->arena, hits->hits, hits->n_hits, hit);
    }
}

/* Each term is looked for alone, so that a file matches even if its words lie far apart. Files with
 * all the required terms come first. The others, such as the query word for word, add to the score.
 */
static void find_files(struct database *index, void *context)
{
    struct work *work = context;
    *work = (struct work){ .search = work->search, .arena = work->arena };
    work->hits = codec_new(&pb__file_hits__descriptor, work->arena);
    work->terms = terms_of(work->search->text, work->search->loose, work->arena);
    terms_add_whole(&work->terms, work->search->text, work->arena);
    struct shards shards = postings_begin(index, work->arena);
    for (size_t term = 0; term < work->terms.count; term++)
        match_term(index, work, shards, term);
    if (work->count == 0)
        return;
    merge_matches(work);
    rank_matches(work);
    list_hits(index, work);
}

Pb__FileHits *index_search(const struct search *search, struct arena *arena)
{
    struct work work = { .search = search, .arena = arena };
    if (!database_read(find_files, &work))
        return NULL;
    return work.hits;
}
