/* Changing the index. Work is done on a copy, with a journal, which a killed indexer's successor
 * takes up. Readers see it only once it is published. */
#ifndef AGENTS_INDEX_WRITER_H
#define AGENTS_INDEX_WRITER_H

#include "agents/inside/index/database.h"

struct indexed_file {
    const char *path;
    int64_t id, size;
    int state; /* see schemas/files_client.h */
};

struct file_set {
    struct indexed_file **files;
    size_t count;
};

/* Removes what the manifest lacks, and makes pending what is new or has changed. Gives the
 * manifest's files, in its order. */
struct file_set writer_begin(struct database *index, struct slice manifest, struct arena *arena);
/* `text` is the file's text, or if its state is a problem, the explanation. */
void writer_store(struct database *index, const struct indexed_file *file, const char *text);
void writer_save(struct database *index);
/* Closes the database. */
void writer_publish(struct database *index);
/* Removes a damaged index, or one of another version. */
void writer_discard(void);

#endif
