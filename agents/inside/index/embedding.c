#include "agents/inside/index/embedding.h"

#include <string.h>

#include "agents/inside/index/vectors.h"
#include "base/utf8.h"
#include "schemas/codec.h"

enum { NAME_BYTES = 80 };

/* The average of these is taken for an embedder's centre. They say nothing of the household, so no
 * file leaves a trace in it. */
static const char *const samples[BATCH_PASSAGES] = {
    "Please find enclosed your statement for the last quarter.",
    "The meeting has been moved to Thursday afternoon.",
    "Take one tablet twice a day with water.",
    "What time does the train leave?",
    "Die Rechnung ist bis Ende des Monats zu bezahlen.",
    "Preheat the oven and mix the flour with the butter.",
    "Your parcel was left with a neighbour.",
    "Le contrat prend effet le premier janvier.",
    "The children will need boots and a warm coat.",
    "How much does it cost to repair a roof?",
    "12/03 | CARD PAYMENT | 41.20",
    "Press and hold the button until the light turns green.",
    "Gracias por su reserva. Le esperamos en agosto.",
    "The tenant agrees to the terms that are set out below.",
    "We had a lovely weekend by the sea with the family.",
    "Who should I ask about my pension?",
};

static bool is_adopted(struct database *index, const char *embedder)
{
    return database_number(index, "SELECT embedder = ? FROM about", "t", embedder);
}

int64_t embedding_backlog(struct database *index, const char *embedder)
{
    if (!is_adopted(index, embedder))
        return database_number(index, "SELECT sum(passages) FROM shards", "");
    return vectors_missing(index);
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

Pb__Embed *embedding_next(struct database *index, const char *embedder, struct batch *batch,
                          struct arena *arena)
{
    Pb__Embed *embed = codec_new(&pb__embed__descriptor, arena);
    *batch = (struct batch){ 0 };
    if (!is_adopted(index, embedder) && embedding_backlog(index, embedder) > 0) {
        *batch = (struct batch){ .count = COUNT(samples), .new_embedder = embedder };
        embed->texts = arena_copy(arena, (const void *)samples, sizeof samples);
        embed->n_texts = COUNT(samples);
        return embed;
    }
    sqlite3_stmt *row = database_query(
        index,
        "SELECT passages.id, substr(CAST(path AS BLOB), root_len + 2), title, text"
        "    FROM documents INDEXED BY documents_to_embed CROSS JOIN files ON files.id = file"
        "    CROSS JOIN passages ON passages.id >= documents.id * ?1 + embedded"
        "        AND passages.id < (documents.id + 1) * ?1"
        "    WHERE embedded < documents.passages ORDER BY bulk, date DESC",
        "i", (int64_t)PASSAGES_PER_DOCUMENT);
    while (batch->count < BATCH_PASSAGES && database_step(index, row)) {
        batch->passages[batch->count++] = sqlite3_column_int64(row, 0);
        const char *text = text_to_embed(database_text(row, 1, arena), database_text(row, 2, arena),
                                         database_text(row, 3, arena), arena);
        ARENA_PUSH(arena, embed->texts, embed->n_texts, text);
    }
    sqlite3_reset(row);
    return batch->count > 0 ? embed : NULL;
}

/* The old vectors go only now, when the new embedder has shown that it works. */
static void adopt(struct database *index, const char *embedder, Pb__Embeddings *embeddings)
{
    size_t dimensions = embeddings->dimensions;
    float centre[DIMENSIONS_MAX] = { 0 };
    for (size_t i = 0; i < COUNT(samples); i++) {
        float *values = embeddings->values + i * dimensions;
        vector_normalize(values, dimensions);
        for (size_t j = 0; j < dimensions; j++)
            centre[j] += values[j] / BATCH_PASSAGES;
    }
    database_run(index, "DELETE FROM vectors; DELETE FROM sketches;"
                        "UPDATE documents SET embedded = first WHERE embedded > first");
    database_do(index, "UPDATE about SET embedder = ?, centre = ?", "tb", embedder,
                (struct slice){ (const char *)centre, dimensions * sizeof *centre });
}

bool embedding_store(struct database *index, const struct batch *batch, Pb__Embeddings *embeddings)
{
    size_t dimensions = embeddings->dimensions;
    if (dimensions == 0 || dimensions > DIMENSIONS_MAX)
        return false;
    if (embeddings->n_values != batch->count * dimensions)
        return false;
    if (batch->new_embedder != NULL) {
        adopt(index, batch->new_embedder, embeddings);
        return true;
    }
    for (size_t i = 0; i < batch->count; i++) {
        int64_t passage = batch->passages[i];
        float *values = embeddings->values + i * dimensions;
        if (!vector_centre(index, values, dimensions)) {
            /* A server has given the name to another model. The next round begins again. */
            database_do(index, "UPDATE about SET embedder = ''", "");
            return false;
        }
        /* This finds no row if the document was erased while the embedder worked. */
        database_do(index,
                    "UPDATE documents SET embedded = embedded + 1 WHERE id = ? AND embedded = ?",
                    "ii", passage / PASSAGES_PER_DOCUMENT, passage % PASSAGES_PER_DOCUMENT);
        if (sqlite3_changes(index->db) > 0)
            vectors_add(index, passage, (struct vector){ values, dimensions });
    }
    return true;
}
