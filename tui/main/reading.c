/* What the monitor reads for a confined program. The program never chooses a path: it gets what the
 * person named on the command line, what the index holds, what was attached, or what the
 * assistant made. */
#include <dirent.h>
#include <fcntl.h>
#include <linux/openat2.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/bound.h"
#include "base/files.h"
#include "base/utf8.h"
#include "ipc/accounts.h"
#include "ipc/attached.h"
#include "ipc/index_status.h"
#include "tui/kit/file_list.h"
#include "tui/kit/inert.h"
#include "tui/kit/input.h"
#include "tui/kit/service.h"
#include "tui/main/session.h"

enum { SCRATCH_NAMES_MAX = 100 };
#define SCRATCH_FILE_MAX (16 * MIB)

/* Only their last names, and the accounts'. The rest of the settings, with their keys, stay here.
 */
bool answer_shared_folders(struct exchange *exchange, struct error *err)
{
    struct arena *arena = &exchange->arena;
    struct settings settings;
    if (!settings_load(&settings, arena, err))
        return false;
    struct string_list folders = settings_list(&settings, "local.folders");
    struct string_list names = { 0 };
    for (size_t i = 0; i < folders.count; i++) {
        const char *name = utf8_repaired(arena, slice_of(basename(folders.items[i])));
        ARENA_PUSH(arena, names.items, names.count, name);
    }
    struct string_list accounts = account_names(arena);
    for (size_t i = 0; i < accounts.count; i++)
        ARENA_PUSH(arena, names.items, names.count, accounts.items[i]);
    answer_with_names(exchange, names);
    return true;
}

bool answer_web_machine(struct exchange *exchange, struct error *err)
{
    struct settings settings;
    if (!settings_load(&settings, &exchange->arena, err))
        return false;
    struct string_list names = { 0 };
    if (web_is_far(&settings))
        ARENA_PUSH(&exchange->arena, names.items, names.count, web_machine_name(&settings));
    answer_with_names(exchange, names);
    return true;
}

bool answer_start_service(struct exchange *exchange, struct error *err)
{
    (void)exchange;
    return service_pid() != 0 || service_start(err);
}

bool answer_index_status(struct exchange *exchange, struct error *err)
{
    (void)err;
    const Pb__IndexStatus *status = index_status(&exchange->arena);
    ANSWER(exchange, INDEX_STATUS, index_status, codec_copy(status, &exchange->arena));
    return true;
}

/* A name such as documents.zip looks like a link. The index is a cell's word, so talk shows such a
 * name as it is only if there is a file that has it. */
static bool has_real_name(const Pb__FileHits__Hit *file)
{
    struct slice name = slice_of(basename(file->path));
    struct slice link;
    struct stat info;
    return !file->is_mail && inert_next_link(&name, &link) && lstat(file->path, &info) == 0;
}

bool answer_file_list(struct exchange *exchange, struct error *err)
{
    Pb__FileHits *files = file_list(&exchange->arena, err);
    if (files == NULL)
        return false;
    for (size_t i = 0; i < files->n_hits; i++)
        files->hits[i]->name_is_real = has_real_name(files->hits[i]);
    ANSWER(exchange, FILES, files, files);
    return true;
}

static const char *attached_folder(const char *id, struct arena *arena)
{
    return arena_printf(arena, "%s/%s", path_in(PLACE_STATE, ATTACHED_IN_STATE), id);
}

bool answer_attached_files(struct exchange *exchange, struct error *err)
{
    struct arena *arena = &exchange->arena;
    const char *id = exchange->request->attached_files->id;
    struct string_list names = { 0 };
    if (id_valid(id) && !attached_names(attached_folder(id, arena), &names, arena, err))
        return false;
    answer_with_names(exchange, names);
    return true;
}

static bool answer_with_attached(struct exchange *exchange, const Pb__Passage *passage,
                                 struct error *err)
{
    const char *folder = attached_folder(passage->conversation, &exchange->arena);
    const Pb__Reading *reading =
        attached_reading(folder, basename(passage->path), &exchange->arena, err);
    if (reading == NULL)
        return false;
    answer_with_text(exchange, reading->text);
    return true;
}

