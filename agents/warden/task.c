/* Sets a turn up: starts the brokers that this kind of agent may have, builds its cell, and sends
 * the agent its task. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "agents/engine/llama.h"
#include "agents/warden/indexing.h"
#include "base/cell.h"
#include "base/fetched.h"
#include "base/process.h"
#include "base/utf8.h"
#include "ipc/channel.h"

bool task_start_model_broker(struct warden *warden, const char *option, struct error *err)
{
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-model-broker"), side_name(warden->side),
                           option, NULL };
    struct spawn spawn = { .argv = argv, .fds = { -1, -1, STDERR_FILENO } };
    return channel_spawn(spawn, &warden->model_broker, &warden->model, err);
}

/* Not every turn searches or fetches, so this one is not loaded until the agent asks. */
static bool start_web_broker(struct warden *warden, struct error *err)
{
    pid_t pid;
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-web-broker"), NULL };
    struct spawn spawn = { .argv = argv, .fds = { -1, -1, STDERR_FILENO }, .on_demand = true };
    return channel_spawn(spawn, &pid, &warden->web, err);
}

/* The door was made outside the cell, so a name that the agent bound to it would be seen on the
 * host. A socket is bound once, so we let the kernel pick its name first. */
static bool name_door(int fd, struct error *err)
{
    struct sockaddr unnamed = { .sa_family = AF_UNIX };
    if (bind(fd, &unnamed, sizeof unnamed.sa_family) != 0)
        return fail_errno(err, ERR_WALL, "A cell's door could not be made. Try again.", "bind");
    return true;
}

/* Empty for the built-in assistant, which does all restating: that must start from nothing. */
static const char *agent_command(const struct warden *warden)
{
    if (warden->kind == PB__STAGE_KIND__BARE_AGENT)
        return "";
    const char *key = warden->side == PB__SIDE__WEB ? "web.agent" : "local.agent";
    return settings_text(&warden->settings, key);
}

static bool start_cell(struct warden *warden, struct error *err)
{
    int ends[2];
    if (!channel_pair(ends, err))
        return false;
    const char *profile = side_name(warden->side);
    if (warden->kind == PB__STAGE_KIND__BARE_AGENT)
        profile = "bare";
    const char *program = "/airlock/assistant";
    if (agent_command(warden)[0] != '\0') {
        program = "/airlock/adapter";
        if (warden->side == PB__SIDE__WEB)
            profile = "web-agent";
    }
    struct cell cell = { .profile = profile,
                         .conversation = warden->conversation,
                         .argv = (const char *[]){ program, NULL },
                         .in = -1,
                         .out = -1,
                         .errors = -1,
                         .door = ends[1],
                         .is_hopeful = warden->side == PB__SIDE__WEB };
    bool ok = name_door(ends[1], err);
    if (ok)
        ok = cell_start(&cell, &warden->cell, err);
    close(ends[1]);
    warden->door = ends[0];
    return ok;
}

/* A turn goes on without one: the agent then searches by words. */
static void start_embedder(struct warden *warden)
{
    if (embedder_name(&warden->settings, &warden->arena)[0] == '\0')
        return;
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-model-broker"), "local", "--embed",
                           "questions", NULL };
    struct spawn spawn = { argv, .fds = { -1, -1, STDERR_FILENO } };
    pid_t pid;
    struct error err;
    if (!channel_spawn(spawn, &pid, &warden->embedder, &err))
        error_report(&err);
}

bool task_prepare(struct warden *warden, struct error *err)
{
    Pb__StageKind kind = warden->kind;
    if (kind == PB__STAGE_KIND__LOCAL_AGENT)
        start_embedder(warden);
    if (warden->model_broker == 0 && !task_start_model_broker(warden, NULL, err))
        return false;
    if (kind == PB__STAGE_KIND__LOCAL_AGENT && !index_refresh(warden, err))
        return false;
    if (!start_cell(warden, err))
        return false;
    if (kind == PB__STAGE_KIND__WEB_AGENT)
        return start_web_broker(warden, err);
    return true;
}

static bool await_model(struct warden *warden, Pb__Task *task, struct error *err)
{
    for (;;) {
        Pb__ModelEvent *event =
            channel_receive(warden->model, &pb__model_event__descriptor, MIB, &warden->arena, err);
        if (event == NULL)
            return false;
        if (event->body_case == PB__MODEL_EVENT__BODY_INFO) {
            task->context_tokens = event->info->context_tokens;
            task->without_tools = event->info->without_tools;
            task->small_model = event->info->small_model;
            return true;
        }
        if (event->body_case == PB__MODEL_EVENT__BODY_FAILURE) {
            failure_to_error(event->failure, err);
            return false;
        }
        if (event->body_case != PB__MODEL_EVENT__BODY_PROGRESS)
            continue;
        if (!warden_tell(warden, PROGRESS, progress, event->progress, err))
            return false;
    }
}

/* From here on the built-in model's server may know private text, so what it writes is not shown.
 */
static bool mark_model_used(const struct warden *warden, struct error *err)
{
    const char *mark = llama_unused_mark(llama_chat_job(warden->side));
    if (unlink(mark) != 0 && errno != ENOENT)
        return fail_errno(err, ERR_STORE,
                          "Airlock cannot write to its state folder. Check that the disk is not "
                          "full or read-only.",
                          mark);
    return true;
}

static void add_folders(struct warden *warden, Pb__Task *task)
{
    struct string_list folders = settings_list(&warden->settings, "local.folders");
    for (size_t i = 0; i < folders.count; i++) {
        char real[PATH_MAX];
        const char *folder = folders.items[i];
        if (realpath(folder, real) != NULL && utf8_valid(slice_of(real)))
            folder = arena_strdup(&warden->arena, real);
        ARENA_PUSH(&warden->arena, task->folders, task->n_folders, folder);
    }
    struct string_list fetched = fetched_shown(&warden->arena);
    for (size_t i = 0; i < fetched.count; i++)
        if (utf8_valid(slice_of(fetched.items[i])))
            ARENA_PUSH(&warden->arena, task->folders, task->n_folders, fetched.items[i]);
}

bool task_hand_over(struct warden *warden, Pb__Task *task, struct error *err)
{
    char today[64];
    struct tm parts;
    time_t now = time(NULL);
    localtime_r(&now, &parts);
    strftime(today, sizeof today, "%A %Y-%m-%d", &parts);
    task->version = WIRE_VERSION;
    task->side = warden->side;
    task->today = arena_strdup(&warden->arena, today);
    task->agent_command = agent_command(warden);
    task->agent_wait_seconds = (uint32_t)settings_number(&warden->settings, "agent.wait_seconds");
    if (warden->kind == PB__STAGE_KIND__LOCAL_AGENT) {
        add_folders(warden, task);
        task->embedder = embedder_name(&warden->settings, &warden->arena);
    }
    if (warden->kind == PB__STAGE_KIND__WEB_AGENT)
        task->search_service = settings_text(&warden->settings, "web.search");
    Pb__ToAgent message = PB__TO_AGENT__INIT;
    SET_BODY(message, PB__TO_AGENT__BODY_TASK, task, task);
    if (!await_model(warden, task, err))
        return false;
    if (!mark_model_used(warden, err))
        return false;
    struct error ignored; /* if the agent has gone, the relay finds out what it said last */
    if (!channel_send(warden->door, &message, &ignored))
        shutdown(warden->door, SHUT_WR);
    return true;
}
