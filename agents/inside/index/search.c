#include "agents/inside/index/search.h"

#include <string.h>

#include "agents/inside/index/words.h"
#include "base/utf8.h"
#include "schemas/codec.h"

enum { TERMS_MAX = 32, QUERY_BYTES_MAX = 1000 };

static const char stop_words[] =
    " a about all am an and any are as at be by did do does for from had has have how i in is it"
    " its me much my of on or our please s that the their there this to was we were what when where"
    " which who why with you your ";

/* Each term is an FTS5 phrase: folded words, which hold no quote, between quotes. */
struct terms {
    const char *items[TERMS_MAX];
    size_t count;
};

static void add_term(struct terms *terms, const char *words, struct arena *arena)
{
    const char *term = arena_printf(arena, "\"%s\"", words);
    for (size_t i = 0; i < terms->count; i++)
        if (strcmp(terms->items[i], term) == 0)
            return;
    if (words[0] != '\0' && terms->count < TERMS_MAX)
        terms->items[terms->count++] = term;
}

static bool is_stop_word(const char *spaced_word, struct arena *arena)
{
    return strchr(spaced_word + 1, ' ') == NULL &&
           strstr(stop_words, arena_printf(arena, "%s ", spaced_word)) != NULL;
}

static struct slice next_run(struct slice *rest)
{
    static const char *const spaces[] = { " ", "\t", "\n", ",", "\xC2\xA0", "\xE3\x80\x80" };
    struct slice run = { rest->ptr, 0 };
    for (; rest->len > 0; *rest = slice_skip(*rest, 1), run.len++) {
        for (size_t i = 0; i < COUNT(spaces); i++) {
            bool in_number =
                spaces[i][0] == ',' && rest->len > 1 && rest->ptr[1] >= '0' && rest->ptr[1] <= '9';
            if (slice_starts(*rest, spaces[i]) && !in_number) {
                *rest = slice_skip(*rest, strlen(spaces[i]));
                return run;
            }
        }
    }
    return run;
}

/* What is written without a space, such as "HX-4471" or a Chinese word, is found only as a whole.
 */
static void add_runs(struct terms *terms, struct slice text, struct arena *arena)
{
    struct buf words = { 0 };
    while (text.len > 0 && terms->count < TERMS_MAX) {
        buf_truncate(&words, 0);
        words_fold(&words, next_run(&text));
        if (slice_ends(buf_slice(&words), " s") && words.len > 2) /* "Anna's" */
            buf_truncate(&words, words.len - 2);
        if (words.len > 0 && !is_stop_word(words.ptr, arena))
            add_term(terms, words.ptr, arena);
    }
    buf_free(&words);
}

/* Single words, and each pair of characters in a script that has no spaces. */
static void add_pieces(struct terms *terms, struct slice text, struct arena *arena)
{
    struct word word = { 0 };
    const char *before = NULL;
    while (terms->count < TERMS_MAX && words_next(&text, &word)) {
        const char *piece = arena_printf(arena, " %s", word.folded.ptr);
        if (word.unspaced && before != NULL)
            add_term(terms, arena_printf(arena, "%s%s", before, piece), arena);
        else if (!word.unspaced && !is_stop_word(piece, arena))
            add_term(terms, piece, arena);
        before = word.unspaced ? piece : NULL;
    }
    buf_free(&word.folded);
}

/* Each term is looked for alone, so that a file matches even if its words lie in different parts.
 * Files with all of the first ?3 terms come first, then by BM25, in which a name counts double. The
 * other terms, such as the query word for word, only add to the score. */
static const char ranking[] =
    "WITH matches AS MATERIALIZED ("
    "    SELECT term.key, words.rowid / ?2 AS file, words.rowid % ?2 = 0 AS name,"
    "           bm25(words) AS score"
    "    FROM json_each(?1) term CROSS JOIN words WHERE words MATCH term.value),"
    "best AS (SELECT key, file, min(score * name) * 2 + min(score * (1 - name)) AS score"
    "    FROM matches GROUP BY file, key),"
    "ranked AS (SELECT file, sum(key < ?3) = ?3 AS whole, sum(score) AS score FROM best"
    "    GROUP BY file HAVING whole OR ?4 ORDER BY whole DESC, score, file LIMIT ?5)"
    "SELECT id, path, problem FROM ranked CROSS JOIN files ON id = file"
    "    ORDER BY whole DESC, score, file";

static const char best_passage[] =
    "SELECT snippet(words, 0, '', '', char(1), 40), text,"
    "       (SELECT line FROM parts WHERE id = words.rowid)"
    "FROM words WHERE words MATCH ?1 AND rowid = (SELECT rowid FROM words WHERE words MATCH ?1"
    "    AND rowid > ?2 AND rowid < ?3 ORDER BY iif(?4, bm25(words), 0) LIMIT 1)";

