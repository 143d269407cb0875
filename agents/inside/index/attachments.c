#include "agents/inside/index/attachments.h"

#include <string.h>
#include <sys/stat.h>

#include "ipc/attached.h"

static struct arena arena;
static struct attachments all;

static void add(const char *name)
{
    struct error err;
    const Pb__Reading *reading = attached_reading(ATTACHED_IN_CELL, name, &arena, &err);
    if (reading == NULL) {
        all.some_unread = true;
        return;
    }
    struct attachment *attachment = arena_alloc(&arena, sizeof *attachment);
    struct document *document = &attachment->document;
    document->id = -1 - (int64_t)all.count;
    document->file = document->id;
    document->path = arena_printf(&arena, ATTACHED_IN_CELL "/%s", name);
    document->name = name;
    document->title = reading->subject;
    document->sender = reading->sender;
    document->shape = reading->shape;
    document->date = reading->date;
    struct stat info;
    if (document->date == 0 && stat(document->path, &info) == 0)
        document->date = info.st_mtime;
    attachment->text = reading->text;
    ARENA_PUSH(&arena, all.items, all.count, attachment);
}

struct attachments attachments_all(void)
{
    static bool loaded;
    if (loaded)
        return all;
    loaded = true;
    struct string_list names;
    struct error err;
    all.some_unread = !attached_names(ATTACHED_IN_CELL, &names, &arena, &err);
    for (size_t i = 0; i < names.count; i++)
        add(names.items[i]);
    return all;
}

const struct attachment *attachment_by_id(int64_t id)
{
    struct attachments attachments = attachments_all();
    for (size_t i = 0; i < attachments.count; i++)
        if (attachments.items[i]->document.id == id)
            return attachments.items[i];
    return NULL;
}

const struct attachment *attachment_by_path(const char *path)
{
    struct attachments attachments = attachments_all();
    for (size_t i = 0; i < attachments.count; i++)
        if (strcmp(attachments.items[i]->document.path, path) == 0)
            return attachments.items[i];
    return NULL;
}
