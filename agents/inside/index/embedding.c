#include "agents/inside/index/embedding.h"

#include <string.h>

#include "agents/inside/index/vectors.h"
#include "base/utf8.h"
#include "schemas/codec.h"

enum { NAME_BYTES = 80 };

static bool is_adopted(struct database *index, const char *embedder)
{
    return database_number(index, "SELECT embedder = ? FROM about", "t", embedder);
}

void embedding_adopt(struct database *index, const char *embedder)
{
    if (is_adopted(index, embedder))
        return;
    database_run(index, "DELETE FROM vectors; DELETE FROM sketches;"
                        "UPDATE documents SET embedded = 0 WHERE embedded > 0");
    database_do(index, "UPDATE about SET embedder = ?", "t", embedder);
}

int64_t embedding_backlog(struct database *index, const char *embedder)
{
    if (!is_adopted(index, embedder))
        return database_number(index, "SELECT sum(passages) FROM shards", "");
    return database_number(
        index, "SELECT sum(passages - embedded) FROM documents WHERE embedded < passages", "");
}

/* A passage seldom says what its document is about, so the folder and the title go before it. */
static const char *text_to_embed(const char *name, const char *title, const char *passage,
                                 struct arena *arena)
{
    size_t len = strlen(name);
    struct slice end = slice_of(name + (len > NAME_BYTES ? len - NAME_BYTES : 0));
    struct slice text = slice_trim(slice_of(passage));
    return arena_printf(arena, "%s: %s\n%.*s", utf8_repaired(arena, end), title, (int)text.len,
                        text.ptr);
}

Pb__Embed *embedding_next(struct database *index, struct batch *batch, struct arena *arena)
{
    Pb__Embed *embed = codec_new(&pb__embed__descriptor, arena);
    sqlite3_stmt *row = database_query(
        index,
        "SELECT passages.id, substr(CAST(path AS BLOB), root_len + 2), title, text"
        "    FROM documents INDEXED BY documents_to_embed CROSS JOIN files ON files.id = file"
        "    CROSS JOIN passages ON passages.id >= documents.id * ?1 + embedded"
        "        AND passages.id < (documents.id + 1) * ?1"
        "    WHERE embedded < documents.passages ORDER BY bulk, date DESC",
        "i", (int64_t)PASSAGES_PER_DOCUMENT);
    batch->count = 0;
    while (batch->count < BATCH_PASSAGES && database_step(index, row)) {
        batch->passages[batch->count++] = sqlite3_column_int64(row, 0);
        const char *text = text_to_embed(database_text(row, 1, arena), database_text(row, 2, arena),
                                         database_text(row, 3, arena), arena);
        ARENA_PUSH(arena, embed->texts, embed->n_texts, text);
    }
    sqlite3_reset(row);
    return batch->count > 0 ? embed : NULL;
}

bool embedding_store(struct database *index, const struct batch *batch,
                     const Pb__Embeddings *embeddings)
{
    size_t dimensions = embeddings->dimensions;
    if (dimensions == 0 || dimensions > DIMENSIONS_MAX)
        return false;
    if (embeddings->n_values != batch->count * dimensions)
        return false;
    int64_t stored = database_number(index, "SELECT length(bytes) FROM vectors LIMIT 1", "");
    if (stored != 0 && stored != (int64_t)dimensions) {
        /* A server has given the name to another model. The next round begins again. */
        database_do(index, "UPDATE about SET embedder = ''", "");
        return false;
    }
    for (size_t i = 0; i < batch->count; i++) {
        int64_t passage = batch->passages[i];
        /* This finds no row if the document was erased while the embedder worked. */
        database_do(index,
                    "UPDATE documents SET embedded = embedded + 1 WHERE id = ? AND embedded = ?",
                    "ii", passage / PASSAGES_PER_DOCUMENT, passage % PASSAGES_PER_DOCUMENT);
        if (sqlite3_changes(index->db) > 0)
            vectors_add(index, passage,
                        (struct vector){ embeddings->values + i * dimensions, dimensions });
    }
    return true;
}