/* It was attached, or comes from the index, so it is no more than the local assistant could be
 * asked. */
bool answer_document(struct exchange *exchange, struct error *err)
{
    const Pb__Passage *passage = exchange->request->document;
    if (id_valid(passage->conversation) && path_within(passage->path, ATTACHED_IN_CELL))
        return answer_with_attached(exchange, passage, err);
    const char *text = file_list_document(passage->path, passage->text, &exchange->arena, err);
    if (text == NULL)
        return false;
    answer_with_text(exchange, text);
    return true;
}

static bool ends_with_dash(const struct invocation *call)
{
    return call->arg_count > 0 && strcmp(call->args[call->arg_count - 1], "-") == 0;
}

bool answer_named_input(struct exchange *exchange, struct error *err)
{
    const struct invocation *call = exchange->session->call;
    const char *file = strcmp(call->command->name, "draft") == 0 ? option(call, "file") : NULL;
    const char *text = NULL;
    if (file != NULL)
        text = input_document(file, &exchange->arena, err);
    else if (ends_with_dash(call))
        text = input_text("-", &exchange->arena, err);
    else
        error_set(err, ERR_NOT_FOUND, "The command line names nothing to read.", "");
    if (text == NULL)
        return false;
    answer_with_text(exchange, text);
    return true;
}

/* -1 if the conversation has none. */
static int open_scratch_folder(const char *untrusted_id, struct arena *arena)
{
    if (!id_valid(untrusted_id))
        return -1;
    const char *path = arena_printf(arena, "%s/%s", path_in(PLACE_STATE, "scratch"), untrusted_id);
    return open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static bool can_be_offered(const struct dirent *entry)
{
    return entry->d_type == DT_REG && entry->d_name[0] != '.' &&
           utf8_valid(slice_of(entry->d_name));
}

bool answer_scratch_files(struct exchange *exchange, struct error *err)
{
    (void)err;
    struct arena *arena = &exchange->arena;
    struct string_list names = { 0 };
    int fd = open_scratch_folder(exchange->request->scratch_files->id, arena);
    DIR *folder = fd >= 0 ? fdopendir(fd) : NULL;
    while (folder != NULL && names.count < SCRATCH_NAMES_MAX) {
        const struct dirent *entry = readdir(folder);
        if (entry == NULL)
            break;
        if (can_be_offered(entry))
            ARENA_PUSH(arena, names.items, names.count, arena_strdup(arena, entry->d_name));
    }
    if (folder != NULL)
        closedir(folder);
    answer_with_names(exchange, names);
    return true;
}

/* The agent made this tree, so no link in it is followed, and no FIFO is waited for. */
static int open_scratch_file(const Pb__ScratchFile *wanted, struct arena *arena)
{
    int folder = open_scratch_folder(wanted->conversation, arena);
    if (folder < 0)
        return -1;
    struct open_how how = { .flags = O_RDONLY | O_NONBLOCK | O_CLOEXEC,
                            .resolve = RESOLVE_BENEATH | RESOLVE_NO_SYMLINKS };
    int fd = (int)syscall(SYS_openat2, folder, wanted->name, &how, sizeof how);
    fd_close(&folder);
    struct stat info;
    if (fd >= 0 && (fstat(fd, &info) != 0 || !S_ISREG(info.st_mode)))
        fd_close(&fd);
    return fd;
}

bool answer_scratch_file(struct exchange *exchange, struct error *err)
{
    const Pb__ScratchFile *wanted = exchange->request->scratch_file;
    int fd = open_scratch_file(wanted, &exchange->arena);
    if (fd < 0)
        return fail_with(err, ERR_NOT_FOUND,
                         "The assistant made no such file in that conversation.", "%s",
                         wanted->name);
    struct buf bytes = { 0 };
    bool ok = fd_read_all(fd, SCRATCH_FILE_MAX, &bytes, err);
    fd_close(&fd);
    if (ok && !utf8_valid(buf_slice(&bytes)))
        ok = fail(err, ERR_POLICY,
                  "Only text can be saved. Ask the assistant for it as plain text.");
    if (ok)
        answer_with_text(exchange, arena_text(&exchange->arena, buf_slice(&bytes)));
    buf_free(&bytes);
    return ok;
}
