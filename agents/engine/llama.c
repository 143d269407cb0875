#include "agents/engine/llama.h"

#include <assert.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/files.h"
#include "base/paths.h"

enum { DEFAULT_CONTEXT = 8192, LOG_BYTES = 65536 };

/* An embedder reads each text in one batch. A passage fits in this many tokens in any script, and
 * the broker shortens a text that does not. */
#define EMBEDDER_TOKENS "1024"

static const char *const profiles[] = {
    [LLAMA_WEB_CHAT] = "model-web",        [LLAMA_LOCAL_CHAT] = "model-local",
    [LLAMA_QUESTIONS] = "model-questions", [LLAMA_INDEX] = "model-index",
    [LLAMA_TRIAL] = "model-trial",
};

static const char *profile_of(enum llama_job job)
{
    assert(job != LLAMA_NO_JOB);
    return profiles[job];
}

enum llama_job llama_chat_job(Pb__Side side)
{
    if (side == PB__SIDE__WEB)
        return LLAMA_WEB_CHAT;
    if (side == PB__SIDE__LOCAL)
        return LLAMA_LOCAL_CHAT;
    return LLAMA_NO_JOB;
}

void llama_serve_a_house(void)
{
    char suffix[16];
    snprintf(suffix, sizeof suffix, "-%d", getpid());
    setenv("AIRLOCK_HOUSE", suffix, 1);
}

static const char *house(void)
{
    const char *suffix = getenv("AIRLOCK_HOUSE");
    return suffix != NULL ? suffix : "";
}

const char *llama_folder(enum llama_job job, pid_t starter)
{
    char name[64];
    if (job == LLAMA_INDEX || job == LLAMA_TRIAL)
        snprintf(name, sizeof name, LLAMA_INDEX_FOLDERS "/%d", starter);
    else
        snprintf(name, sizeof name, "run/%s%s", profile_of(job), house());
    return path_in(PLACE_STATE, name);
}

const char *llama_unused_mark(enum llama_job job)
{
    char name[64];
    snprintf(name, sizeof name, "run/%s%s.unused", profile_of(job), house());
    return path_in(PLACE_STATE, name);
}

int llama_log_open(void)
{
    return fd_of_fixed_size(LOG_BYTES);
}

static int open_running(const char *folder, int more_flags)
{
    char *path = xasprintf("%s/running", folder);
    int fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC | more_flags, 0600);
    free(path);
    return fd;
}

/* This kind of lock lasts until the last copy of its descriptor is closed. The cell gets the only
 * copy, as its standard input, so the lock ends with the cell. */
static bool lock_running(const char *folder, int *lock, struct error *err)
{
    struct flock whole_file = { .l_type = F_RDLCK };
    *lock = open_running(folder, O_CREAT | O_EXCL);
    if (*lock < 0 || fcntl(*lock, F_OFD_SETLK, &whole_file) != 0)
        return fail_errno(err, ERR_STORE,
                          "Airlock cannot write to its state folder. Check that the disk is not "
                          "full or read-only.",
                          folder);
    return true;
}

int llama_watch(const char *folder)
{
    return open_running(folder, 0);
}

bool llama_is_running(int watch)
{
    struct flock whole_file = { .l_type = F_WRLCK };
    return fcntl(watch, F_OFD_GETLK, &whole_file) == 0 && whole_file.l_type != F_UNLCK;
}

static bool embeds(enum llama_job job)
{
    return job == LLAMA_QUESTIONS || job == LLAMA_INDEX;
}

static bool has_files(const struct settings *settings, const char *model_key)
{
    const char *model = settings_text(settings, model_key);
    const char *server = settings_text(settings, "model.server");
    return access(model, R_OK) == 0 && access(server, X_OK) == 0;
}

static bool check_files(enum llama_job job, const struct settings *settings, struct error *err)
{
    if (embeds(job) && !has_files(settings, "model.embedding_file"))
        return fail(err, ERR_SETTINGS,
                    "The embedder's file or server is missing. Check model.embedding_file and "
                    "model.server, or run: airlock model get");
    if (!embeds(job) && !has_files(settings, "model.file"))
        return fail(err, ERR_SETTINGS,
                    "The built-in model's file or server is missing. Run: airlock model get");
    return true;
}

#define COMMON_ARGUMENTS                                                                           \
    "--model", "/model.gguf", "--host", ("/socket/" LLAMA_SOCKET), "--offline", "--no-slots",      \
        "--no-mmproj", "--no-webui"

bool llama_start(enum llama_job job, const struct settings *settings, int log, pid_t *pid,
                 struct error *err)
{
    const char *program = settings_text(settings, "model.server");
    long tokens = settings_number(settings, "model.context");
    if (tokens == 0)
        tokens = DEFAULT_CONTEXT;
    char context[24];
    snprintf(context, sizeof context, "%ld", tokens);
    const char *to_chat[] = { program, COMMON_ARGUMENTS, "--ctx-size", context, NULL };
    const char *to_embed[] = {
        program,        COMMON_ARGUMENTS, "--embeddings",  "--ctx-size",    EMBEDDER_TOKENS,
        "--batch-size", EMBEDDER_TOKENS,  "--ubatch-size", EMBEDDER_TOKENS, NULL
    };
    struct cell cell = {
        .profile = profile_of(job), .argv = to_chat, .in = -1, .out = -1, .errors = log, .door = -1
    };
    if (embeds(job))
        cell.argv = to_embed;

    /* A new server inherits nothing from the last one. */
    const char *folder = llama_folder(job, getpid());
    if (!folder_remove(folder, err))
        return false;
    if (!check_files(job, settings, err))
        return false;
    if (!folder_make(folder, err))
        return false;
    bool ok = lock_running(folder, &cell.in, err);
    if (ok)
        ok = cell_start(&cell, pid, err);
    fd_close(&cell.in);
    return ok;
}
