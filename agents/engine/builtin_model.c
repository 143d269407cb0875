/* Carries out a plan, one airlock-download for each step. */
#include "agents/engine/builtin_model.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "agents/engine/builtin_engine.h"
#include "agents/engine/builtin_trial.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "ipc/channel.h"
#include "schemas/builtin.pb-c.h"

enum { TICK_MS = 100 };

static const char *const network_variables[] = {
    "http_proxy=",     "https_proxy=",      "all_proxy=",        "no_proxy=",
    "CURL_CA_BUNDLE=", "CONDA_SSL_VERIFY=", "MAMBA_SSL_VERIFY=", "REQUESTS_CA_BUNDLE=",
};

struct install {
    builtin_progress *progress;
    void *context;
    struct arena arena;
    struct error *err;
};

static bool send_job(struct install *install, Pb__Download job, int channel)
{
    struct arena *arena = &install->arena;
    const char *cache = path_in(PLACE_DATA, "packages");
    const char *ours[] = { arena_printf(arena, "MAMBA_ROOT_PREFIX=%s", cache),
                           arena_printf(arena, "CONDA_PKGS_DIRS=%s/pkgs", cache),
                           "CONDA_REGISTER_ENVS=false", "MAMBA_REGISTER_ENVS=false" };
    for (size_t i = 0; i < COUNT(ours); i++)
        ARENA_PUSH(arena, job.environment, job.n_environment, ours[i]);
    for (char **variable = environ; *variable != NULL; variable++)
        for (size_t i = 0; i < COUNT(network_variables); i++)
            if (strncasecmp(*variable, network_variables[i], strlen(network_variables[i])) == 0)
                ARENA_PUSH(arena, job.environment, job.n_environment, *variable);
    return channel_send(channel, &job, install->err);
}

/* True when the helper has gone without a complaint. */
static bool follow(struct install *install, const struct builtin_step *step, int channel)
{
    uint64_t done = 0;
    while (install->progress(install->context, step, done)) {
        struct pollfd item = { .fd = channel, .events = POLLIN };
        if (poll(&item, 1, TICK_MS) <= 0)
            continue;
        const Pb__DownloadReport *report = channel_receive(
            channel, &pb__download_report__descriptor, 4 * KIB, &install->arena, install->err);
        if (report == NULL)
            return install->err->code == ERR_SERVICE;
        if (report->failure != NULL) {
            failure_to_error(report->failure, install->err);
            return false;
        }
        done = report->done;
    }
    return fail(install->err, ERR_CANCELLED, "The download was stopped. The next try resumes it.");
}

static bool run_helper(struct install *install, const struct builtin_step *step)
{
    int channel[2];
    if (!channel_pair(channel, install->err))
        return false;
    const char *log_path = path_in(PLACE_DATA, "download.log");
    int log = open(log_path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    const char *argv[] = { path_in(PLACE_LIBEXEC, "airlock-download"), NULL };
    struct spawn spawn = { .argv = argv, .fds = { channel[1], log, log }, .fd_count = 3 };
    pid_t pid = 0;
    bool ok = process_spawn(&spawn, &pid, install->err);
    close(channel[1]);
    fd_close(&log);
    if (ok)
        ok = send_job(install, *step->job, channel[0]);
    if (ok)
        ok = follow(install, step, channel[0]);
    if (!ok) {
        process_end(&pid);
        close(channel[0]);
        return false;
    }
    close(channel[0]);
    if (process_wait(pid) != 0)
        return fail_with(install->err, ERR_WEB,
                         "Part of the built-in model could not be installed. Check the internet "
                         "connection and try again.",
                         "%s; the reason is in %s", step->name, log_path);
    return true;
}

/* A conda folder cannot be renamed into place, so a mark tells a whole one from a part. */
static bool install_package(struct install *install, const struct builtin_step *step)
{
    const char *mark = arena_printf(&install->arena, "%s/" BUILTIN_COMPLETE, step->job->path);
    if (!folder_remove(step->job->path, install->err))
        return false;
    if (!run_helper(install, step))
        return false;
    if (!file_replace(mark, slice_of(""), install->err))
        return false;
    return folder_remove(path_in(PLACE_DATA, "packages"), install->err);
}

static bool run_steps(struct install *install, const struct builtin_plan *plan,
                      enum builtin_part part)
{
    bool ok = true;
    for (size_t i = 0; ok && i < plan->step_count; i++) {
        const struct builtin_step *step = &plan->steps[i];
        if (step->part != part)
            continue;
        if (step->job->n_command > 0)
            ok = install_package(install, step);
        else
            ok = run_helper(install, step);
    }
    return ok;
}

/* An archive whose server cannot run is kept, so that the next try needs no download. */
static bool finish_engine(const struct builtin_plan *plan, struct error *err)
{
    if (plan->archive != NULL) {
        if (!engine_unpack(plan->archive, plan->folder, err))
            return false;
        unlink(plan->archive);
    }
    return settings_store_one("model.server", plan->server, err);
}

/* The person's own engine may be too old for it. Every search would then try it in vain. */
static bool finish_embedder(const struct builtin_plan *plan, struct arena *arena, struct error *err)
{
    if (!settings_store_one("model.embedding_file", plan->embedder, err))
        return false;
    if (trial_embedder(arena, err))
        return true;
    struct error later;
    if (!settings_store_one("model.embedding_file", "", &later))
        *err = later;
    return false;
}

static bool install_part(struct install *install, const struct builtin_plan *plan,
                         enum builtin_part part)
{
    if (!run_steps(install, plan, part))
        return false;
    if (part == PART_ENGINE && plan->server != NULL)
        return finish_engine(plan, install->err);
    if (part == PART_MODEL && plan->file != NULL)
        return settings_store_one("model.file", plan->file, install->err);
    if (part == PART_EMBEDDER && plan->embedder != NULL)
        return finish_embedder(plan, &install->arena, install->err);
    return true;
}

bool builtin_install(const struct builtin_plan *plan, enum builtin_part part,
                     builtin_progress *progress, void *context, struct error *err)
{
    if (!folder_make(path_in(PLACE_DATA, ""), err))
        return false;
    struct install install = { .progress = progress, .context = context, .err = err };
    int folder = open(path_in(PLACE_DATA, ""), O_RDONLY | O_CLOEXEC);
    bool ok;
    if (flock(folder, LOCK_EX | LOCK_NB) == 0)
        ok = install_part(&install, plan, part);
    else
        ok = fail(err, ERR_BUSY,
                  "Airlock is downloading the model in another window. Wait for it to finish.");
    fd_close(&folder);
    arena_free(&install.arena);
    return ok;
}
