/* The never-send list, which the airlock command writes and the worker reads: the file "list" in
 * its folder. It holds a random key, and then keyed hashes of each entry's letters and digits.
 *
 * An entry matches as whole words, whatever the case, spacing or Western accents. A match is a
 * finding like any other, so the person can still send it. */
#ifndef SCHEMAS_NEVER_SEND_LIST_H
#define SCHEMAS_NEVER_SEND_LIST_H

#include "base/buf.h"
#include "base/error.h"
#include "base/letters.h"

/* An entry is known by its first NEVER_SEND_LETTERS letters and digits. */
enum { NEVER_SEND_LETTERS = 48, NEVER_SEND_ENTRIES = 10000, NEVER_SEND_HASH = 16 };

/* This is hashed before the letters of a name, which counts only where it is used as one. */
#define NEVER_SEND_NAME_MARK ":"

/* What the person added once has one of these for each of its forms, all with the same `typed`. */
struct never_send_entry {
    uint8_t typed[NEVER_SEND_HASH];
    uint8_t normalized[NEVER_SEND_HASH]; /* as it would stand in a draft, or another form */
};

struct never_send_list {
    uint8_t key[NEVER_SEND_HASH];
    struct never_send_entry *entries; /* the caller frees them */
    size_t count;
};

/* A missing file is an empty list, with no key yet. */
MUST_CHECK bool never_send_load(const char *folder, struct never_send_list *list,
                                struct error *err);
void never_send_hash(const struct never_send_list *list, struct slice folded,
                     uint8_t out[static NEVER_SEND_HASH]);

#endif
