/* Replacing a home's files with those of a backup, in a way that no crash can leave half done.
 *
 * The new files are first gathered in a folder called `restoring` in each of the two places. Until
 * exchange_commit(), a crash changes nothing. After it, the next program to start finishes the
 * work, with exchange_settle(). */
#ifndef BASE_EXCHANGE_H
#define BASE_EXCHANGE_H

#include "base/error.h"

#define EXCHANGE_FOLDER "restoring"

/* Whether a name at the top of a place is one that backups hold, and that a restore replaces. */
bool exchange_covers(const char *name);

/* Waits until no other backup or restore runs, and settles one that was cut short. The caller
 * closes `*lock` when it is done, even after a failure. */
MUST_CHECK bool exchange_lock(int *lock, struct error *err);
/* These need that lock. The first makes the two empty folders, and the second drops them. */
MUST_CHECK bool exchange_begin(struct error *err);
void exchange_abandon(void);
/* The service must be stopped. What is replaced goes to a folder called `aside` in each place. */
MUST_CHECK bool exchange_commit(const char *aside, struct error *err);

/* Whether files are being exchanged, or were when a crash came. */
bool exchange_is_pending(void);
/* Finishes or undoes a restore that was cut short. It does nothing if there was none. */
MUST_CHECK bool exchange_settle(struct error *err);

#endif
