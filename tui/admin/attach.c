#include "tui/admin/attach.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/paths.h"
#include "base/utf8.h"
#include "ipc/attached.h"
#include "tui/admin/attach_rules.h"
#include "tui/kit/escape.h"
#include "tui/kit/input.h"
#include "tui/kit/path_dialog.h"

#define FILE_MAX (64 * MIB)
enum { FILES_MAX = 20, NAME_BYTES = 200 };

/* Starts as { 0 }. The owner frees `bytes`. */
struct copy {
    const char *path, *name;
    struct buf bytes;
    const Pb__Reading *reading;
};

/* The end of a long name is kept, since it tells the kind of file. */
static const char *name_for(const char *path, struct arena *arena)
{
    struct slice name = slice_of(escape_line(basename(path), arena));
    while (name.len > NAME_BYTES || slice_starts(name, "."))
        utf8_next(&name);
    return arena_text(arena, name);
}

static bool copy_find(struct copy *copy, const char *typed, struct arena *arena, struct error *err)
{
    char real[PATH_MAX];
    struct stat info;
    if (realpath(typed, real) == NULL || stat(real, &info) != 0)
        return fail_errno(err, ERR_NOT_FOUND, "That file was not found. Check its spelling.",
                          typed);
    if (!S_ISREG(info.st_mode))
        return fail_with(err, ERR_USAGE, "Only a file can be attached. Share a folder instead.",
                         "%s", typed);
    if (info.st_size == 0)
        return fail_with(err, ERR_USAGE, "That file is empty. Choose another.", "%s", typed);
    if ((size_t)info.st_size > FILE_MAX)
        return fail_with(err, ERR_LIMIT,
                         "That file is larger than 64 MiB. Put it in a shared folder instead.",
                         "%s", typed);
    copy->path = arena_strdup(arena, real);
    copy->name = name_for(real, arena);
    return attach_rules_allow(copy->path, arena, err);
}

static bool copy_read(struct copy *copy, struct arena *arena, struct error *err)
{
    if (!file_read(copy->path, FILE_MAX, &copy->bytes, err))
        return false;
    copy->reading = input_attachment(copy->path, copy->name, buf_slice(&copy->bytes), arena, err);
    return copy->reading != NULL;
}

/* The router refuses a conversation that is not local. With "" it starts one, under that title. */
static const char *local_conversation(struct client *client, const char *id, const char *title,
                                      struct arena *arena, struct error *err)
{
    Pb__Rename wanted = PB__RENAME__INIT;
    wanted.conversation = id;
    wanted.title = title;
    const Pb__Reply *reply =
        client_call(client, REQUEST(OPEN_LOCAL, open_local, &wanted), arena, err);
    if (reply == NULL)
        return NULL;
    return reply->conversation->id;
}

static bool has_bytes(const char *path, struct slice bytes)
{
    struct buf held = { 0 };
    struct error unreadable;
    bool same = file_read(path, FILE_MAX, &held, &unreadable);
    if (same)
        same = slice_equal(buf_slice(&held), bytes);
    buf_free(&held);
    return same;
}

/* Another file of the same name is kept, and this one becomes 2-scan.pdf. */
static void choose_name(struct copy *copy, const char *folder, struct arena *arena)
{
    const char *name = copy->name;
    for (int number = 2;; number++) {
        const char *path = arena_printf(arena, "%s/%s", folder, copy->name);
        if (access(path, F_OK) != 0 || has_bytes(path, buf_slice(&copy->bytes)))
            return;
        copy->name = arena_printf(arena, "%d-%s", number, name);
    }
}

static bool write_reading(const struct copy *copy, const char *readings, struct arena *arena,
                          struct error *err)
{
    /* Under a dot until it is whole, so that no reader finds a part of it. */
    const char *unlisted = arena_printf(arena, "%s/.%s", readings, copy->name);
    const char *listed = arena_printf(arena, "%s/%s", readings, copy->name);
    struct buf packed = { 0 };
    codec_encode(copy->reading, &packed);
    bool written = file_replace(unlisted, buf_slice(&packed), err);
    buf_free(&packed);
    if (!written)
        return false;
    if (rename(unlisted, listed) != 0)
        return fail_errno(err, ERR_STORE, "The file could not be attached. Check the disk.",
                          listed);
    return file_sync_parent(listed, err);
}

static bool write_copy(struct copy *copy, const char *folder, struct arena *arena,
                       struct error *err)
{
    struct string_list names;
    if (!attached_names(folder, &names, arena, err))
        return false;
    if (names.count >= FILES_MAX)
        return fail(err, ERR_LIMIT,
                    "A conversation can have 20 attached files. Start another, or share a folder.");
    const char *readings = arena_printf(arena, "%s/" ATTACHED_READINGS, folder);
    if (!folder_make(readings, err))
        return false;
    choose_name(copy, folder, arena);
    if (!file_replace(arena_printf(arena, "%s/%s", folder, copy->name), buf_slice(&copy->bytes),
                      err))
        return false;
    return write_reading(copy, readings, arena, err);
}

