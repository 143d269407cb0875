/* Whole-file operations. Whatever they create is private to the person. */
#ifndef BASE_FILES_H
#define BASE_FILES_H

#include "base/buf.h"
#include "base/error.h"

/* Both append to `out`. They fail with ERR_LIMIT past `limit` bytes; a missing file is
 * ERR_NOT_FOUND. */
MUST_CHECK bool fd_read_all(int fd, size_t limit, struct buf *out, struct error *err);
MUST_CHECK bool file_read(const char *path, size_t limit, struct buf *out, struct error *err);

/* False for a file that is missing or empty. */
bool file_has_bytes(const char *path);

/* Sets errno on failure. */
MUST_CHECK bool fd_write_all(int fd, struct slice bytes);
/* A file in memory that holds `bytes`, open at its start. */
MUST_CHECK bool fd_from_bytes(int *fd, struct slice bytes, struct error *err);
/* An empty file in memory that cannot grow, for the start of what a program says. -1 if none can be
 * had. */
int fd_of_fixed_size(size_t bytes);
/* Closes `*fd` if it is open, and marks it closed with -1. */
void fd_close(int *fd);

/* After a crash the file holds the old bytes or the new, never a part. */
MUST_CHECK bool file_replace(const char *path, struct slice bytes, struct error *err);
/* For what can be worked out again. It does not wait for the disk, so a crash may leave anything.
 * Only one process at a time may write the file. */
MUST_CHECK bool file_replace_quickly(const char *path, struct slice bytes, struct error *err);
/* Makes the latest change of name in the folder that holds `path` durable. */
MUST_CHECK bool file_sync_parent(const char *path, struct error *err);

/* Makes the folder and its parents, if they are missing. */
MUST_CHECK bool folder_make(const char *path, struct error *err);
/* Follows no link, so an agent may have written the tree. A missing tree counts as removed. */
MUST_CHECK bool folder_remove(const char *path, struct error *err);

/* Whether `path` is `folder` or lies below it. Both are absolute, with links resolved. */
bool path_within(const char *path, const char *folder);

#endif
