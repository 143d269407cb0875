#include "agents/engine/llama.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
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

const char *llama_folder(enum llama_job job, pid_t starter)
{
    char name[64];
    if (job == LLAMA_INDEX || job == LLAMA_TRIAL)
        snprintf(name, sizeof name, LLAMA_INDEX_FOLDERS "/%d", starter);
    else
        snprintf(name, sizeof name, "run/%s", profiles[job]);
    return path_in(PLACE_STATE, name);
}

const char *llama_unused_mark(enum llama_job job)
{
    char name[64];
    snprintf(name, sizeof name, "run/%s.unused", profiles[job]);
    return path_in(PLACE_STATE, name);
}

int llama_log_open(void)
{
    int log = memfd_create("model-log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(log, LOG_BYTES) != 0 || fcntl(log, F_ADD_SEALS, F_SEAL_GROW) != 0)
        fd_close(&log);
    return log;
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

static bool check_files(bool embeds, const struct settings *settings, struct error *err)
{
    const char *file = settings_text(settings, embeds ? "model.embedding_file" : "model.file");
    if (access(file, R_OK) == 0 && access(settings_text(settings, "model.server"), X_OK) == 0)
        return true;
    if (embeds)
        return fail(err, ERR_SETTINGS,
                    "The embedder's file or server is missing. Check model.embedding_file and "
                    "model.server, or run: airlock model get");
    return fail(err, ERR_SETTINGS,
                "The built-in model's file or server is missing. Run: airlock model get");
}

#define COMMON_ARGUMENTS                                                                           \
    "--model", "/model.gguf", "--host", ("/socket/" LLAMA_SOCKET), "--offline", "--no-slots",      \
        "--no-mmproj", "--no-webui"

bool llama_start(enum llama_job job, const struct settings *settings, int log, pid_t *pid,
                 struct error *err)
{
    const char *program = settings_text(settings, "model.server");
    long tokens = settings_number(settings, "model.context");
    char context[24];
    snprintf(context, sizeof context, "%ld", tokens > 0 ? tokens : DEFAULT_CONTEXT);
    const char *to_chat[] = { program, COMMON_ARGUMENTS, "--ctx-size", context, NULL };
    const char *to_embed[] = {
        program,        COMMON_ARGUMENTS, "--embeddings",  "--ctx-size",    EMBEDDER_TOKENS,
        "--batch-size", EMBEDDER_TOKENS,  "--ubatch-size", EMBEDDER_TOKENS, NULL
    };
    bool embeds = job == LLAMA_QUESTIONS || job == LLAMA_INDEX;
    struct cell cell = { .profile = profiles[job],
                         .argv = embeds ? to_embed : to_chat,
                         .in = -1,
                         .out = -1,
                         .errors = log,
                         .door = -1 };

    /* A new server inherits nothing from the last one. */
    const char *folder = llama_folder(job, getpid());
    if (!folder_remove(folder, err) || !check_files(embeds, settings, err))
        return false;
    if (!folder_make(folder, err))
        return false;
    bool ok = lock_running(folder, &cell.in, err) && cell_start(&cell, pid, err);
    fd_close(&cell.in);
    return ok;
}
