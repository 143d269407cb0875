/* Reading one file into the index, a step at a time, so that the indexer can always stop at once.
 * The file in hand outlives a round, and the next round takes it up where it was. */
#ifndef AGENTS_INDEX_INTAKE_H
#define AGENTS_INDEX_INTAKE_H

#include <sodium.h>

#include "agents/inside/index/reconcile.h"
#include "agents/inside/reader/session.h"

/* Starts as { 0 }. */
struct intake {
    struct reader_session session;
    bool in_hand;
    bool reading; /* the session owes us a Reading */

    /* The file, as it was when it was taken. */
    int fd;
    int64_t id, changed;
    int64_t index_made;
    bool with_ocr;
    struct buf passwords;
    struct file_part part; /* that is being read */
    bool tried_again;
    uint8_t digest[crypto_generichash_BYTES]; /* of that part */

    bool is_mailbox;
    int64_t position;
    struct buf met; /* the ids of its messages so far */
    bool needs_ocr; /* some message does */
};

/* Takes `fd`, which is -1 if the file could not be opened, and `passwords`, which may be -1. */
void intake_begin(struct intake *intake, struct database *index, struct shared_file *file, int fd,
                  int passwords);
/* Whether it holds this file, as the index now knows it. */
bool intake_holds(const struct intake *intake, struct database *index,
                  const struct shared_file *file);
/* Milliseconds until the next step can be taken, unless `*fd` becomes readable first. */
int intake_wait(const struct intake *intake, int *fd);
/* When the file is done, `in_hand` is false, and `file` has its new state. */
void intake_step(struct intake *intake, struct database *index, struct shared_file *file);
/* Lets go of the file in hand, if there is one. */
void intake_drop(struct intake *intake);

#endif
