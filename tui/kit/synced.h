/* Whether what is written to a folder is copied out of the house by some other program. It is a
 * guess, from the folder's name, the marks that such programs leave, and its file system. */
#ifndef TUI_KIT_SYNCED_H
#define TUI_KIT_SYNCED_H

#include <stdbool.h>

/* For a folder that exists. */
bool folder_looks_synced(const char *folder);
/* For a file that is about to be made. */
bool file_looks_synced(const char *path);
/* For a path with no link in it. `mounts` is a file like /proc/self/mounts. */
bool is_on_remote_mount(const char *real_path, const char *mounts);

#endif
