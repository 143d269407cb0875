/* This conversation's attached files, as documents. They are never in the index, which every
 * conversation reads. lookup.h gives them beside the index's own. */
#ifndef AGENTS_INDEX_ATTACHMENTS_H
#define AGENTS_INDEX_ATTACHMENTS_H

#include "agents/inside/index/lookup.h"

struct attachment {
    struct document document; /* its id is below 0 */
    const char *text;
};

struct attachments {
    struct attachment **items;
    size_t count;
    bool some_unread;
};

/* They are read once, and last as long as the process. */
struct attachments attachments_all(void);
/* NULL if it is none of them. */
const struct attachment *attachment_by_id(int64_t id);
const struct attachment *attachment_by_path(const char *path);

#endif
