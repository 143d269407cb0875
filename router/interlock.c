/* A router says that its web side is running by a read lock on one byte of a folder that every
 * account can open. Nobody can take a write lock on a folder, so that never waits or fails. Other
 * routers ask the kernel whether a write lock would be refused. Cells cannot lock at all. */
#include "router/interlock.h"

#include <fcntl.h>

#include "base/clock.h"
#include "router/audit.h"
#include "router/jobs.h"

/* A cell takes longer than one poll to start. Nothing polls unless local work is under way. */
enum { LOCKED_BYTE = 0x41494C4B, POLL_MS = 10 };

bool interlock_open(struct router *router, struct error *err)
{
    const char *chosen = getenv("AIRLOCK_INTERLOCK"), *folder = chosen ? chosen : "/dev";
    router->interlock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return router->interlock >= 0 ||
           fail_errno(err, ERR_WALL,
                      "The interlock's folder cannot be opened. Set AIRLOCK_INTERLOCK to one that "
                      "every account can read.",
                      folder);
}

static bool set_or_test(const struct router *router, int command, short *type)
{
    struct flock lock = { .l_type = *type, .l_start = LOCKED_BYTE, .l_len = 1 };
    bool ok = fcntl(router->interlock, command, &lock) == 0;
    *type = lock.l_type;
    return ok;
}

static bool others_web_runs(const struct router *router)
{
    short type = F_WRLCK;
    return !set_or_test(router, F_OFD_GETLK, &type) || type != F_UNLCK;
}

static bool takes_part(const struct job *job, enum role role)
{
    return job->interlocked && job_role(job) == role;
}

/* Any account can hold the lock for ever, so the time lost to others is limited, for each job. */
static bool must_yield_to_others(struct router *router, struct job *job, int64_t now)
{
    bool yielding = !job->stopped_waiting && others_web_runs(router);
    if (yielding && job->last_yield_ms != 0)
        job->yielded_ms += now - job->last_yield_ms;
    job->last_yield_ms = yielding ? now : 0;
    if (!yielding ||
        job->yielded_ms < settings_number(&job->settings, "interlock.wait_seconds") * 1000)
        return yielding;
    struct error err;
    audit_append(router, "interlock_passed", job->conversation, json_object(), NULL);
    job->stopped_waiting = store_commit(router->store, &err);
    return !job->stopped_waiting;
}

static void hold(struct router *router, struct job *job)
{
    if (job->stage.launch != 0)
        stage_interrupt(router, job);
    if (job->stage.deadline_ms != INT64_MAX) {
        Pb__Progress waiting = PB__PROGRESS__INIT;
        waiting.state = PB__PROGRESS__STATE__WAITING_FOR_WEB_SIDE;
        job_tell(router, job, REPLY(PROGRESS, progress, &waiting));
    }
    job->stage.deadline_ms = INT64_MAX;
}

int64_t interlock_schedule(struct router *router)
{
    bool own_web_runs = false;
    int64_t now = clock_ms(), again = INT64_MAX;
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        own_web_runs |= takes_part(job, ROLE_WEB_WARDEN);
    if (own_web_runs != router->holds_interlock &&
        set_or_test(router, F_OFD_SETLK, &(short){ own_web_runs ? F_RDLCK : F_UNLCK }))
        router->holds_interlock = own_web_runs;

    for (struct job *job = router->jobs; job != NULL; job = job->next) {
        if (!takes_part(job, ROLE_LOCAL_WARDEN))
            continue;
        again = now + POLL_MS;
        if (own_web_runs || must_yield_to_others(router, job, now))
            hold(router, job);
        else if (job->stage.launch == 0)
            stage_launch(router, job);
    }
    for (struct job *job = router->jobs; job != NULL; job = job->next)
        if (!takes_part(job, ROLE_LOCAL_WARDEN) && job->stage.launch == 0)
            stage_launch(router, job);
    return again;
}
