#include "tui/talk/outbox.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/utf8.h"
#include "tui/kit/inert.h"
#include "tui/talk/export.h"
#include "tui/talk/grounds.h"

static const char *const cloud_names[] = {
    "dropbox", "onedrive", "nextcloud", "owncloud", "google drive", "googledrive",
    "gdrive",  "icloud",   "pcloud",    "megasync", "seafile",      "syncthing"
};
static const char *const cloud_marks[] = {
    ".dropbox.cache", ".stfolder", ".sync", ".debris", ".nextcloudsync.log", ".owncloudsync.log"
};

static bool looks_synced(const char *folder, struct arena *arena)
{
    char real[PATH_MAX];
    struct statfs kind;
    if (realpath(folder, real) == NULL)
        return false;
    bool synced = statfs(real, &kind) == 0 && kind.f_type == FUSE_SUPER_MAGIC;
    for (size_t i = 0; i < COUNT(cloud_names); i++)
        synced |= strcasestr(real, cloud_names[i]) != NULL;
    for (char *above = real; strcmp(above, "/") != 0; above = dirname(above))
        for (size_t i = 0; i < COUNT(cloud_marks); i++)
            synced |= access(arena_printf(arena, "%s/%s", above, cloud_marks[i]), F_OK) == 0;
    return synced;
}

static const char *outbox_folder(struct arena *arena, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return NULL;
    const char *folder = settings_text(&settings, "outbox.folder"), *own = getenv("AIRLOCK_HOME");
    if (folder[0] == '\0')
        folder = own != NULL && own[0] != '\0'
                     ? arena_printf(arena, "%s/outbox", own)
                     : arena_printf(arena, "%s/Airlock-outbox", getenv("HOME"));
    return folder_make(folder, err) ? folder : NULL;
}

/* Only ASCII letters and digits survive, so an agent cannot choose a kind of file or a place. */
static const char *plain_name(const char *untrusted_name, struct arena *arena)
{
    char name[48] = "";
    size_t len = 0;
    for (const char *at = untrusted_name; *at != '\0' && len < sizeof name - 1; at++)
        if (!(*at & 0x80) && isalnum((unsigned char)*at))
            name[len++] = *at;
        else if (len > 0 && name[len - 1] != '-')
            name[len++] = '-';
    len -= len > 0 && name[len - 1] == '-';
    return len > 0 ? arena_text(arena, (struct slice){ name, len }) : "answer";
}

static bool record(struct client *client, Pb__Note *note, const char *text, struct arena *arena,
                   struct error *err)
{
    char *digest = arena_alloc(arena, DIGEST_CHARS + 1);
    digest_of(slice_of(text), digest);
    note->digest = digest;
    return client_call(client, REQUEST(NOTE, note, note), arena, err) != NULL;
}

