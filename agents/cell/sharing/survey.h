/* One walk through the shared folders, which decides about each name in them. It enters no
 * withheld folder and follows no link. The launcher builds a cell from it, and the index is made
 * from it. */
#ifndef AGENTS_SURVEY_H
#define AGENTS_SURVEY_H

#include "agents/cell/sharing/withhold.h"
#include "base/settings.h"

struct entry {
    const char *path;
    enum withholding withholding;
    mode_t mode;
    dev_t device;
    ino_t inode;
    nlink_t links;
    int64_t size;
    uint64_t modified;                  /* nanoseconds since 1970 */
    uint64_t changed;                   /* differs when the content or the permissions do */
    size_t root_len;                    /* of the shared folder's path; 0 for that folder itself */
    size_t first_child, children;       /* in the survey's entries */
    const struct withhold_rules *rules; /* those of the folders above */
    const char *link;                   /* for WITHHELD_LINK_TARGET */
    bool fetched;                       /* it is an account's: see base/fetched.h */
    bool cleared;                       /* it need not be read again until it changes */
};

/* Each shared folder is followed by what it holds, level by level, in order of name. One that lies
 * within another comes after it. */
struct survey {
    struct entry **entries;
    size_t count;
    size_t newly_cleared;
};

/* The caller gives up root's right to open anything, which a cell does not have either. */
MUST_CHECK bool survey_take(struct survey *out, const struct settings *settings,
                            struct arena *arena, struct error *err);

static inline bool entry_is_shared_file(const struct entry *entry)
{
    return entry->withholding == SHOWN && S_ISREG(entry->mode);
}

/* Why it is withheld, for the person; empty if it is not. It may hold a path. */
NEVER_NULL const char *entry_reason(const struct entry *entry, struct arena *arena);

/* Withholds what a hidden symbolic link leads to. */
void survey_withhold_link_targets(struct survey *survey, struct arena *arena);
/* Withholds each shared file that is a second name of a withheld one. */
void survey_withhold_hard_links(struct survey *survey, struct arena *arena);

#endif
