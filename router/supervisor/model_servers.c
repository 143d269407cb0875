#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/clock.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/settings.h"
#include "router/supervisor/supervisor.h"

enum { DEFAULT_CONTEXT = 8192, LOG_BYTES = 65536 };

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

static bool start(struct model_server *server, Pb__Side side, const struct settings *settings,
                  struct arena *arena, struct error *err)
{
    long context = settings_number(settings, "model.context");
    const char *profile = arena_printf(arena, "model-%s", side_name(side));
    const char *argv[] = { settings_text(settings, "model.server"),
                           "--model",
                           "/model.gguf",
                           "--host",
                           "/socket/llama.sock",
                           "--ctx-size",
                           arena_printf(arena, "%ld", context ? context : DEFAULT_CONTEXT),
                           "--offline",
                           "--no-slots",
                           "--no-mmproj",
                           "--no-webui",
                           NULL };
    if (access(settings_text(settings, "model.file"), R_OK) != 0 || access(argv[0], X_OK) != 0)
        return fail(err, ERR_SETTINGS,
                    "The built-in model's file or server is missing. Run: airlock model get");
    struct cell cell = { profile, NULL, argv, -1, -1, server->log, -1 };
    return folder_remove(path_in(PLACE_STATE, arena_printf(arena, "run/%s", profile)), err) &&
           cell_start(&cell, &server->pid, err);
}

bool model_server_ensure(struct supervisor *self, Pb__Side side, struct error *err)
{
    struct model_server *server = &self->servers[side];
    struct arena arena = { 0 };
    struct settings settings;
    bool ok = settings_load(&settings, &arena, err);
    if (ok && settings_model_url(&settings, side_name(side))[0] == '\0' &&
        settings_text(&settings, "model.file")[0] != '\0') {
        const char *wanted = arena_printf(
            &arena, "%s\n%s\n%s", settings_text(&settings, "model.file"),
            settings_text(&settings, "model.server"), settings_text(&settings, "model.context"));
        if (server->pid == 0 || strcmp(server->started_with, wanted) != 0) {
            model_server_stop(server);
            server->started_with = xstrdup(wanted);
            server->log = make_log();
            ok = start(server, side, &settings, &arena, err);
        }
        server->idle_ms = settings_number(&settings, "model.idle_seconds") * 1000;
    }
    arena_free(&arena);
    return ok;
}

void model_server_reaped(struct supervisor *self, pid_t pid)
{
    for (Pb__Side side = PB__SIDE__WEB; side <= PB__SIDE__LOCAL; side++) {
        if (self->servers[side].pid != pid)
            continue;
        self->servers[side].pid = 0;
        struct error why;
        explain_end(self->servers[side].log, &why);
        wardens_fail(self, side, &why);
    }
}

static bool in_use(const struct supervisor *self, Pb__Side side)
{
    const struct warden *warden = self->wardens;
    while (warden != NULL && warden->model_side != side)
        warden = warden->next;
    return warden != NULL;
}

void model_server_abort(struct supervisor *self, Pb__Side side)
{
    if (!in_use(self, side))
        model_server_stop(&self->servers[side]);
}

int64_t model_servers_expire(struct supervisor *self)
{
    int64_t soonest = INT64_MAX, now = clock_ms();
    for (Pb__Side side = PB__SIDE__WEB; side <= PB__SIDE__LOCAL; side++) {
        struct model_server *server = &self->servers[side];
        if (in_use(self, side) || server->pid == 0)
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