/* Gives the conversation's id. */
static const char *copy_store(struct copy *copy, struct client *client, const char *conversation,
                              struct arena *arena, struct error *err)
{
    const char *id = local_conversation(client, conversation, copy->name, arena, err);
    if (id == NULL)
        return NULL;
    const char *folder = arena_printf(arena, "%s/%s", path_in(PLACE_STATE, ATTACHED_IN_STATE), id);
    bool written = write_copy(copy, folder, arena, err);

    /* If it was forgotten meanwhile, nothing else would ever erase what we wrote. */
    struct error gone;
    if (local_conversation(client, id, "", arena, &gone) == NULL && gone.code == ERR_NOT_FOUND) {
        if (folder_remove(folder, err))
            *err = gone;
        return NULL;
    }
    if (!written)
        return NULL;
    return id;
}

/* All are read before any is stored, so that a bad one leaves nothing behind. */
static bool attach_all(struct invocation *call, struct string_list paths, struct copy *copies,
                       struct error *err)
{
    for (size_t i = 0; i < paths.count; i++) {
        if (!copy_find(&copies[i], paths.items[i], call->arena, err))
            return false;
        if (!copy_read(&copies[i], call->arena, err))
            return false;
    }
    Pb__Outcome outcome = PB__OUTCOME__INIT;
    outcome.conversation = option_or_empty(call, "in");
    for (size_t i = 0; i < paths.count; i++) {
        outcome.conversation =
            copy_store(&copies[i], call->client, outcome.conversation, call->arena, err);
        if (outcome.conversation == NULL)
            return false;
    }
    return monitor_tell(MONITOR(FINISHED, finished, &outcome), err);
}

bool attach_command(struct invocation *call, struct error *err)
{
    bool starts_one = option(call, "local") != NULL;
    bool goes_on = option_or_empty(call, "in")[0] != '\0';
    if (option(call, "web") != NULL || starts_one == goes_on)
        return wrong_usage(call, err,
                           "Files are for the local side. With --attach, give --local or --in ID.");
    if (slice_trim(slice_of(call->args[0])).len == 0)
        return wrong_usage(call, err, "The message is empty. Type something to ask.");
    struct string_list paths = option_all(call, "attach");
    if (paths.count > FILES_MAX)
        return fail(err, ERR_LIMIT, "A conversation can have 20 attached files. Share a folder.");
    struct copy copies[FILES_MAX] = { 0 };
    bool attached = attach_all(call, paths, copies, err);
    for (size_t i = 0; i < paths.count; i++)
        buf_free(&copies[i].bytes);
    if (attached)
        call->json = false; /* talk prints the command's one value */
    return attached;
}

static const char *suggested_path(const Pb__Attach *wanted, struct arena *arena)
{
    return dialog_path(escape_line(wanted->path, arena), arena);
}

/* A path that only talk has named might not be the person's, so a hasty Enter must refuse it. */
static bool person_agrees(struct app *app, const struct copy *copy, bool was_chosen_here,
                          struct arena *arena)
{
    enum { ATTACH, LEAVE };
    struct dialog question = {
        "Attach this file?",
        "Local gets a copy, for this chat only. It is erased when you forget the chat.",
        WARNING,
        .path = text_exact(escape_line(copy->path, arena), arena),
        .choices = CHOICES("Attach it", "Do not attach it"),
        .selected = was_chosen_here ? ATTACH : LEAVE,
        .weighty = true
    };
    return dialog_choose(app, question) == ATTACH;
}

static bool attach_if_agreed(struct app *app, const char *path, const Pb__Attach *wanted,
                             Pb__Outcome *outcome, struct arena *arena, struct error *err)
{
    struct copy copy = { 0 };
    if (!copy_find(&copy, path, arena, err))
        return false;
    bool was_chosen_here = strcmp(path, suggested_path(wanted, arena)) != 0;
    if (!person_agrees(app, &copy, was_chosen_here, arena)) {
        app_notice(app, "Not attached. For that, choose “Attach it”.");
        return true;
    }
    struct area screen = draw_begin();
    draw_text(screen.height / 2, 2, screen.width - 4, "Reading it. A scan can take a minute.");
    draw_finish();
    const char *id = NULL;
    if (copy_read(&copy, arena, err))
        id = copy_store(&copy, app->client, wanted->conversation, arena, err);
    buf_free(&copy.bytes);
    if (id == NULL)
        return false;
    outcome->conversation = id;
    outcome->attached = copy.name;
    return true;
}

void attach_ask(struct app *app, const Pb__Attach *wanted, Pb__Outcome *outcome,
                struct arena *arena)
{
    struct dialog question = { "Attach a file",
                               "Type its path, choose with ↓, or drag the file into this window.",
                               WARNING, .answer = escape_line(wanted->path, arena) };
    const char *path = suggested_path(wanted, arena);
    struct stat info;
    if (stat(path, &info) != 0 || S_ISDIR(info.st_mode)) /* it is only the start of a path */
        path = dialog_ask_file(app, &question, arena);
    while (path != NULL) {
        struct error err;
        if (attach_if_agreed(app, path, wanted, outcome, arena, &err))
            return;
        dialog_error(app, &err);
        path = dialog_ask_file(app, &question, arena);
    }
    app_notice(app, "Nothing was attached.");
}