static const char *as_json(const struct terms *terms, struct arena *arena)
{
    struct buf json = { 0 };
    for (size_t i = 0; i < terms->count; i++) {
        buf_puts(&json, i == 0 ? "[\"" : "\",\"");
        for (const char *letter = terms->items[i]; *letter != '\0'; letter++)
            buf_printf(&json, *letter == '"' ? "\\%c" : "%c", *letter);
    }
    const char *text = arena_printf(arena, "%s\"]", buf_text(&json));
    buf_free(&json);
    return text;
}

static const char *any_of(const struct terms *terms, struct arena *arena)
{
    const char *query = terms->items[0];
    for (size_t i = 1; i < terms->count; i++)
        query = arena_printf(arena, "%s OR %s", query, terms->items[i]);
    return query;
}

/* FTS5 marks a cut with \1, which no text holds. */
static const char *on_one_line(const char *snippet, struct arena *arena)
{
    struct buf line = { 0 };
    for (; *snippet != '\0'; snippet++) {
        if (*snippet == '\1')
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

static void add_excerpt(struct database *index, int64_t file, const char *query,
                        Pb__FileHits__Hit *hit, struct arena *arena)
{
    int64_t name = file * PARTS_PER_FILE;
    int64_t several = database_do(index, "SELECT 1 FROM parts WHERE id = ?", "i", name + 2);
    sqlite3_stmt *row =
        database_query(index, best_passage, "tiii", query, name, name + PARTS_PER_FILE, several);
    if (!database_step(index, row)) { /* the name matches, so show how the text begins */
        row = database_query(
            index,
            "SELECT substr(text, 1, 160) || iif(length(text) > 160, char(1), ''), text, line"
            " FROM parts WHERE id = ?",
            "i", name + 1);
        if (!database_step(index, row))
            return;
    }
    const char *snippet = database_text(row, 0, arena), *text = database_text(row, 1, arena);
    hit->excerpt = on_one_line(snippet, arena);
    snippet += snippet[0] == '\1';
    const char *start = memmem(text, strlen(text), snippet, strcspn(snippet, "\1"));
    hit->line = (uint32_t)sqlite3_column_int(row, 2);
    for (; start != NULL && text < start; text++)
        hit->line += *text == '\n';
}

static void find(struct database *index, const struct search *search, const struct terms *terms,
                 size_t required, Pb__FileHits *hits, struct arena *arena)
{
    sqlite3_stmt *row =
        database_query(index, ranking, "tiiii", as_json(terms, arena), (int64_t)PARTS_PER_FILE,
                       (int64_t)required, (int64_t)search->loose, (int64_t)search->limit + 1);
    const char *query = any_of(terms, arena);
    while (database_step(index, row) && !(hits->more = hits->n_hits == search->limit)) {
        Pb__FileHits__Hit *hit = codec_new(&pb__file_hits__hit__descriptor, arena);
        hit->path = database_text(row, 1, arena);
        hit->problem = database_text(row, 2, arena);
        add_excerpt(index, sqlite3_column_int64(row, 0), query, hit, arena);
        ARENA_PUSH(arena, hits->hits, hits->n_hits, hit);
    }
}

/* A word that no file holds may be the start of one. */
static void widen_unknown(struct database *index, struct terms *terms, struct arena *arena)
{
    for (size_t i = 0; i < terms->count; i++)
        if (strlen(terms->items[i]) >= strlen("\" abc\"") &&
            !database_do(index, "SELECT 1 FROM words WHERE words MATCH ?", "t", terms->items[i]))
            terms->items[i] = arena_printf(arena, "%s*", terms->items[i]);
}

Pb__FileHits *index_search(struct database *index, const struct search *search, struct arena *arena)
{
    struct slice text = utf8_prefix(slice_of(search->text), QUERY_BYTES_MAX);
    struct terms terms = { 0 };
    struct buf whole = { 0 };
    words_fold(&whole, text);
    add_runs(&terms, text, arena);
    if (terms.count == 0)
        add_term(&terms, buf_text(&whole), arena);
    size_t required = terms.count;
    add_term(&terms, buf_text(&whole), arena);
    buf_free(&whole);
    if (search->loose)
        add_pieces(&terms, text, arena);
    widen_unknown(index, &terms, arena);
    Pb__FileHits *hits = codec_new(&pb__file_hits__descriptor, arena);
    if (required > 0)
        find(index, search, &terms, required, hits, arena);
    return hits;
}
