#include "agents/cell/sharing/cleared.h"

#include <stdlib.h>
#include <string.h>

#include "agents/cell/sharing/content.h"
#include "base/files.h"

#define LIST_BYTES_MAX (128 * MIB)
/* Reading a few files again costs less than writing the whole list. */
enum { WORTH_STORING = 200 };

/* The list is the edition of content.c, and then these. It holds no name. No program can set a
 * file's time of change, and a damaged record matches no file. */
struct cleared_file {
    uint64_t inode, device, changed;
    int64_t size;
};

static const char *list_path(void)
{
    return path_in(PLACE_STATE, "index.cleared");
}

static struct cleared_file record_of(const struct entry *entry)
{
    return (struct cleared_file){ entry->inode, entry->device, entry->changed, entry->size };
}

static int compare(const void *a, const void *b)
{
    const struct cleared_file *one = a;
    const struct cleared_file *other = b;
    if (one->inode != other->inode)
        return one->inode < other->inode ? -1 : 1;
    return memcmp(one, other, sizeof *one);
}

struct cleared cleared_load(void)
{
    struct cleared cleared = { 0 };
    struct error ignored;
    uint64_t edition = content_edition();
    if (!file_read(list_path(), LIST_BYTES_MAX, &cleared.file, &ignored))
        return cleared;
    if (cleared.file.len < sizeof edition ||
        memcmp(cleared.file.ptr, &edition, sizeof edition) != 0)
        return cleared;
    cleared.files = (const void *)(cleared.file.ptr + sizeof edition);
    cleared.count = (cleared.file.len - sizeof edition) / sizeof *cleared.files;
    return cleared;
}

bool cleared_holds(const struct cleared *cleared, const struct entry *entry)
{
    if (cleared->count == 0)
        return false;
    struct cleared_file wanted = record_of(entry);
    return bsearch(&wanted, cleared->files, cleared->count, sizeof wanted, compare) != NULL;
}

void cleared_store(const struct survey *survey)
{
    if (survey->newly_cleared < WORTH_STORING)
        return;
    struct cleared_file *files = xcalloc(survey->count, sizeof *files);
    size_t count = 0;
    for (size_t i = 0; i < survey->count; i++) {
        if (survey->entries[i]->cleared) {
            files[count] = record_of(survey->entries[i]);
            count++;
        }
    }
    qsort(files, count, sizeof *files, compare);

    uint64_t edition = content_edition();
    struct buf list = { 0 };
    buf_append(&list, (struct slice){ (const char *)&edition, sizeof edition });
    buf_append(&list, (struct slice){ (const char *)files, count * sizeof *files });
    struct error ignored;
    bool stored = file_replace_quickly(list_path(), buf_slice(&list), &ignored);
    (void)stored;
    buf_free(&list);
    free(files);
}
