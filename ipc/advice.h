/* Why a file was not read, and what to do about it. The words are the same in a cell, in the list
 * of files and for a draft. */
#ifndef IPC_ADVICE_H
#define IPC_ADVICE_H

#include "base/arena.h"
#include "schemas/reading.pb-c.h"

#define READING_LOCKED_PDF "a PDF" /* the detail, if a password can be given for the file */

#define ADVICE_FOR_IWORK                                                                           \
    "a file of Apple's Pages, Numbers or Keynote; in that program or at icloud.com, export it as " \
    "PDF, Word or Excel"

/* The problem's cause and cure, for the model and the person: "It is locked with a password...". */
NEVER_NULL const char *reading_explain(const Pb__Reading *reading, struct arena *arena);

/* What a file with such a name is and, after a semicolon, the way to something that can be read.
 * NULL if its ending is not known for that. `name` may be NULL. */
const char *advice_for_name(const char *name);

/* The cause and cure, for a program that is told only the problem and never opens the file. */
NEVER_NULL const char *advice_for_file(const char *path, Pb__Reading__Problem problem,
                                       struct arena *arena);

#endif
