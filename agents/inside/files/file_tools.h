/* What the local assistant can do with files. Each says what happened in words for the model, also
 * when it fails, and in an Activity for the person. */
#ifndef AGENTS_FILE_TOOLS_H
#define AGENTS_FILE_TOOLS_H

#include "agents/inside/index/database.h"
#include "schemas/common.pb-c.h"

#define SCRATCH "/scratch"

struct file_call {
    struct arena *arena;
    struct database index;
    size_t budget; /* bytes of `answer` */
    size_t page;   /* from 1 */
    struct buf *answer;
    Pb__Activity *activity;
};

/* An empty path means all shared folders. */
void files_list(struct file_call *call, const char *path);
void files_search(struct file_call *call, const char *query);
/* Lines count from 1, and 0 is the start or the end. */
void files_read(struct file_call *call, const char *path, size_t from_line, size_t to_line);
void files_run(struct file_call *call, const char *command);
void files_write(struct file_call *call, const char *path, const char *text, bool append);

#endif
