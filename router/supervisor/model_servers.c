#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/settings.h"
#include "router/supervisor/supervisor.h"

enum { LOG_BYTES = 65536 };

void model_server_stop(struct model_server *server)
{
    if (server->pid > 0)
        kill(server->pid, SIGKILL);
    if (server->started_with != NULL)
        fd_close(&server->log);
    free(server->started_with);
    *server = (struct model_server){ 0 };
}

/* In memory, and of a fixed size: only the start is of use. -1 does without. */
static int make_log(void)
{
    int log = memfd_create("model-log", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    if (ftruncate(log, LOG_BYTES) != 0 || fcntl(log, F_ADD_SEALS, F_SEAL_GROW) != 0)
        fd_close(&log);
    return log;
}

/* What a server says once it is listening may quote a conversation, so that is never passed on. */
static void explain_end(int log, struct error *why)
{
    static char untrusted_text[LOG_BYTES + 1];
    ssize_t len = pread(log, untrusted_text, LOG_BYTES, 0);
    untrusted_text[len > 0 ? len : 0] = '\0';
    if (strstr(untrusted_text, "is listening") != NULL) {
        error_set(why, ERR_MODEL_DOWN,
                  "The built-in model stopped. Check that there is free memory, and try again.",
                  "");
        return;
    }
    struct slice rest = slice_trim(slice_of(untrusted_text)), line = slice_of("");
    while (slice_split(&rest, '\n', &line) && memmem(line.ptr, line.len, "error", 5) == NULL)
        continue;
    error_format(why, ERR_MODEL_DOWN,
                 "The built-in model could not start. Check that its file is whole, that there is "
                 "free memory, and that model.server is a recent llama-server: airlock model",
                 "%.*s", (int)line.len, line.ptr);
}

static Pb__Side side_served(enum llama_job job)
{
    return job == LLAMA_WEB_CHAT ? PB__SIDE__WEB : PB__SIDE__LOCAL;
}

static bool in_use(const struct supervisor *self, enum llama_job job)
{
    for (const struct warden *warden = self->wardens; warden != NULL; warden = warden->next)
        if (warden->model_side == side_served(job))
            return true;
    return false;
}

/* `wanted` holds each setting that a running server would not notice a change of. */
static bool ensure(struct supervisor *self, enum llama_job job, const struct settings *settings,
                   const char *wanted, struct error *err)
{
    struct model_server *server = &self->servers[job];
    bool ok = true;
    if (server->pid == 0 || strcmp(server->started_with, wanted) != 0) {
        model_server_stop(server);
        server->started_with = xstrdup(wanted);
        server->log = make_log();
        ok = llama_start(job, settings, server->log, &server->pid, err);
    }
    server->idle_ms = settings_number(settings, "model.idle_seconds") * 1000;
    return ok;
}

static bool ensure_chat(struct supervisor *self, enum llama_job job,
                        const struct settings *settings, struct arena *arena, struct error *err)
{
    const char *file = settings_text(settings, "model.file");
    const char *url = settings_model_url(settings, side_name(side_served(job)));
    if (file[0] == '\0' || url[0] != '\0')
        return true;
    const char *wanted =
        arena_printf(arena, "%s\n%s\n%s", file, settings_text(settings, "model.server"),
                     settings_text(settings, "model.context"));
    return ensure(self, job, settings, wanted, err);
}

/* A turn goes on without it. Its broker finds no server, and tells the agent at once. */
static void ensure_embedder(struct supervisor *self, const struct settings *settings,
                            struct arena *arena)
{
    const char *file = settings_text(settings, "model.embedding_file");
    if (file[0] == '\0')
        return;
    const char *wanted =
        arena_printf(arena, "%s\n%s\n%s", file, settings_text(settings, "model.server"),
                     embedder_name(settings, arena));
    struct error err;
    if (!ensure(self, LLAMA_QUESTIONS, settings, wanted, &err))
        error_report(&err);
}

bool model_servers_ensure(struct supervisor *self, Pb__Launch__Kind kind, struct error *err)
{
    if (kind == PB__LAUNCH__KIND__WORKER)
        return true;
    enum llama_job chat = kind == PB__LAUNCH__KIND__WEB_AGENT ? LLAMA_WEB_CHAT : LLAMA_LOCAL_CHAT;
    struct arena arena = { 0 };
    struct settings settings;
    bool ok =
        settings_load(&settings, &arena, err) && ensure_chat(self, chat, &settings, &arena, err);
    if (ok && kind == PB__LAUNCH__KIND__LOCAL_AGENT)
        ensure_embedder(self, &settings, &arena);
    arena_free(&arena);
    return ok;
}

void model_server_reaped(struct supervisor *self, pid_t pid)
{
    for (enum llama_job job = 0; job < COUNT(self->servers); job++) {
        struct model_server *server = &self->servers[job];
        if (server->pid != pid)
            continue;
        server->pid = 0;
        if (job == LLAMA_QUESTIONS)
            return; /* no turn fails for want of the embedder */
        struct error why;
        explain_end(server->log, &why);
        wardens_fail(self, side_served(job), &why);
    }
}

void model_servers_abort_local(struct supervisor *self)
{
    if (in_use(self, LLAMA_LOCAL_CHAT))
        return;
    model_server_stop(&self->servers[LLAMA_LOCAL_CHAT]);
    model_server_stop(&self->servers[LLAMA_QUESTIONS]);
}

int64_t model_servers_expire(struct supervisor *self)
{
    int64_t soonest = INT64_MAX;
    int64_t now = clock_ms();
    for (enum llama_job job = 0; job < COUNT(self->servers); job++) {
        struct model_server *server = &self->servers[job];
        if (in_use(self, job) || server->pid == 0)
            server->stop_at_ms = 0;
        else if (server->stop_at_ms == 0)
            server->stop_at_ms = now + server->idle_ms;
        else if (server->stop_at_ms <= now)
            model_server_stop(server);
        if (server->stop_at_ms != 0 && server->stop_at_ms < soonest)
            soonest = server->stop_at_ms;
    }
    return soonest;
}
