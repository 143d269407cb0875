/* FTS5 keeps the words of a deleted row until it rewrites its whole table. So the words are spread
 * over many small tables, the shards, and erasing a document rewrites only its own. A search asks
 * every shard, so they grow with the index, to keep their number low. */
#include "agents/inside/index/documents.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "agents/inside/index/dating.h"
#include "agents/inside/index/split.h"
#include "agents/inside/index/stretches.h"
#include "agents/inside/index/vectors.h"
#include "base/utf8.h"

/* A change rewrites one table of words, and a search opens them all. So a small index has small
 * tables, and a large one has fewer and larger ones. Each holds that share of all the passages. */
enum { SHARD_PASSAGES_MIN = 1000, LARGE_INDEX = 50000, SHARE_IF_SMALL = 32, SHARE_IF_LARGE = 14 };
enum { TITLE_BYTES = 100, SENDER_BYTES = 200 };
enum { BULK_PASSAGES = 1000, FOOTER_BYTES = 600 };

void documents_begin(struct database *index)
{
    database_run(index, "CREATE TEMP TABLE doomed (shard INTEGER, document INTEGER,"
                        "    PRIMARY KEY (shard, document)) WITHOUT ROWID");
}

/* Rewrites its table of words in one piece, without what was deleted. */
static void rewrite_shard(struct database *index, int64_t shard)
{
    char *sql = xasprintf("INSERT INTO words_%jd (words_%jd) VALUES ('optimize')", (intmax_t)shard,
                          (intmax_t)shard);
    database_run(index, sql);
    free(sql);
}

static int64_t shard_with_room(struct database *index)
{
    int64_t newest = database_number(index, "SELECT max(id) FROM shards", "");
    int64_t held = database_number(index, "SELECT passages FROM shards WHERE id = ?", "i", newest);
    if (newest > 0 && held < SHARD_PASSAGES_MIN)
        return newest;
    int64_t all = database_number(index, "SELECT sum(passages) FROM shards", "");
    int64_t share = all < LARGE_INDEX ? SHARE_IF_SMALL : SHARE_IF_LARGE;
    if (newest > 0 && held < all / share)
        return newest;
    if (newest > 0) /* it is full, and is quicker to search in one piece */
        rewrite_shard(index, newest);
    database_do(index, "INSERT INTO shards (passages) VALUES (0)", "");
    int64_t shard = sqlite3_last_insert_rowid(index->db);
    char *sql = xasprintf("CREATE VIRTUAL TABLE words_%jd USING fts5(text, content = '',"
                          "    columnsize = 0, tokenize = 'porter folded');"
                          "INSERT INTO words_%jd (words_%jd, rank) VALUES ('hashsize', 16000000)",
                          (intmax_t)shard, (intmax_t)shard, (intmax_t)shard);
    database_run(index, sql);
    free(sql);
    return shard;
}

/* The reader puts its own notes in square brackets, and a heading after "#". */
static struct slice title_of(const Pb__Reading *reading)
{
    struct slice line = slice_of(reading->subject);
    struct slice rest = slice_of(reading->text);
    if (reading->shape == PB__READING__SHAPE__CALENDAR)
        return slice_of("Calendar");
    while (reading->shape != PB__READING__SHAPE__MAIL && slice_split(&rest, '\n', &line)) {
        while (slice_starts(line, "#"))
            line = slice_skip(line, 1);
        line = slice_trim(line);
        if (line.len > 0 && line.ptr[0] != '[')
            break;
    }
    return utf8_prefix(line, TITLE_BYTES);
}

static int64_t date_of(const struct new_document *document)
{
    const Pb__Reading *reading = document->reading;
    if (reading->date != 0)
        return reading->date;
    if (reading->shape != PB__READING__SHAPE__PROSE &&
        reading->shape != PB__READING__SHAPE__PAGES_WITH_TABLES)
        return document->modified;
    return dating_guess(slice_of(reading->text), document->name, document->modified);
}

static int64_t count_lines(struct slice text)
{
    int64_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += text.ptr[i] == '\n';
    return count;
}

/* Gives their number. The reader's limit on text keeps that far below TITLE_PLACE. */
static int64_t add_passages(struct database *index, int64_t id, const Pb__Reading *reading,
                            const char *add_words)
{
    int64_t count = 0;
    int64_t line = 1;
    struct slice rest = slice_of(reading->text);
    struct slice passage;
    while (count < TITLE_PLACE && split_next(&rest, reading->shape, &passage)) {
        int64_t passage_id = id * PASSAGES_PER_DOCUMENT + count;
        database_do(index, "INSERT INTO passages VALUES (?, ?, ?)", "iis", passage_id, line,
                    passage);
        database_do(index, add_words, "is", passage_id, passage);
        line += count_lines(passage);
        count++;
    }
    return count;
}

/* The month is spelled out, so that "March 2025" finds a bill that is dated 03/24/2025. */
static char *heading_of(struct slice title, struct slice sender, time_t date)
{
    char month[32] = "";
    struct tm parts;
    if (localtime_r(&date, &parts) != NULL)
        strftime(month, sizeof month, "%B %Y", &parts);
    return xasprintf("%.*s %.*s %s", (int)title.len, title.ptr, (int)sender.len, sender.ptr, month);
}

/* Advertising looks like an answer to many a question. By law it ends with a way to stop it. */
static bool is_advert(const Pb__Reading *reading)
{
    static const char *const ways_out[] = {
        "unsubscribe",   "opt out",  "opt-out",      "reply stop", "advertisement",
        "abbestellen",   "abmelden", "désabonner",   "désinscri",  "darse de baja",
        "darte de baja", "afmelden", "uitschrijven", "disiscri",
    };
    size_t len = strlen(reading->text);
    const char *end = reading->text + (len > FOOTER_BYTES ? len - FOOTER_BYTES : 0);
    for (size_t i = 0; reading->shape == PB__READING__SHAPE__MAIL && i < COUNT(ways_out); i++)
        if (strcasestr(end, ways_out[i]) != NULL)
            return true;
    return false;
}

