/* The importer parses the export in a cell. This passes what it finds on to the router. */
#include <dirent.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/process.h"
#include "base/utf8.h"
#include "ipc/channel.h"
#include "schemas/import.pb-c.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/gauge.h"
#include "tui/kit/phrases.h"

#define BATCH_BYTES (2 * MIB) /* each batch costs a flush of the disk */
#define STEP_MAX (WIRE_MAX - 2 * BATCH_BYTES)

struct importing {
    struct invocation *call;
    Pb__Import batch;
    struct arena batch_arena;
    json_t *added, *grown, *skipped;
    const char *unknown; /* describes the first thing that was not understood, or is NULL */
    size_t sent;
    struct gauge gauge;
    struct error *err;
};

static bool send_batch(struct importing *self)
{
    if (self->batch.n_conversations == 0)
        return true;
    Pb__Reply *reply = client_call(self->call->client, REQUEST(IMPORT, import, &self->batch),
                                   &self->batch_arena, self->err);
    if (reply != NULL) {
        for (size_t i = 0; i < reply->conversations->n_items; i++)
            json_array_append_new(self->added, json_string(reply->conversations->items[i]->id));
        for (size_t i = 0; i < reply->conversations->n_grown; i++)
            json_array_append_new(self->grown, json_string(reply->conversations->grown[i]));
        self->sent += self->batch.n_conversations;
    }
    self->batch.n_conversations = 0;
    self->batch.conversations = NULL;
    arena_free(&self->batch_arena);
    return reply != NULL;
}

static bool check_end(const Pb__ImportEnd *end, const char *path, struct error *err)
{
    switch (end->problem) {
    case PB__IMPORT_END__PROBLEM__NO_PROBLEM:
        return true;
    case PB__IMPORT_END__PROBLEM__NOT_AN_EXPORT:
        return fail_with(err, ERR_FILE,
                         "No conversations were found there. Give an export from ChatGPT, Claude, "
                         "Open WebUI, LibreChat or Hermes, or OpenAI messages, as JSON, JSON Lines "
                         "or ZIP.",
                         "%s: %s", path, end->detail);
    case PB__IMPORT_END__PROBLEM__ONLY_LINKS:
        return fail_with(err, ERR_FILE,
                         "That is only the manifest of Claude's export. Open it in a text editor, "
                         "and paste the export_url of each conversations file into your browser. "
                         "Then import the ZIP files that you get.",
                         "%s: download %s", path, end->detail);
    case PB__IMPORT_END__PROBLEM__NO_ANSWERS:
        return fail_with(err, ERR_FILE,
                         "That export has a shape that Airlock does not know, and no answer in it "
                         "could be read. Keep the file for a later release.",
                         "%s: %s", path, end->detail);
    case PB__IMPORT_END__PROBLEM__NEEDS_A_PASSWORD:
        return fail_with(err, ERR_FILE,
                         "That ZIP has a password. Unpack it, and import the folder.", "%s", path);
    case PB__IMPORT_END__PROBLEM__TOO_LARGE:
        return fail_with(err, ERR_LIMIT, "That export is too large. Export it in parts.", "%s: %s",
                         path, end->detail);
    default:
        return fail_with(err, ERR_FILE,
                         "That file is damaged, cut short, or not JSON. Download the export again.",
                         "%s: %s", path, end->detail);
    }
}

static void count_omissions(struct importing *self, const Pb__ImportEnd *end)
{
    if (self->unknown == NULL && end->unknown[0] != '\0')
        self->unknown = arena_strdup(self->call->arena, end->unknown);
    for (size_t i = 0; i < end->n_omissions; i++) {
        const char *reason =
            codec_enum_name(&pb__omission__reason__descriptor, (int)end->omissions[i]->reason, ' ',
                            self->call->arena);
        json_int_t count = (uint32_t)end->omissions[i]->count +
                           json_integer_value(json_object_get(self->skipped, reason));
        if (count > 0)
            json_object_set_new(self->skipped, reason, json_integer(count));
    }
}

/* The cell shares our place in the file, and so tells how far it is. */
static bool relay(struct importing *self, int door, int file, uint64_t size, const char *path)
{
    for (;;) {
        Pb__ImportStep *step = channel_receive(door, &pb__import_step__descriptor, STEP_MAX,
                                               &self->batch_arena, self->err);
        if (step == NULL || step->body_case == PB__IMPORT_STEP__BODY__NOT_SET)
            return fail_with(self->err, ERR_FILE,
                             "Reading that export failed part of the way. Try it in smaller parts.",
                             "%s", path);
        if (size > BATCH_BYTES)
            gauge_show(&self->gauge, "Importing", (uint64_t)lseek(file, 0, SEEK_CUR), size);
        if (step->body_case == PB__IMPORT_STEP__BODY_END) {
            count_omissions(self, step->end);
            bool whole = check_end(step->end, path, self->err);
            if (!send_batch(self)) /* what was read before any damage is kept */
                return false;
            return whole;
        }
        ARENA_PUSH(&self->batch_arena, self->batch.conversations, self->batch.n_conversations,
                   step->conversation);
        if (self->batch_arena.used >= BATCH_BYTES && !send_batch(self))
            return false;
    }
}

