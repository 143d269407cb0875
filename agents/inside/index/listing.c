#include "agents/inside/index/listing.h"

#include <string.h>

#include "agents/inside/index/database.h"
#include "base/utf8.h"
#include "schemas/reading.pb-c.h"

/* A message that waits to be read has no subject yet, and must not crowd out the documents. */
static const char query[] =
    "SELECT path, problem, documents.id IS NOT NULL AS is_mail, title, sender, date"
    "    FROM files LEFT JOIN documents ON NOT is_mailbox AND file = files.id AND +shape = ?"
    "    WHERE NOT away"
    "    ORDER BY NOT is_mail AND waits > 0 AND path LIKE '%.eml', is_mail, date DESC, path";

enum { PATH, PROBLEM, IS_MAIL, SUBJECT, SENDER, DATE };
enum { BYTES_MAX = WIRE_MAX / 2, FRAMING_BYTES = 24 };

struct listing {
    size_t limit;
    Pb__FileHits *files;
    struct arena *arena;
};

static Pb__FileHits__Hit *hit_from_row(sqlite3_stmt *row, struct arena *arena)
{
    Pb__FileHits__Hit *hit = codec_new(&pb__file_hits__hit__descriptor, arena);
    hit->path = utf8_repaired(arena, database_bytes(row, PATH));
    hit->problem = database_text(row, PROBLEM, arena);
    hit->is_mail = sqlite3_column_int(row, IS_MAIL);
    if (hit->is_mail) {
        hit->subject = database_text(row, SUBJECT, arena);
        hit->sender = database_text(row, SENDER, arena);
        hit->date = sqlite3_column_int64(row, DATE);
    }
    return hit;
}

static void read_files(struct database *index, void *context)
{
    struct listing *listing = context;
    Pb__FileHits *files = codec_new(&pb__file_hits__descriptor, listing->arena);
    listing->files = files;
    sqlite3_stmt *row = database_query(index, query, "i", (int64_t)PB__READING__SHAPE__MAIL);
    size_t bytes = 0;
    while (database_step(index, row)) {
        if (files->n_hits == listing->limit || bytes > BYTES_MAX) {
            files->more = true;
            return;
        }
        Pb__FileHits__Hit *hit = hit_from_row(row, listing->arena);
        bytes += FRAMING_BYTES + strlen(hit->path) + strlen(hit->problem);
        bytes += strlen(hit->subject) + strlen(hit->sender);
        ARENA_PUSH(listing->arena, files->hits, files->n_hits, hit);
    }
}

Pb__FileHits *listing_of_files(size_t limit, struct arena *arena)
{
    struct listing listing = { .limit = limit, .arena = arena };
    if (!database_read(read_files, &listing))
        return NULL;
    return listing.files;
}
