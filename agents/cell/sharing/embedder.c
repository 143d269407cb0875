#include "agents/cell/sharing/embedder.h"

#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "agents/engine/llama.h"
#include "base/files.h"
#include "base/paths.h"
#include "ipc/channel.h"

static void remove_folder_of(pid_t starter)
{
    struct error err;
    if (!folder_remove(llama_folder(LLAMA_INDEX, starter), &err))
        error_report(&err);
}

/* An airlock-index that was killed could not remove its own. */
static void remove_leftovers(void)
{
    DIR *folders = opendir(path_in(PLACE_STATE, LLAMA_INDEX_FOLDERS));
    if (folders == NULL)
        return;
    for (struct dirent *entry = readdir(folders); entry != NULL; entry = readdir(folders)) {
        pid_t starter = (pid_t)strtol(entry->d_name, NULL, 10);
        if (starter > 0 && kill(starter, 0) != 0)
            remove_folder_of(starter);
    }
    closedir(folders);
}

bool embedder_start(struct embedder *embedder, const struct settings *settings, struct error *err)
{
    *embedder = (struct embedder){ .channel = -1 };
    if (settings_text(settings, "model.embedding_file")[0] != '\0') {
        remove_leftovers();
        if (!llama_start(LLAMA_INDEX, settings, -1, &embedder->server, err))
            return false;
    }
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-model-broker"), "local", "--embed",
                           "index", NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    if (channel_spawn(spawn, &embedder->broker, &embedder->channel, err))
        return true;
    embedder_stop(embedder);
    return false;
}

void embedder_stop(struct embedder *embedder)
{
    if (embedder->broker > 0) {
        process_end(&embedder->broker);
        fd_close(&embedder->channel);
    }
    if (embedder->server > 0) {
        process_end(&embedder->server);
        remove_folder_of(getpid());
    }
    *embedder = (struct embedder){ .channel = -1 };
}
