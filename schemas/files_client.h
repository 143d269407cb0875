/* Asking airlock-index to bring the index of the shared folders up to date. */
#ifndef SCHEMAS_FILES_CLIENT_H
#define SCHEMAS_FILES_CLIENT_H

#include "schemas/codec.h"
#include "schemas/files.pb-c.h"

/* A file's state is a Reading's problem, or one of these. One that is slow is left to a run that
 * has no time limit. */
enum { FILE_INDEXED = 0, FILE_NOT_OPENED = 100, FILE_PENDING, FILE_SLOW };

/* The indexer's input is one of these for each shared file, each followed by its path and a NUL. */
struct manifest_record {
    int64_t size;
    uint64_t changed;
    uint64_t root_len; /* the part of the path that is not searched */
};

struct index_request {
    /* How long new files may be read for; 0 for as long as it takes. Files that are gone or hidden
     * always leave the index. */
    int seconds;
    bool wants_report;
    bool impatient; /* gives up when it has heard nothing for `seconds` and one more */
    bool (*progress)(void *context, Pb__Progress *progress, struct error *err); /* or NULL */
    void (*meanwhile)(void *context); /* or NULL; called once the update has begun */
    void *context;
};

/* NULL on failure, and then the index may hold what is now hidden. The report is empty unless it
 * was asked for. */
MUST_CHECK const Pb__FilesReport *files_refresh(const struct index_request *request,
                                                struct arena *arena, struct error *err);

#endif
