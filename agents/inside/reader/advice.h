/* What to do about a kind of file that is not read. */
#ifndef AGENTS_READER_ADVICE_H
#define AGENTS_READER_ADVICE_H

#define ADVICE_FOR_IWORK                                                                           \
    "a file of Apple's Pages, Numbers or Keynote; in that program or at icloud.com, export it as " \
    "PDF, Word or Excel"

/* What a file with such a name is and, after a semicolon, the way to something that can be read.
 * NULL if its ending is not known for that. `name` may be NULL. */
const char *advice_for_name(const char *name);

#endif
