/* All the files, in the order in which a person looks for one. */
#ifndef AGENTS_INDEX_LISTING_H
#define AGENTS_INDEX_LISTING_H

#include "schemas/codec.h"
#include "schemas/files.pb-c.h"

/* Documents by path, and then mail, newest first. NULL if the index could not be read. */
Pb__FileHits *listing_of_files(size_t limit, struct arena *arena);

#endif
