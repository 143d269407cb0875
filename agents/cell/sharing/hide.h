/* What the local side may not see in a shared folder. */
#ifndef AGENTS_HIDE_H
#define AGENTS_HIDE_H

#include <sys/stat.h>

#include "agents/cell/sharing/ignore.h"
#include "base/paths.h"

enum hiding {
    SHOWN,
    HIDDEN_OWN,
    HIDDEN_CREDENTIAL,
    HIDDEN_DOT,
    HIDDEN_BY_AIRLOCKIGNORE,
    HIDDEN_BY_GITIGNORE,
    HIDDEN_HARD_LINK,
    HIDDEN_SPECIAL,
    HIDDEN_REMOTE,
    /* These are hidden because they could not be checked. */
    HIDDEN_MISSING,
    HIDDEN_NO_ACCESS,
    HIDDEN_BAD_RULES,
    HIDDEN_TOO_DEEP,
};

/* Each list is asked apart, so that a "!" in one takes nothing out of another. */
struct hide_rules {
    const struct ignore_rule *credentials, *airlockignore, *gitignore;
    const struct stat *own; /* Airlock's folders: one for each place up to PLACE_DATA */
};

void hide_rules_init(struct hide_rules *rules, struct arena *arena);
/* Adds what the ignore files of a folder say. The root is "". */
MUST_CHECK bool hide_rules_enter(struct hide_rules *rules, const char *folder, struct arena *arena);
bool hide_is_rules_file(const char *name);

/* What stays hidden even if the person shares it by name. */
enum hiding hide_always(const struct hide_rules *rules, const char *path, const struct stat *info);
enum hiding hide_check(const struct hide_rules *rules, const char *path, const struct stat *info);
/* Whether a folder that holds this name is a browser's profile or a store of keys. */
bool hide_marks_store(const char *name);

#endif