static bool write_new(struct client *client, Pb__Note note, const char *name, const char *ending,
                      const char *text, struct saved *out, struct arena *arena, struct error *err)
{
    const char *folder = outbox_folder(arena, err);
    if (folder == NULL)
        return false;
    int fd = -1;
    errno = EEXIST;
    for (int n = 1; fd < 0 && errno == EEXIST; n++) {
        note.path = arena_printf(arena, "%s/%s%s.%s", folder, plain_name(name, arena),
                                 n > 1 ? arena_printf(arena, "-%d", n) : "", ending);
        fd = open(note.path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    }
    bool recorded = fd >= 0 && record(client, &note, text, arena, err);
    bool ok = recorded && fd_write_all(fd, slice_of(text)) && fsync(fd) == 0;
    if (!ok && (fd < 0 || recorded))
        error_errno(err, ERR_FILE, "The file could not be saved. Check the folder, and the disk.",
                    note.path);
    if (!ok && fd >= 0)
        unlink(note.path);
    fd_close(&fd);
    *out = (struct saved){ .path = note.path,
                           .warning =
                               looks_synced(folder, arena)
                                   ? "That folder looks synced to a cloud, so the file may leave "
                                     "the house. The setting outbox.folder changes it."
                                   : NULL };
    return ok;
}

static const char *scratch_folder(const char *conversation, struct arena *arena)
{
    return arena_printf(arena, "%s/%s", path_in(PLACE_STATE, "scratch"),
                        id_valid(conversation) ? conversation : "none");
}

struct string_list outbox_offers(const char *conversation, struct arena *arena)
{
    struct string_list names = { 0 };
    DIR *folder = opendir(scratch_folder(conversation, arena));
    for (struct dirent *entry; folder != NULL && names.count < 100 && (entry = readdir(folder));)
        if (entry->d_type == DT_REG && entry->d_name[0] != '.')
            ARENA_PUSH(arena, names.items, names.count, arena_strdup(arena, entry->d_name));
    if (folder != NULL)
        closedir(folder);
    return names;
}

/* The agent made this tree, so no link in it is followed, and no FIFO is waited for. */
static const char *read_scratch(const char *conversation, const char *name, struct arena *arena,
                                struct error *err)
{
    struct open_how how = { .flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC,
                            .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS };
    name += slice_starts(slice_of(name), "/scratch/") ? strlen("/scratch/") : 0;
    int folder = open(scratch_folder(conversation, arena), O_PATH | O_CLOEXEC);
    int fd = folder < 0 ? -1 : (int)syscall(SYS_openat2, folder, name, &how, sizeof how);
    struct stat info;
    struct buf bytes = { 0 };
    bool ok = (fd >= 0 && fstat(fd, &info) == 0 && S_ISREG(info.st_mode)) ||
              fail_with(err, ERR_NOT_FOUND, "The assistant made no such file in that conversation.",
                        "%s", name);
    ok = ok && fd_read_all(fd, 16 * MIB, &bytes, err) &&
         (utf8_valid(buf_slice(&bytes)) ||
          fail(err, ERR_POLICY, "Only text can be saved. Ask the assistant for it as plain text."));
    fd_close(&fd);
    fd_close(&folder);
    const char *text = ok ? arena_text(arena, buf_slice(&bytes)) : NULL;
    buf_free(&bytes);
    return text;
}

static const Pb__Message *last_answer(const Pb__Transcript *all, struct error *err)
{
    for (size_t i = all->n_messages; i-- > 0;)
        if (all->messages[i]->role == PB__MESSAGE__ROLE__ASSISTANT)
            return all->messages[i];
    error_set(err, ERR_NOT_FOUND, "That conversation has no answer to save yet.", "");
    return NULL;
}

bool outbox_save(struct client *client, const char *conversation, const char *file,
                 struct saved *out, struct arena *arena, struct error *err)
{
    Pb__Transcript *all = transcript_fetch(client, conversation, arena, err);
    if (all == NULL)
        return false;
    const char *untrusted_text = NULL;
    const Pb__Message *answer = NULL;
    if (file != NULL) {
        untrusted_text = read_scratch(conversation, file, arena, err);
    } else {
        answer = last_answer(all, err);
        if (answer == NULL)
            return false;
        untrusted_text = answer->text;
    }
    if (untrusted_text == NULL)
        return false;
    struct buf known = { 0 };
    inert_add_known(&known, all);
    const char *text = inert_text(untrusted_text, buf_slice(&known), arena);
    buf_free(&known);
    if (!slice_ends(slice_of(text), "\n"))
        text = arena_printf(arena, "%s\n", text);
    /* The file will be read away from the chat and its marks, so it carries the warning itself. */
    const char *not_found = NULL;
    if (answer != NULL)
        not_found = grounds_not_found(answer, PB__SIDE__LOCAL, arena);
    if (not_found != NULL)
        text = arena_printf(arena, "%s\n-- \nCheck before you rely on this. %s\n", text, not_found);
    char *name = arena_strdup(arena, file ? file : all->conversation->title);
    if (slice_ends(slice_of(name), ".txt"))
        name[strlen(name) - strlen(".txt")] = '\0';
    Pb__Note note = PB__NOTE__INIT;
    note.conversation = conversation;
    if (!write_new(client, note, file ? basename(name) : name, "txt", text, out, arena, err))
        return false;
    out->answer = answer;
    return true;
}

const char *outbox_export(struct client *client, const char *conversation,
                          enum export_format format, struct saved *out, struct arena *arena,
                          struct error *err)
{
    Pb__Transcript *all = transcript_fetch(client, conversation, arena, err);
    if (all == NULL)
        return NULL;
    const char *text =
        format == EXPORT_JSON ? export_json(all, arena) : export_markdown(all, arena);
    Pb__Note note = PB__NOTE__INIT;
    note.kind = PB__NOTE__KIND__EXPORT;
    note.conversation = conversation;
    bool ok = out != NULL ? write_new(client, note, all->conversation->title,
                                      format == EXPORT_JSON ? "json" : "md", text, out, arena, err)
                          : record(client, &note, text, arena, err);
    return ok ? text : NULL;
}
