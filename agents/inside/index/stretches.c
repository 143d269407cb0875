#include "agents/inside/index/stretches.h"

#include "airlock/inside/scan/prints.h"

/* NULL if it is missing. It stays open for as long as the process. */
static const struct word_table *the_lexicon(void)
{
    static struct word_table lexicon;
    struct error err;
    if (lexicon.text.len == 0 && !word_table_open(&lexicon, "/airlock-tables", "lexicon", &err))
        return NULL;
    return &lexicon;
}

static void read_stretch(struct database *index, int64_t first, struct buf *text)
{
    sqlite3_stmt *row = database_query(index, "SELECT text FROM passages WHERE id BETWEEN ? AND ?",
                                       "ii", first - 1, first + STRETCH_PASSAGES - 1);
    buf_truncate(text, 0);
    while (database_step(index, row))
        buf_append(text, database_bytes(row, 0));
}

void stretches_add(struct database *index, int64_t document, int64_t passage_count)
{
    const struct word_table *lexicon = the_lexicon();
    if (lexicon == NULL) {
        index->status = SQLITE_IOERR; /* with no prints, the scan would pass over this text */
        return;
    }
    struct buf text = { 0 };
    struct buf prints = { 0 };
    for (int64_t place = 0; place < passage_count; place += STRETCH_PASSAGES) {
        int64_t first = document * PASSAGES_PER_DOCUMENT + place;
        read_stretch(index, first, &text);
        buf_truncate(&prints, 0);
        prints_take(buf_slice(&text), lexicon, &prints);
        database_do(index, "INSERT INTO prints VALUES (?, ?)", "ib", first, buf_slice(&prints));
    }
    buf_free(&text);
    buf_free(&prints);
}
