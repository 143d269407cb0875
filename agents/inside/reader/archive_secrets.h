/* Which members of an archive would be withheld if they lay in a shared folder. The verdicts come
 * from the code that judges those folders. */
#ifndef AGENTS_READER_ARCHIVE_SECRETS_H
#define AGENTS_READER_ARCHIVE_SECRETS_H

#include <glib.h>

#include "agents/cell/sharing/content.h"

enum { SECRETS_START_BYTES = CONTENT_START_MAX };

struct secrets {
    struct arena arena;
    struct withhold_rules rules;
    GHashTable *closed;  /* folders that are withheld whole, as "/a/b". The top one is "". */
    GHashTable *ignored; /* from a folder to the rules of its ignore files, a list for each */
};

void secrets_begin(struct secrets *secrets);
void secrets_end(struct secrets *secrets);

/* Give these each member first. `lines` is NULL if the ignore file could not be read. */
void secrets_learn_name(struct secrets *secrets, const char *untrusted_path);
bool secrets_is_rules_file(const char *untrusted_path);
void secrets_learn_rules(struct secrets *secrets, const char *untrusted_path,
                         const struct slice *lines);

bool secrets_by_name(const struct secrets *secrets, const char *untrusted_path);
/* `start` is the first SECRETS_START_BYTES of a member, or more. */
bool secrets_by_content(struct slice start, int64_t size);

#endif