int64_t documents_add(struct database *index, const struct new_document *document)
{
    const Pb__Reading *reading = document->reading;
    int64_t shard = shard_with_room(index);
    int64_t date = date_of(document);
    struct slice title = title_of(reading);
    struct slice sender = utf8_prefix(slice_of(reading->sender), SENDER_BYTES);
    char *heading = heading_of(title, sender, (time_t)date);
    database_do(index,
                "INSERT INTO documents (file, shard, shape, date, title, sender, digest, heading,"
                "    advert, bulk, passages) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0)",
                "iiiissbti", document->file, shard, (int64_t)reading->shape, date, title, sender,
                document->digest, heading, (int64_t)is_advert(reading));
    int64_t id = sqlite3_last_insert_rowid(index->db);

    char *add_words =
        xasprintf("INSERT INTO words_%jd (rowid, text) VALUES (?, ?)", (intmax_t)shard);
    int64_t count = add_passages(index, id, reading, add_words);
    database_do(index, add_words, "it", id * PASSAGES_PER_DOCUMENT + TITLE_PLACE, heading);
    free(heading);
    free(add_words);
    stretches_add(index, id, count);

    bool bulk = document->in_mailbox || count > BULK_PASSAGES;
    /* An envelope needs no vector: its subject is embedded with each of the other passages. */
    bool skips_envelope = count > 1 && split_is_envelope(slice_of(reading->text), reading->shape);
    database_do(
        index,
        "UPDATE documents SET passages = ?1, bulk = ?2, first = ?3, embedded = ?3 WHERE id = ?4",
        "iiii", count, (int64_t)bulk, (int64_t)skips_envelope, id);
    database_do(index, "UPDATE shards SET passages = passages + ? WHERE id = ?", "ii", count,
                shard);
    return id;
}

void documents_doom(struct database *index, int64_t document)
{
    int64_t shard =
        database_number(index, "SELECT shard FROM documents WHERE id = ?", "i", document);
    database_do(index, "INSERT OR IGNORE INTO doomed VALUES (?, ?)", "ii", shard, document);
}

/* One row at a time: before a statement that may change many, FTS5 writes out all that it holds. */
void documents_doom_file(struct database *index, int64_t file)
{
    sqlite3_stmt *row = database_query(index, "SELECT id FROM documents WHERE file = ?", "i", file);
    while (database_step(index, row))
        documents_doom(index, sqlite3_column_int64(row, 0));
}

/* The table has no copy of the text, so it must be told what it is to forget. */
static void forget_words(struct database *index, int64_t shard, int64_t document)
{
    int64_t first = document * PASSAGES_PER_DOCUMENT;
    char *forget =
        xasprintf("INSERT INTO words_%jd (words_%jd, rowid, text) VALUES ('delete', ?, ?)",
                  (intmax_t)shard, (intmax_t)shard);
    sqlite3_stmt *row =
        database_query(index,
                       "SELECT id, text FROM passages WHERE id BETWEEN ?1 AND ?2 UNION ALL "
                       "SELECT ?2, heading FROM documents WHERE id = ?3",
                       "iii", first, first + TITLE_PLACE, document);
    while (database_step(index, row))
        database_do(index, forget, "is", (int64_t)sqlite3_column_int64(row, 0),
                    database_bytes(row, 1));
    free(forget);
}

static sqlite3_stmt *doomed_in(struct database *index, int64_t shard)
{
    return database_query(index, "SELECT document FROM doomed WHERE shard = ?", "i", shard);
}

static void erase_words(struct database *index, int64_t shard)
{
    database_do(index,
                "UPDATE shards SET passages = passages - (SELECT total(documents.passages)"
                "    FROM doomed CROSS JOIN documents ON documents.id = document"
                "    WHERE doomed.shard = ?1) WHERE id = ?1",
                "i", shard);
    if (database_number(index, "SELECT passages FROM shards WHERE id = ?", "i", shard) == 0) {
        char *drop = xasprintf("DROP TABLE words_%jd", (intmax_t)shard);
        database_do(index, "DELETE FROM shards WHERE id = ?", "i", shard);
        database_run(index, drop);
        free(drop);
        return;
    }
    sqlite3_stmt *row = doomed_in(index, shard);
    while (database_step(index, row))
        forget_words(index, shard, sqlite3_column_int64(row, 0));
    rewrite_shard(index, shard);
}

static void erase_text(struct database *index, int64_t document)
{
    int64_t first = document * PASSAGES_PER_DOCUMENT;
    vectors_remove(index, first, first + TITLE_PLACE);
    database_do(index, "DELETE FROM passages WHERE id BETWEEN ? AND ?", "ii", first,
                first + TITLE_PLACE);
    database_do(index, "DELETE FROM prints WHERE stretch BETWEEN ? AND ?", "ii", first,
                first + TITLE_PLACE);
    database_do(index, "DELETE FROM documents WHERE id = ?", "i", document);
}

void documents_erase_doomed(struct database *index)
{
    for (;;) {
        int64_t shard = database_number(index, "SELECT min(shard) FROM doomed", "");
        if (shard == 0)
            return;
        erase_words(index, shard);
        sqlite3_stmt *row = doomed_in(index, shard);
        while (database_step(index, row))
            erase_text(index, sqlite3_column_int64(row, 0));
        database_do(index, "DELETE FROM doomed WHERE shard = ?", "i", shard);
    }
}
