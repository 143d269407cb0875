/* Two agents that run at once can signal to each other through the load on the machine. So while
 * any account's web agent runs, local agents are held. The web side never waits, since its wait
 * would be a signal from the local side. Workers run only our own code, and are never held.
 *
 * A local stage that is held is paused, and goes on where it was. It is ended and started again if
 * it has not asked its model yet, if it will not stay paused (supervisor/freezer.c), if this
 * account's web side runs another agent, which could count what it holds, or if interlock.pause is
 * off. */
#include "router/schedule.h"

#include "base/bound.h"
#include "base/clock.h"
#include "router/audit.h"
#include "router/interlock.h"
#include "router/stages.h"
#include "router/watches.h"

/* How often other accounts' locks are looked at while there is local work. A cell takes longer
 * than this to start. */
enum { POLL_MS = 10 };

static void fail_overdue_jobs(struct router *router, int64_t now)
{
    struct job *job = router->jobs;
    while (job != NULL) {
        struct job *next = job->next; /* failing a job frees it */
        if (job->stage.state == STAGE_RUNNING && job->stage.deadline_ms <= now) {
            struct error why;
            error_format(
                &why, ERR_MODEL_SLOW,
                "The answer took too long, and was stopped. Try again, or allow more time.",
                "the setting is %s.turn_seconds", side_name(job->side));
            if (stage_role(&job->stage) == ROLE_WEB_WARDEN && web_is_far(&job->settings))
                error_set(&why, ERR_MODEL_SLOW,
                          "The web side's machine is too slow, and its answer was stopped. Try "
                          "again, or allow more time.",
                          "the setting is web.turn_seconds");
            job_fail(router, job, &why);
        }
        job = next;
    }
}

/* A web side on another machine cannot feel this one's load. */
static bool takes_turns(const struct job *job)
{
    if (job->side == PB__SIDE__WEB && web_is_far(&job->settings))
        return false;
    return settings_on(&job->settings, "interlock.enabled");
}

/* Whether the job's stage is an agent in that role, and the interlock applies to it. */
static bool is_interlocked(const struct job *job, enum role role)
{
    return stage_role(&job->stage) == role && takes_turns(job);
}

/* A stage that is only queued counts too, so that local agents are ended before it starts. */
static bool own_web_runs(const struct router *router)
{
    if (watches_need_quiet(router))
        return true;
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        if (is_interlocked(job, ROLE_WEB_WARDEN))
            return true;
    return false;
}

/* The scan of a typed message comes first. Other accounts are told already then, so that their
 * agents have stopped by the time that ours starts. */
static bool own_web_is_near(const struct router *router)
{
    if (watches_need_quiet(router))
        return true;
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        if (job->side == PB__SIDE__WEB && takes_turns(job))
            return true;
    return false;
}

/* Another agent's cell is large enough to use up the account's share of pipes and the like, and so
 * to count what a paused cell holds. */
static bool own_web_could_count(const struct router *router)
{
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        if (is_interlocked(job, ROLE_WEB_WARDEN) &&
            settings_text(&job->settings, "web.agent")[0] != '\0')
            return true;
    return false;
}

/* Any account can hold the lock for ever, so each job gives way to others for a limited time. */
static bool must_yield_to_others(struct router *router, struct job *job, int64_t now)
{
    struct yielding *yielding = &job->yielding;
    if (yielding->given_up || !interlock_others_web_runs(router)) {
        yielding->last_ms = 0;
        return false;
    }
    if (yielding->last_ms != 0)
        yielding->total_ms += now - yielding->last_ms;
    yielding->last_ms = now;
    if (yielding->total_ms < settings_number(&job->settings, "interlock.wait_seconds") * 1000)
        return true;

    /* The job runs only once the log says that it stopped waiting. */
    audit_append(router, RECORD_INTERLOCK_PASSED, job->conversation, json_object(), NULL);
    struct error err;
    if (!store_commit(router->store, &err))
        return true;
    yielding->given_up = true;
    return false;
}

static void schedule_local_agents(struct router *router, bool own_web, int64_t now)
{
    for (struct job *job = router->jobs; job != NULL; job = job->next) {
        if (!is_interlocked(job, ROLE_LOCAL_WARDEN))
            continue;
        bool may_pause =
            settings_on(&job->settings, "interlock.pause") && !own_web_could_count(router);
        if (watches_need_quiet(router) && settings_text(&job->settings, "web.agent")[0] != '\0')
            may_pause = false; /* it would otherwise be ended just as the run begins */
        if (own_web || must_yield_to_others(router, job, now))
            stage_hold(router, job, may_pause);
        else
            stage_release(router, job);
    }
}

static int64_t earlier(int64_t a, int64_t b)
{
    if (a < b)
        return a;
    return b;
}

static int64_t next_deadline(const struct router *router, int64_t now)
{
    int64_t soonest = INT64_MAX;
    if (watches_need_quiet(router))
        soonest = router->watch_clock.quiet_until_ms;
    for (const struct job *job = router->jobs; job != NULL; job = job->next) {
        if (is_interlocked(job, ROLE_LOCAL_WARDEN))
            soonest = earlier(soonest, now + POLL_MS);
        if (job->stage.state == STAGE_RUNNING)
            soonest = earlier(soonest, job->stage.deadline_ms);
    }
    return soonest;
}

int64_t schedule_run(struct router *router)
{
    int64_t now = clock_ms();
    fail_overdue_jobs(router, now);
    interlock_announce(router, own_web_is_near(router));
    schedule_local_agents(router, own_web_runs(router), now);
    for (struct job *job = router->jobs; job != NULL; job = job->next)
        if (job->stage.state == STAGE_QUEUED)
            stage_launch(router, job);
    return next_deadline(router, now);
}