static bool read_in_cell(struct importing *self, int file, uint64_t size, const char *path)
{
    int door[2];
    if (!channel_pair(door, self->err))
        return false;
    struct buf name = { 0 };
    utf8_repair(&name, slice_of(path));
    self->batch.file = buf_text(&name);
    const char *argv[] = { "/airlock/importer", NULL };
    pid_t pid = 0;
    struct cell cell = {
        .profile = "bare", .argv = argv, .in = file, .out = -1, .errors = -1, .door = door[1]
    };
    bool ok = cell_start(&cell, &pid, self->err);
    close(door[1]);
    if (ok)
        ok = relay(self, door[0], file, size, path);
    process_end(&pid);
    close(door[0]);
    gauge_end(&self->gauge);
    buf_free(&name);
    return ok;
}

static int is_export(const struct dirent *entry)
{
    return fnmatch("conversations*.@(json|zip)", entry->d_name, FNM_CASEFOLD | FNM_EXTMATCH) == 0;
}

static bool import_path(struct importing *self, const char *path, bool folders);

static bool import_folder(struct importing *self, const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, is_export, alphasort);
    bool ok = true;
    if (count <= 0)
        ok = fail_with(self->err, ERR_FILE,
                       "That folder has no conversations.json. Name the export's file.", "%s",
                       folder);
    for (int i = 0; i < count; i++) {
        const char *path = arena_printf(self->call->arena, "%s/%s", folder, entries[i]->d_name);
        if (ok)
            ok = import_path(self, path, false);
        free(entries[i]);
    }
    free((void *)entries);
    return ok;
}

/* A cell is given only a file or a pipe: a folder or a terminal would be a way out. */
static bool import_path(struct importing *self, const char *path, bool folders)
{
    struct stat status;
    int file;
    if (strcmp(path, "-") == 0)
        file = dup(STDIN_FILENO);
    else
        file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    bool ok;
    if (file < 0 || fstat(file, &status) != 0)
        ok = fail_errno(self->err, ERR_FILE,
                        "That export could not be opened. Check its name and permissions.", path);
    else if (S_ISDIR(status.st_mode) && folders)
        ok = import_folder(self, path);
    else if (S_ISREG(status.st_mode) || S_ISFIFO(status.st_mode))
        ok = read_in_cell(self, file, (uint64_t)status.st_size, path);
    else
        ok = fail_with(self->err, ERR_FILE, "That is not a file. Name the export's file.", "%s",
                       path);
    fd_close(&file);
    return ok;
}

/* Gives the result in words, and sets it for --json. */
static const char *report(struct importing *self)
{
    struct arena *arena = self->call->arena;
    size_t added = json_array_size(self->added);
    size_t grown = json_array_size(self->grown);
    size_t known = self->sent - added - grown;
    struct buf words = { 0 };
    if (added > 0)
        buf_printf(&words, "Imported %s to the local side.\n",
                   counted(added, "conversation", arena));
    if (grown > 0)
        buf_printf(&words, "Added messages to %s.\n", counted(grown, "conversation", arena));
    if (added == 0 && grown == 0)
        buf_puts(&words, "There was nothing new to import.\n");
    if (known > 0)
        buf_printf(&words, "Already here: %zu\n", known);
    const char *reason;
    json_t *count;
    json_object_foreach(self->skipped, reason, count)
        buf_printf(&words, "Skipped %s: %lld\n", reason, json_integer_value(count));
    if (self->unknown != NULL)
        buf_printf(&words, "The first thing that could not be read was %s.\n", self->unknown);
    self->call->result =
        json_pack("{sO sO sI sO}", "conversations", self->added, "grown", self->grown,
                  "already_here", (json_int_t)known, "skipped", self->skipped);
    return arena_take(arena, &words);
}

bool import_run(struct invocation *call, const char **told, struct error *err)
{
    struct importing self = { .call = call,
                              .batch = PB__IMPORT__INIT,
                              .added = json_array(),
                              .grown = json_array(),
                              .skipped = json_object(),
                              .gauge = { .call = call },
                              .err = err };
    bool ok = client_connect(call->client, err);
    for (int i = 0; ok && i < call->arg_count; i++)
        ok = import_path(&self, call->args[i], true);
    if (ok || self.sent > 0)
        *told = report(&self);
    json_decref(self.added);
    json_decref(self.grown);
    json_decref(self.skipped);
    arena_free(&self.batch_arena);
    return ok;
}

bool import_command(struct invocation *call, struct error *err)
{
    const char *told = "";
    bool ok = import_run(call, &told, err);
    say(call, "%s", told);
    return ok;
}
