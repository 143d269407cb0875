/* Which letters look alike in the Latin, Cyrillic and Greek scripts. */
#ifndef AIRLOCK_NORMALIZE_LOOKALIKES_H
#define AIRLOCK_NORMALIZE_LOOKALIKES_H

#include <unicode/uspoof.h>

#include "airlock/inside/normalize/pass.h"

enum script { LATIN, CYRILLIC, GREEK, OTHER, SCRIPTS };
enum { LETTERS_CACHED = 1024 };

struct letter {
    int32_t code_point;
    enum script script;
    char latin; /* the ASCII letter that it looks like, apart from accents; or 0 */
};

/* Starts with its `pass`, and the rest as zeros. */
struct lookalikes {
    struct pass *pass;
    USpoofChecker *checker;
    struct letter cache[LETTERS_CACHED];
    struct buf plain; /* the last word that as_ascii() was given */
};

void lookalikes_free(struct lookalikes *lookalikes);

/* Marks count too. */
bool is_letter(int32_t c);
/* Takes a run of letters, or a run of anything else. False when nothing is left. */
bool next_run(struct slice *rest, struct slice *run, bool *of_letters);

struct letter letter_of(struct lookalikes *lookalikes, int32_t c);
/* The CYRILLIC or GREEK letter that looks like the Latin `c`, or 0. */
int32_t twin_in(enum script script, int32_t c);
/* Leaves the word in `plain`, as it looks in ASCII, and gives the lexicon's flags for that. */
unsigned as_ascii(struct lookalikes *lookalikes, struct slice word);

#endif
