/* What the local side may not see in a shared folder.
 *
 * The person can overrule a guess, for that path alone. What lies in a folder that they show is
 * still judged file by file. A symbolic link works only if it leads to something that is shared. */
#ifndef AGENTS_WITHHOLD_H
#define AGENTS_WITHHOLD_H

#include <sys/stat.h>

#include "agents/cell/sharing/ignore.h"
#include "base/paths.h"

enum withholding {
    SHOWN,
    WITHHELD_OWN,
    WITHHELD_OWN_COPY,
    /* These are guesses, which the person can overrule. */
    WITHHELD_CREDENTIAL,
    WITHHELD_NAME,
    WITHHELD_CONTENT,
    WITHHELD_LOG_EXPORT,
    WITHHELD_LINK_TARGET,
    /* These follow from a rule. */
    WITHHELD_DOT,
    WITHHELD_BY_AIRLOCKIGNORE,
    WITHHELD_BY_GITIGNORE,
    WITHHELD_HARD_LINK,
    WITHHELD_SPECIAL,
    WITHHELD_REMOTE,
    /* These are withheld because they could not be checked. */
    WITHHELD_MISSING,
    WITHHELD_NO_ACCESS,
    WITHHELD_BAD_RULES,
    WITHHELD_TOO_DEEP,
};

/* Each list is asked apart, so that a "!" in one takes nothing out of another. */
struct withhold_rules {
    const struct ignore_rule *credentials, *airlockignore, *gitignore;
    const struct stat *own; /* Airlock's folders: one for each place up to PLACE_DATA */
    const struct vocabulary *vocabulary;
    struct string_list shown; /* the paths for which the person overruled our guesses */
};

void withhold_rules_init(struct withhold_rules *rules, struct string_list shown,
                         struct arena *arena);
/* Adds what the ignore files of a folder say. The root is "". */
MUST_CHECK bool withhold_rules_enter(struct withhold_rules *rules, const char *folder,
                                     struct arena *arena);
bool withhold_is_rules_file(const char *name);

bool withhold_is_guess(enum withholding withholding);
bool withhold_is_overruled(const struct withhold_rules *rules, const char *path);

/* What stays withheld even if the person shares it by name. */
enum withholding withhold_always(const struct withhold_rules *rules, const char *path,
                                 const struct stat *info);
enum withholding withhold_check(const struct withhold_rules *rules, const char *path,
                                const struct stat *info);
/* What a name in the open folder `folder` says of all of that folder: that it is a browser's
 * profile, a store of keys, or a copy of Airlock's state. Else SHOWN. */
enum withholding withhold_by_marker(int folder, const char *name);
bool withhold_marks_a_store(const char *name);

/* For the reader, which judges the members of an archive. These look at no disk. */
void withhold_rules_for_names(struct withhold_rules *rules, struct arena *arena);
bool withhold_by_name(const struct withhold_rules *rules, const char *path, bool is_folder);

#endif
