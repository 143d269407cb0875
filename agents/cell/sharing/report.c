#include "agents/cell/sharing/report.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/utf8.h"
#include "ipc/advice.h"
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

static void add_with_advice(struct group *group, const char *path, const char *reason,
                            const char *advice, struct arena *arena)
{
    group->message->count++;
    group->bytes += sizeof(Pb__FileNote) + strlen(path) + strlen(reason) + strlen(advice);
    if (group->bytes > GROUP_BYTES_MAX)
        return;
    Pb__FileNote *note = codec_new(&pb__file_note__descriptor, arena);
    note->path = utf8_repaired(arena, slice_of(path));
    note->reason = reason;
    note->advice = advice;
    ARENA_PUSH(arena, group->message->files, group->message->n_files, note);
}

static void add(struct group *group, const char *path, const char *reason, struct arena *arena)
{
    add_with_advice(group, path, reason, "", arena);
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

static void add_readable(struct group *group, const char *path, Pb__FileGroup *folders,
                         struct arena *arena)
{
    add(group, path, "", arena);
    for (size_t i = 0; i < folders->n_files; i++)
        if (path_within(path, folders->files[i]->path))
            folders->files[i]->readable++;
}

/* Takes the next state off the list. */
static int next_state(struct slice *untrusted_states)
{
    int state = untrusted_states->len > 0 ? untrusted_states->ptr[0] : FILE_PENDING;
    *untrusted_states = slice_skip(*untrusted_states, 1);
    return state;
}

static void add_unreadable(struct group *group, const char *path, int untrusted_state,
                           struct arena *arena)
{
    const ProtobufCEnumDescriptor *problems = &pb__reading__problem__descriptor;
    if (untrusted_state == FILE_NOT_OPENED) {
        struct entry shut = { .withholding = WITHHELD_NO_ACCESS };
        add(group, path, entry_reason(&shut, arena), arena);
        return;
    }
    const char *advice = "";
    bool is_known = protobuf_c_enum_descriptor_get_value(problems, untrusted_state) != NULL;
    if (is_known && untrusted_state != PB__READING__PROBLEM__HOLDS_NO_TEXT)
        advice = advice_for_file(path, (Pb__Reading__Problem)untrusted_state, arena);
    add_with_advice(group, path, codec_enum_name(problems, untrusted_state, ' ', arena), advice,
                    arena);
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
            int untrusted_state = next_state(&untrusted_states);
            if (untrusted_state == FILE_INDEXED || untrusted_state >= FILE_PENDING)
                add_readable(&readable, entry->path, report->folders, arena);
            else
                add_unreadable(&unreadable, entry->path, untrusted_state, arena);
        } else if (entry->withholding != SHOWN) {
            add(entry->withholding >= WITHHELD_MISSING ? &unreadable : &withheld, entry->path,
                entry_reason(entry, arena), arena);
        } else if (S_ISLNK(entry->mode) && leads_outside(entry->path, report->folders)) {
            add(&withheld, entry->path, "link to something that is not shared", arena);
        }
    }
}
