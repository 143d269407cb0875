#include "agents/cell/sharing/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/utf8.h"
#include "ipc/files_client.h"
#include "schemas/reading.pb-c.h"

#define GROUP_BYTES_MAX (8 * MIB)

struct group {
    Pb__FileGroup *message;
    size_t bytes;
};

static struct group new_group(Pb__FileGroup **message, struct arena *arena)
{
    *message = codec_new(&pb__file_group__descriptor, arena);
    return (struct group){ *message, 0 };
}

static void add(struct group *group, const char *path, const char *reason, struct arena *arena)
{
    group->message->count++;
    group->bytes += sizeof(Pb__FileNote) + strlen(path) + strlen(reason);
    if (group->bytes > GROUP_BYTES_MAX)
        return;
    Pb__FileNote *note = codec_new(&pb__file_note__descriptor, arena);
    note->path = utf8_repaired(arena, slice_of(path));
    note->reason = reason;
    ARENA_PUSH(arena, group->message->files, group->message->n_files, note);
}

static bool leads_outside(const char *link, const Pb__FileGroup *folders)
{
    char target[PATH_MAX];
    if (realpath(link, target) == NULL)
        return false;
    for (size_t i = 0; i < folders->n_files; i++)
        if (path_within(target, folders->files[i]->path))
            return false;
    return true;
}

/* Takes the next state off the list. */
static const char *next_problem(struct slice *untrusted_states, struct arena *arena)
{
    int state = untrusted_states->len > 0 ? untrusted_states->ptr[0] : FILE_PENDING;
    *untrusted_states = slice_skip(*untrusted_states, 1);
    if (state == FILE_INDEXED || state >= FILE_PENDING)
        return NULL;
    if (state == FILE_NOT_OPENED)
        return entry_reason(&(struct entry){ .withholding = WITHHELD_NO_ACCESS }, arena);
    return codec_enum_name(&pb__reading__problem__descriptor, state, ' ', arena);
}

void report_fill(Pb__FilesReport *report, const struct survey *survey,
                 struct slice untrusted_states, struct arena *arena)
{
    struct group folders = new_group(&report->folders, arena);
    struct group readable = new_group(&report->readable, arena);
    struct group withheld = new_group(&report->hidden, arena);
    struct group unreadable = new_group(&report->unreadable, arena);
    for (size_t i = 0; i < survey->count; i++)
        if (survey->entries[i]->root_len == 0)
            add(&folders, survey->entries[i]->path, entry_reason(survey->entries[i], arena), arena);
    for (size_t i = 0; i < survey->count; i++) {
        const struct entry *entry = survey->entries[i];
        if (entry_is_shared_file(entry)) {
            const char *problem = next_problem(&untrusted_states, arena);
            if (problem != NULL)
                add(&unreadable, entry->path, problem, arena);
            else
                add(&readable, entry->path, "", arena);
        } else if (entry->withholding != SHOWN) {
            add(entry->withholding >= WITHHELD_MISSING ? &unreadable : &withheld, entry->path,
                entry_reason(entry, arena), arena);
        } else if (S_ISLNK(entry->mode) && leads_outside(entry->path, report->folders)) {
            add(&withheld, entry->path, "link to something that is not shared", arena);
        }
    }
}
