/* Asking airlock-index to bring the index of the shared folders up to date. */
#ifndef IPC_FILES_CLIENT_H
#define IPC_FILES_CLIENT_H

#include "schemas/codec.h"
#include "schemas/files.pb-c.h"

/* A file's state is a Reading's problem, or one of these. */
enum {
    FILE_INDEXED = 0,
    FILE_NOT_OPENED = 100,
    FILE_PENDING,   /* new or changed, so the next answer waits briefly for it */
    FILE_SLOW,      /* large, or one of too many: no answer waits for it */
    FILE_AWAITS_OCR /* likewise, and it is read last */
};

enum manifest_kind {
    MANIFEST_FILE,
    /* Two places where a drive may have been, whose files are then kept in the index. */
    MANIFEST_MISSING_FOLDER,
    MANIFEST_EMPTY_FOLDER,
};

/* A manifest is a run of these, each followed by its path and a NUL. The indexer sees no shared
 * folder: the manifest, and each file that it asks for, is handed over on its standard input.
 * After each file come its passwords, or no file if it has none. */
struct manifest_record {
    int64_t kind;
    int64_t size, device, inode;
    int64_t modified; /* nanoseconds since 1970 */
    int64_t changed;  /* differs when the content, name, permissions or passwords do */
    int64_t root_len; /* the part of the path that is not searched */
};

struct index_request {
    /* How long new text files may be read for. With 0, all files are read, scans too, for as long
     * as it takes. Files that are gone or withheld always leave the index. */
    int seconds;
    bool wants_report; /* with no time limit, the passages are then embedded too */
    int patience;      /* if not 0, it gives up when it has heard nothing for this many seconds */
    bool (*progress)(void *context, Pb__Progress *progress, struct error *err); /* or NULL */
    void (*meanwhile)(void *context); /* or NULL; called once the update has begun */
    void *context;
};

/* NULL on failure, and then the index may hold what is now withheld. The report is empty unless it
 * was asked for. */
MUST_CHECK const Pb__FilesReport *files_refresh(const struct index_request *request,
                                                struct arena *arena, struct error *err);

#endif
