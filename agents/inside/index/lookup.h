/* What the assistant and its tools ask of the index. Each call sees the index as it stands at that
 * moment, and is false if it could not be read. Files on a drive that is away are never given.
 * Documents and texts include this conversation's attached files; names and counts do not. */
#ifndef AGENTS_INDEX_LOOKUP_H
#define AGENTS_INDEX_LOOKUP_H

#include "base/arena.h"
#include "schemas/reading.pb-c.h"

/* A file, or one message of a mailbox. */
struct document {
    int64_t id, file;
    const char *path;
    const char *name;   /* the end of the path, from the shared folder on */
    const char *title;  /* a message's subject, or the first line */
    const char *sender; /* of a message; else empty */
    int64_t date;       /* a message's date, or when the file was written */
    Pb__Reading__Shape shape;
    bool advert; /* a message that seems to be advertising */
};

struct documents {
    struct document **items;
    size_t count;
    size_t total; /* how many there are, if that is past the limit */
};

struct document_filter {
    Pb__Reading__Shape shape;
    int64_t from, until; /* dates; both 0 for any. `until` is the first second that is left out. */
    const char *sender;  /* text that the sender must hold, in any case; or NULL */
    size_t limit;
};

/* Newest first. */
MUST_CHECK bool lookup_documents(const struct document_filter *filter, struct documents *found,
                                 struct arena *arena);
/* A document's whole text, as the reader gave it. NULL if it is not there. */
const char *lookup_text(int64_t document, struct arena *arena);
/* Its first few passages, or "". */
NEVER_NULL const char *lookup_head(int64_t document, struct arena *arena);

/* Appends the text of a file that has been read in full. False if there is none. */
MUST_CHECK bool lookup_file_text(const char *path, struct buf *text);
/* The text of the document in that file that holds `passage`, or NULL. */
const char *lookup_text_around(const char *path, struct slice passage, struct arena *arena);

struct file_names {
    const char **paths; /* in order; they need not be UTF-8 */
    size_t count;
};

/* Empty if the index could not be read. */
struct file_names lookup_files(bool only_unreadable, size_t limit, struct arena *arena);

struct index_counts {
    int64_t files, waiting, unreadable, away;
};

MUST_CHECK bool lookup_counts(struct index_counts *counts);

struct passage {
    struct document *document;
    const char *text;
    uint32_t line;
    double score; /* only good for comparing the passages of one search */
    int64_t id;
    const float *meaning; /* its vector, of length 1; or NULL */
    double coverage;      /* from 0 to 1: how much of the question's words it has */
    uint32_t words;       /* a bit for each of the question's words that its document has */
};

struct passages {
    struct passage **items;
    size_t count;
};

#endif
