#include <sodium.h>
#include <string.h>
#include <sys/stat.h>

#include "base/fetched.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/pdf_passwords.h"
#include "base/utf8.h"
#include "ipc/files_client.h"
#include "tui/admin/commands/commands.h"
#include "tui/admin/gauge.h"
#include "tui/admin/setup/locked_files.h"
#include "tui/admin/setup/shown_files.h"
#include "tui/kit/escape.h"
#include "tui/kit/file_list.h"
#include "tui/kit/passphrase.h"
#include "tui/kit/phrases.h"
#include "tui/kit/quoted.h"

enum { FILES_SHOWN = 20, HITS_MAX = 1000, QUERY_MAX = 1000 };

static const char *or_null(const char *text)
{
    return text[0] != '\0' ? text : NULL;
}

static void describe_group(struct invocation *call, const char *name, const Pb__FileGroup *group)
{
    json_t *items = json_array();
    for (size_t i = 0; i < group->n_files; i++) {
        const Pb__FileNote *file = group->files[i];
        json_array_append_new(items,
                              json_pack("{ss ss* ss*}", "path", file->path, "reason",
                                        or_null(file->reason), "advice", or_null(file->advice)));
    }
    json_object_set_new(call->result, name, items);
    json_object_set_new(json_object_get(call->result, "counts"), name, json_integer(group->count));
}

static void print_group(struct invocation *call, const char *title, const Pb__FileGroup *group)
{
    size_t shown =
        option(call, "all") || group->n_files < FILES_SHOWN ? group->n_files : FILES_SHOWN;
    say(call, "%s: %u\n", title, group->count);
    for (size_t i = 0; i < shown; i++) {
        const char *line = escape_line(group->files[i]->path, call->arena);
        if (group->files[i]->reason[0] != '\0')
            line = arena_printf(call->arena, "%s  (%s)", line,
                                escape_line(group->files[i]->reason, call->arena));
        say_quoted(call, (struct margin){ "  ", "  · " }, line);
        if (group->files[i]->advice[0] != '\0')
            say_quoted(call, (struct margin){ "    ! ", "    ! " },
                       escape_line(group->files[i]->advice, call->arena));
    }
    if (shown < group->count)
        say(call, "  and %zu more%s\n", group->count - shown,
            option(call, "all") ? "" : "; see them with: airlock files --all");
}

static bool is_within_any(const char *path, struct string_list folders)
{
    for (size_t i = 0; i < folders.count; i++)
        if (path_within(path, folders.items[i]))
            return true;
    return false;
}

static Pb__FileGroup *outside_of(const Pb__FileGroup *group, struct string_list folders,
                                 struct arena *arena)
{
    Pb__FileGroup *rest = codec_new(&pb__file_group__descriptor, arena);
    for (size_t i = 0; i < group->n_files; i++)
        if (!is_within_any(group->files[i]->path, folders))
            ARENA_PUSH(arena, rest->files, rest->n_files, group->files[i]);
    return rest;
}

/* A person knows fetched mail by its account, and the names of its files would bury their own.
 * So this prints a count for each account, and gives the report without them. */
static Pb__FilesReport print_accounts(struct invocation *call, const Pb__FilesReport *report)
{
    struct arena *arena = call->arena;
    struct string_list fetched = fetched_shown(arena);
    if (fetched.count == 0)
        return *report;
    Pb__FilesReport rest = *report;
    rest.folders = outside_of(report->folders, fetched, arena);
    rest.readable = outside_of(report->readable, fetched, arena);
    rest.folders->count = report->folders->count;
    rest.readable->count = report->readable->count;
    for (size_t i = 0; i < report->folders->n_files; i++) {
        const Pb__FileNote *folder = report->folders->files[i];
        if (!is_within_any(folder->path, fetched))
            continue;
        rest.folders->count--;
        rest.readable->count -= folder->readable;
        const char *noun = "file";
        if (strcmp(basename(folder->path), FETCHED_MAIL) == 0)
            noun = "message";
        say(call, "%s (%s)\n", escape_line(fetched_origin(folder->path, arena), arena),
            counted(folder->readable, noun, arena));
    }
    say(call, "\n");
    return rest;
}

