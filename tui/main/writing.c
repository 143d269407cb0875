/* What the monitor writes for a confined program. A saved text or document goes only to a new file
 * in the outbox, under a plain name and an ending of ours, and is in the audit log first. */
#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"
#include "tui/kit/synced.h"
#include "tui/main/documents.h"

enum { NAME_CHARS = 47 };

struct content {
    const char *ending;
    struct slice bytes;
    const char *text; /* for the log */
};

static bool content_of(const Pb__Save *save, struct content *content, struct arena *arena,
                       struct error *err)
{
    static const char *const endings[] = { [PB__SAVE__KIND__ANSWER] = "txt",
                                           [PB__SAVE__KIND__MARKDOWN] = "md",
                                           [PB__SAVE__KIND__JSON] = "json" };
    if (save->document == NULL) {
        *content = (struct content){ endings[save->kind], slice_of(save->text), save->text };
        return true;
    }
    const Pb__Written *written = document_write(save->document, arena, err);
    if (written == NULL)
        return false;
    content->ending =
        codec_enum_name(&pb__document__format__descriptor, save->document->format, '-', arena);
    content->bytes = slice_of_bytes(written->file);
    content->text = written->text;
    return true;
}

static const char *usual_outbox(struct arena *arena)
{
    const char *own_home = getenv("AIRLOCK_HOME");
    if (own_home != NULL && own_home[0] != '\0')
        return arena_printf(arena, "%s/outbox", own_home);
    return arena_printf(arena, "%s/Airlock-outbox", getenv("HOME"));
}

static const char *make_outbox(struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return NULL;
    const char *folder = settings_text(&settings, "outbox.folder");
    if (folder[0] == '\0')
        folder = usual_outbox(arena);
    if (!folder_make(folder, err))
        return NULL;
    return folder;
}

/* Only ASCII letters and digits survive, so an agent cannot choose a kind of file or a place. */
static const char *plain_name(const char *untrusted_name, struct arena *arena)
{
    char name[NAME_CHARS] = "";
    size_t len = 0;
    const char *at = untrusted_name;
    for (; *at != '\0' && len < sizeof name; at++) {
        unsigned char byte = (unsigned char)*at;
        if (isascii(byte) && isalnum(byte))
            name[len++] = *at;
        else if (len > 0 && name[len - 1] != '-')
            name[len++] = '-';
    }
    const char *last_gap = memrchr(name, '-', len);
    if (isalnum((unsigned char)*at) && last_gap != NULL) /* a word was cut in two */
        len = (size_t)(last_gap - name);
    if (len > 0 && name[len - 1] == '-')
        len--;
    if (len == 0)
        return "answer";
    return arena_text(arena, (struct slice){ name, len });
}

/* Tries name.txt, name-2.txt and so on. `*path` is the last that it tried. */
static int create_new(const char *folder, const char *name, const char *ending, const char **path,
                      struct arena *arena)
{
    for (int number = 1;; number++) {
        const char *suffix = number > 1 ? arena_printf(arena, "-%d", number) : "";
        *path = arena_printf(arena, "%s/%s%s.%s", folder, name, suffix, ending);
        int fd = open(*path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        if (fd >= 0 || errno != EEXIST)
            return fd;
    }
}

static bool could_not_save(const char *path, struct error *err)
{
    return fail_errno(err, ERR_FILE, "The file could not be saved. Check the folder, and the disk.",
                      path);
}

static bool record_and_write(int fd, const char *path, const Pb__Save *save,
                             const struct content *content, bool synced, struct arena *arena,
                             struct error *err)
{
    char digest[DIGEST_CHARS + 1];
    digest_of(content->bytes, digest);
    Pb__Note note = PB__NOTE__INIT;
    note.kind =
        save->kind == PB__SAVE__KIND__ANSWER ? PB__NOTE__KIND__SAVE : PB__NOTE__KIND__EXPORT;
    note.conversation = save->conversation;
    note.path = utf8_repaired(arena, slice_of(path));
    note.digest = digest;
    note.synced = synced;
    if (synced)
        note.text = content->text;
    if (!relay_record(&note, arena, err))
        return false;
    if (!fd_write_all(fd, content->bytes) || fsync(fd) != 0)
        return could_not_save(path, err);
    return true;
}

bool answer_save(struct exchange *exchange, struct error *err)
{
    const Pb__Save *save = exchange->request->save;
    struct arena *arena = &exchange->arena;
    const char *folder = make_outbox(arena, err);
    if (folder == NULL)
        return false;
    Pb__Saved *saved = codec_new(&pb__saved__descriptor, arena);
    saved->looks_synced = folder_looks_synced(folder);
    if (saved->looks_synced && !save->even_if_synced) {
        saved->held = true;
        saved->path = utf8_repaired(arena, slice_of(folder));
        ANSWER(exchange, SAVED, saved, saved);
        return true;
    }
    struct content content;
    if (!content_of(save, &content, arena, err))
        return false;
    const char *path;
    int fd = create_new(folder, plain_name(save->name, arena), content.ending, &path, arena);
    if (fd < 0)
        return could_not_save(path, err);
    bool written = record_and_write(fd, path, save, &content, saved->looks_synced, arena, err);
    fd_close(&fd);
    if (!written) {
        unlink(path);
        return false;
    }
    saved->path = utf8_repaired(arena, slice_of(path));
    ANSWER(exchange, SAVED, saved, saved);
    return true;
}

bool answer_moves_were_told(struct exchange *exchange, struct error *err)
{
    (void)exchange;
    return file_replace(path_in(PLACE_STATE, MOVES_TOLD_FILE), slice_of(""), err);
}
