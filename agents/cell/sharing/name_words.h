/* Telling by the words in a name that a file or a folder holds passwords, codes or a wallet. */
#ifndef AGENTS_NAME_WORDS_H
#define AGENTS_NAME_WORDS_H

#include "base/arena.h"

NEVER_NULL const struct vocabulary *vocabulary_make(struct arena *arena);
bool name_suggests_secret(const struct vocabulary *vocabulary, const char *untrusted_name,
                          bool is_folder);

#endif