static void print_files(struct invocation *call, const Pb__FilesReport *report)
{
    const struct {
        const char *name, *title;
        const Pb__FileGroup *group;
    } groups[] = {
        { "folders", "Shared folders", report->folders },
        { "readable", "\nFiles that the local assistant can read", report->readable },
        { "hidden", "\nWithheld from it", report->hidden },
        { "unreadable", "\nShared, but unreadable", report->unreadable },
    };
    call->result = json_pack("{s{}}", "counts");
    for (size_t i = 0; i < COUNT(groups); i++) {
        if (call->json)
            describe_group(call, groups[i].name, groups[i].group);
        else if (report->folders->count > 0 || groups[i].group->count > 0)
            print_group(call, groups[i].title, groups[i].group);
    }
    if (report->hidden->count > 0)
        say(call, "\nIf a file was wrongly taken for a secret: airlock files show PATH\n");
    if (report->folders->count == 0)
        say(call, "No folder is shared. Share one with: airlock config set local.folders FOLDER\n");
}

static void print_file_hits(struct invocation *call, const Pb__FileHits *untrusted_hits)
{
    call->result = json_array();
    for (size_t i = 0; i < untrusted_hits->n_hits; i++) {
        const Pb__FileHits__Hit *hit = untrusted_hits->hits[i];
        json_array_append_new(call->result,
                              json_pack("{ss ss sI ss*}", "path", hit->path, "excerpt",
                                        hit->excerpt, "line", (json_int_t)hit->line, "problem",
                                        or_null(hit->problem)));
        say_quoted(call, (struct margin){ "", "  · " }, escape_line(hit->path, call->arena));
        if (hit->problem[0] != '\0')
            say_quoted(call, (struct margin){ "  ! ", "  ! " },
                       escape_line(hit->problem, call->arena));
        else
            say_quoted(call, (struct margin){ "  | ", "  | " },
                       escape_line(hit->excerpt, call->arena));
    }
    if (untrusted_hits->n_hits == 0)
        remark(call, "No file has all of those words. To see what is shared: airlock files\n");
    if (untrusted_hits->more)
        remark(call, "More files match. Add a word%s.\n", option(call, "all") ? "" : ", or --all");
}

struct update {
    struct invocation *call;
    struct gauge gauge;
    const char *query;
    Pb__FileHits *hits;
    struct stat searched; /* the index that `hits` came from */
    struct error why;     /* if there are none */
};

static bool show_progress(void *context, Pb__Progress *progress, struct error *err)
{
    (void)err;
    struct update *update = context;
    gauge_show(&update->gauge, "Indexing your files", progress->done, progress->total);
    return true;
}

/* Runs while the files are checked, and again afterwards only if the index has changed. */
static void search(void *context)
{
    struct update *update = context;
    struct stat now = { 0 };
    stat(path_in(PLACE_STATE, "index/index.db"), &now);
    if (update->hits != NULL && now.st_ino == update->searched.st_ino &&
        now.st_ctim.tv_sec == update->searched.st_ctim.tv_sec &&
        now.st_ctim.tv_nsec == update->searched.st_ctim.tv_nsec)
        return;
    update->searched = now;
    int limit = option(update->call, "all") ? HITS_MAX : FILES_SHOWN;
    update->hits = file_list_search(update->query, limit, update->call->arena, &update->why);
}

static bool take_query(struct invocation *call, const char **query, struct error *err)
{
    if (call->arg_count < 2 || strcmp(call->args[0], "search") != 0)
        return wrong_usage(call, err,
                           "Give nothing, `search` and some words, or `show`, `hide`, `unlock` or "
                           "`lock` and a path.");
    *query = args_joined(call, 1);
    return strlen(*query) <= QUERY_MAX ||
           fail_with(err, ERR_LIMIT, "That is too much to search for. Use a few words of it.",
                     "the limit is %d bytes", QUERY_MAX);
}

static bool show_file(struct invocation *call, struct error *err)
{
    const char *path = shown_files_add(call->args[1], call->arena, err);
    if (path == NULL)
        return false;
    call->result = json_pack("{ss sb}", "path", path, "shown", true);
    say(call, "Local can read it from its next answer on. To undo this: airlock files hide PATH\n");
    return true;
}

