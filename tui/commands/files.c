#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/paths.h"
#include "schemas/files_client.h"
#include "tui/file_list.h"
#include "tui/files/report.h"

enum { HITS_MAX = 1000, QUERY_MAX = 1000, LOG_EVERY_MS = 5000 };

struct update {
    struct invocation *call;
    int64_t remark_at;
    bool mid_line;
    const char *query;
    Pb__FileHits *hits;
    struct stat searched; /* the index that `hits` came from */
    struct error why;     /* if there are none */
};

/* A terminal gets one line that changes. */
static bool show_progress(void *context, Pb__Progress *progress, struct error *err)
{
    (void)err;
    struct update *update = context;
    bool terminal = isatty(STDERR_FILENO);
    if (update->call->json || (!terminal && clock_ms() < update->remark_at))
        return true;
    update->remark_at = clock_ms() + LOG_EVERY_MS;
    update->mid_line = terminal;
    fprintf(stderr, "Indexing your files: %ju of %ju%c", (uintmax_t)progress->done,
            (uintmax_t)progress->total, terminal ? '\r' : '\n');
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
        return wrong_usage(call, err, "Give nothing, or `search` and some words.");
    *query = call->args[1];
    for (int i = 2; i < call->arg_count && strlen(*query) <= QUERY_MAX; i++)
        *query = arena_printf(call->arena, "%s %s", *query, call->args[i]);
    return strlen(*query) <= QUERY_MAX ||
           fail_with(err, ERR_LIMIT, "That is too much to search for. Use a few words of it.",
                     "the limit is %d bytes", QUERY_MAX);
}

static bool run(struct invocation *call, struct error *err)
{
    struct update update = { .call = call };
    if (call->arg_count > 0 && !take_query(call, &update.query, err))
        return false;
    struct index_request request = { .wants_report = update.query == NULL,
                                     .progress = show_progress,
                                     .meanwhile = update.query ? search : NULL,
                                     .context = &update };
    const Pb__FilesReport *report = files_refresh(&request, call->arena, err);
    if (update.mid_line)
        fprintf(stderr, "%50s\r", "");
    if (report == NULL)
        return false;
    if (update.query == NULL) {
        print_files(call, report);
        return true;
    }
    search(&update);
    if (update.hits != NULL)
        print_file_hits(call, update.hits);
    else
        *err = update.why;
    return update.hits != NULL;
}

const struct command files_command = {
    "files",
    GROUP_INSPECT,
    "[search TEXT]",
    "Show what the local side can read and what it cannot, or search it",
    { { "all", NULL, "Show every file, and not only the first 20" } },
    0,
    ANY_NUMBER,
    run,
};
