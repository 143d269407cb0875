/* Patterns in the language of .gitignore. */
#ifndef AGENTS_IGNORE_H
#define AGENTS_IGNORE_H

#include "base/arena.h"

/* A list that starts with the rule that was read last, since the last match decides. A folder's
 * rules are put in front of its parent's, and NULL is the empty list. */
struct ignore_rule;

/* `base_len` is the length of the path of the folder that the lines are about; 0 for "/". */
const struct ignore_rule *ignore_parse(const struct ignore_rule *rules, struct slice lines,
                                       size_t base_len, bool any_case, struct arena *arena);

/* Adds the rules in `folder`/`name`, if that exists. False if it does but cannot be read. */
MUST_CHECK bool ignore_load(const struct ignore_rule **rules, const char *folder, const char *name,
                            struct arena *arena);

/* `path` is absolute, and lies below the folder of every rule. */
bool ignore_matches(const struct ignore_rule *rules, const char *path, bool is_folder);

#endif
