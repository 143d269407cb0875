#include "agents/engine/model_servers.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/files.h"
#include "base/settings.h"
#include "schemas/codec.h"
#include "schemas/launch.h"

static void model_server_stop(struct model_server *server)
{
    if (server->pid > 0)
        kill(server->pid, SIGKILL);
    if (server->started_with != NULL)
        fd_close(&server->log);
    free(server->started_with);
    *server = (struct model_server){ 0 };
}

/* What a server wrote may quote a conversation. So it is passed on only if the mark still says that
 * no agent has used the server. The mark is looked at last, so that it covers all that was read. */
static void explain_end(enum llama_job job, int log, struct error *why)
{
    char untrusted_text[sizeof why->detail] = { 0 };
    ssize_t len = pread(log, untrusted_text, sizeof untrusted_text - 1, 0);
    if (len < 0 || access(llama_unused_mark(job), F_OK) != 0) {
        error_set(why, ERR_MODEL_DOWN,
                  "The built-in model stopped. Check that there is free memory, and try again.",
                  "");
        return;
    }
    /* Its profile has it write only errors, and the first of them is the cause. */
    struct slice said = slice_trim(slice_of(untrusted_text));
    error_format(why, ERR_MODEL_DOWN,
                 "The built-in model could not start. Check that its file is whole, that there is "
                 "free memory, and that model.server is a recent llama-server: airlock model",
                 "%.*s", (int)said.len, said.ptr);
}

static Pb__Side side_served(enum llama_job job)
{
    if (job == LLAMA_WEB_CHAT)
        return PB__SIDE__WEB;
    return PB__SIDE__LOCAL;
}

static bool in_use(struct sides_at_work at_work, enum llama_job job)
{
    if (side_served(job) == PB__SIDE__WEB)
        return at_work.web;
    return at_work.local;
}

/* An agent that is already at work could reach the new server, so then there is no mark. */
static void mark_unused(struct sides_at_work at_work, enum llama_job job)
{
    if (job == LLAMA_QUESTIONS || in_use(at_work, job))
        return;
    int mark = open(llama_unused_mark(job), O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    fd_close(&mark);
}

/* `wanted` holds each setting that a running server would not notice a change of. */
static bool ensure(struct model_servers *servers, struct sides_at_work at_work, enum llama_job job,
                   const struct settings *settings, const char *wanted, struct error *err)
{
    struct model_server *server = &servers->of[job];
    bool ok = true;
    if (server->pid == 0 || strcmp(server->started_with, wanted) != 0) {
        model_server_stop(server);
        server->started_with = xstrdup(wanted);
        server->log = llama_log_open();
        mark_unused(at_work, job);
        ok = llama_start(job, settings, server->log, &server->pid, err);
    }
    server->idle_ms = settings_number(settings, "model.idle_seconds") * 1000;
    return ok;
}

static bool ensure_chat(struct model_servers *servers, struct sides_at_work at_work,
                        enum llama_job job, const struct settings *settings, struct arena *arena,
                        struct error *err)
{
    const char *file = settings_text(settings, "model.file");
    const char *url = settings_model_url(settings, side_name(side_served(job)));
    if (file[0] == '\0' || url[0] != '\0')
        return true;
    const char *wanted =
        arena_printf(arena, "%s\n%s\n%s", file, settings_text(settings, "model.server"),
                     settings_text(settings, "model.context"));
    return ensure(servers, at_work, job, settings, wanted, err);
}

/* A turn goes on without it. Its broker finds no server, and tells the agent at once. */
static void ensure_embedder(struct model_servers *servers, struct sides_at_work at_work,
                            const struct settings *settings, struct arena *arena)
{
    const char *file = settings_text(settings, "model.embedding_file");
    if (file[0] == '\0')
        return;
    const char *wanted =
        arena_printf(arena, "%s\n%s\n%s", file, settings_text(settings, "model.server"),
                     embedder_name(settings, arena));
    struct error err;
    if (!ensure(servers, at_work, LLAMA_QUESTIONS, settings, wanted, &err))
        error_report(&err);
}

bool model_servers_ensure(struct model_servers *servers, struct sides_at_work at_work,
                          Pb__StageKind kind, const struct settings *settings, struct error *err)
{
    enum llama_job chat = llama_chat_job(launch_side(kind));
    struct arena arena = { 0 };
    bool ok = ensure_chat(servers, at_work, chat, settings, &arena, err);
    if (ok && kind == PB__STAGE_KIND__LOCAL_AGENT)
        ensure_embedder(servers, at_work, settings, &arena);
    arena_free(&arena);
    return ok;
}

Pb__Side model_servers_reaped(struct model_servers *servers, pid_t pid, struct error *why)
{
    for (enum llama_job job = LLAMA_NO_JOB + 1; job < COUNT(servers->of); job++) {
        struct model_server *server = &servers->of[job];
        if (server->pid != pid)
            continue;
        server->pid = 0;
        server->paused = false;
        if (job == LLAMA_QUESTIONS)
            break; /* no turn fails for want of the embedder */
        explain_end(job, server->log, why);
        return side_served(job);
    }
    return PB__SIDE__NO_SIDE;
}

void model_servers_stop(struct model_servers *servers)
{
    for (size_t i = 0; i < COUNT(servers->of); i++)
        model_server_stop(&servers->of[i]);
}

void model_servers_abort_local(struct model_servers *servers, struct sides_at_work at_work)
{
    if (in_use(at_work, LLAMA_LOCAL_CHAT))
        return;
    model_server_stop(&servers->of[LLAMA_LOCAL_CHAT]);
    model_server_stop(&servers->of[LLAMA_QUESTIONS]);
}

int64_t model_servers_expire(struct model_servers *servers, struct sides_at_work at_work)
{
    int64_t soonest = INT64_MAX;
    int64_t now = clock_ms();
    for (enum llama_job job = LLAMA_NO_JOB + 1; job < COUNT(servers->of); job++) {
        struct model_server *server = &servers->of[job];
        if (in_use(at_work, job) || server->pid == 0)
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