static bool hide_file(struct invocation *call, struct error *err)
{
    const char *path = shown_files_remove(call->args[1], call->arena, err);
    if (path == NULL)
        return false;
    call->result = json_pack("{ss sb}", "path", path, "shown", false);
    say(call, "It is judged by its name and content again, from the next answer on.\n");
    return true;
}

static bool list_unlocked(struct invocation *call, struct error *err)
{
    struct pdf_passwords all;
    if (!pdf_passwords_load(&all, call->arena, err))
        return false;
    call->result = json_array();
    for (size_t i = 0; i < all.count; i++) {
        const char *path = utf8_repaired(call->arena, slice_of(all.items[i].path));
        json_array_append_new(call->result, json_pack("{ss sb}", "path", path, "unlocked", true));
        say_quoted(call, (struct margin){ "", "  · " }, escape_line(path, call->arena));
    }
    if (all.count == 0)
        remark(call, "No password is kept. To give one: airlock files unlock PATH\n");
    return true;
}

static bool unlock_file(struct invocation *call, struct error *err)
{
    const char *path = locked_files_find(call->args[1], call->arena, err);
    char password[PASSPHRASE_MAX];
    bool ok = path != NULL && input_passphrase("Password of the PDF: ", password, err);
    if (ok)
        ok = locked_files_unlock(path, password, err);
    sodium_memzero(password, sizeof password);
    if (!ok)
        return false;
    call->result =
        json_pack("{ss sb}", "path", utf8_repaired(call->arena, slice_of(path)), "unlocked", true);
    struct stat about;
    if (stat(path, &about) == 0 && S_ISDIR(about.st_mode))
        say(call, "It will be tried on every locked PDF in that folder and below it.\n"
                  "To see whether any is still locked: airlock files\n");
    else
        say(call, "Local can read it from its next answer on.\n"
                  "If next month's has the same password: airlock files unlock FOLDER\n");
    say(call, "To forget the password: airlock files lock PATH\n");
    return true;
}

static bool lock_file(struct invocation *call, struct error *err)
{
    const char *path = locked_files_lock(call->args[1], call->arena, err);
    if (path == NULL)
        return false;
    call->result =
        json_pack("{ss sb}", "path", utf8_repaired(call->arena, slice_of(path)), "unlocked", false);
    say(call,
        "The password is forgotten. What it opened leaves the index before the next answer.\n");
    return true;
}

bool files_command(struct invocation *call, struct error *err)
{
    if (call->arg_count == 1 && strcmp(call->args[0], "unlock") == 0)
        return list_unlocked(call, err);
    if (call->arg_count == 2 && strcmp(call->args[0], "unlock") == 0)
        return unlock_file(call, err);
    if (call->arg_count == 2 && strcmp(call->args[0], "lock") == 0)
        return lock_file(call, err);
    if (call->arg_count == 2 && strcmp(call->args[0], "show") == 0)
        return show_file(call, err);
    if (call->arg_count == 2 && strcmp(call->args[0], "hide") == 0)
        return hide_file(call, err);
    struct update update = { .call = call, .gauge = { .call = call } };
    if (call->arg_count > 0 && !take_query(call, &update.query, err))
        return false;
    struct index_request request = { .wants_report = update.query == NULL,
                                     .progress = show_progress,
                                     .meanwhile = update.query ? search : NULL,
                                     .context = &update };
    const Pb__FilesReport *report = files_refresh(&request, call->arena, err);
    if (report != NULL && update.gauge.label != NULL)
        gauge_show(&update.gauge, update.gauge.label, 1, 1);
    gauge_end(&update.gauge);
    if (report == NULL)
        return false;
    if (update.query == NULL) {
        Pb__FilesReport shown = *report;
        if (!call->json)
            shown = print_accounts(call, report);
        print_files(call, &shown);
        return true;
    }
    search(&update);
    if (update.hits != NULL)
        print_file_hits(call, update.hits);
    else
        *err = update.why;
    return update.hits != NULL;
}
