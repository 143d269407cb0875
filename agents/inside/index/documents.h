/* Putting a document's text into the index, and taking it out so that nothing of it is left. */
#ifndef AGENTS_INDEX_DOCUMENTS_H
#define AGENTS_INDEX_DOCUMENTS_H

#include "agents/inside/index/database.h"
#include "schemas/reading.pb-c.h"

struct new_document {
    int64_t file;
    const char *name; /* the file's */
    int64_t modified; /* the file's time, in seconds */
    bool in_mailbox;
    struct slice digest; /* of a message in a mailbox, if all of it was read */
    const Pb__Reading *reading;
};

/* Call once the index is open, before the others. */
void documents_begin(struct database *index);
/* Gives its id. */
int64_t documents_add(struct database *index, const struct new_document *document);
/* These two only mark documents. */
void documents_doom(struct database *index, int64_t document);
void documents_doom_file(struct database *index, int64_t file);
/* Erases those that are marked. Call it before each save. */
void documents_erase_doomed(struct database *index);

#endif
