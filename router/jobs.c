#include "router/jobs.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "router/audit.h"

/* For each side apart, so that local work cannot make the web side refuse. */
enum { JOBS_PER_SIDE = 64 };

struct job *job_with_key(struct router *router, const uint8_t key[static KEY_BYTES])
{
    struct job *job = router->jobs;
    while (job != NULL && (job->stage.launch == 0 || memcmp(job->stage.key, key, KEY_BYTES) != 0))
        job = job->next;
    return job;
}

struct job *job_in(struct router *router, const char *conversation)
{
    struct job *job = conversation[0] != '\0' ? router->jobs : NULL;
    while (job != NULL && strcmp(job->conversation, conversation) != 0)
        job = job->next;
    return job;
}

enum role job_role(const struct job *job)
{
    if (job->stage.kind == PB__LAUNCH__KIND__WORKER)
        return ROLE_WORKER_WARDEN;
    return job->stage.kind == PB__LAUNCH__KIND__WEB_AGENT ? ROLE_WEB_WARDEN : ROLE_LOCAL_WARDEN;
}

static bool has_room(struct router *router, Pb__Side side, const char *conversation,
                     struct error *err)
{
    int running = 0;
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        running += job->side == side;
    if (running >= JOBS_PER_SIDE)
        return fail(err, ERR_LIMIT, "Too many answers are being written. Wait for one to finish.");
    return job_in(router, conversation) == NULL ||
           fail(err, ERR_BUSY, "That conversation is still at work. Wait for it, or stop it.");
}

bool job_start(struct call *call, Pb__Side side, const char *conversation, job_step *first,
               struct error *err)
{
    struct router *router = call->router;
    if (!has_room(router, side, conversation, err))
        return false;
    struct job *job = xcalloc(1, sizeof *job);
    job->request = codec_copy(call->request, &job->arena);
    job->side = side;
    snprintf(job->conversation, sizeof job->conversation, "%s", conversation);
    job->listeners[job->listener_count++] = call->route;
    job->next = router->jobs;
    router->jobs = job;
    bool ok = settings_current(router, &job->settings, &job->arena, err);
    job->interlocked = ok && settings_on(&job->settings, "interlock.enabled");
    if (!ok || !first(router, job, err))
        job_fail(router, job, err);
    return true;
}

void job_tell(struct router *router, struct job *job, Pb__Reply *event)
{
    for (size_t i = job->listener_count; i-- > 0;)
        if (!reply_send(router, &job->listeners[i], event))
            job->listeners[i] = job->listeners[--job->listener_count];
}

static void job_free(struct router *router, struct job *job)
{
    struct job **link = &router->jobs;
    while (*link != job)
        link = &(*link)->next;
    *link = job->next;
    buf_free(&job->stage.text);
    arena_free(&job->arena);
    free(job);
    if (router->jobs == NULL) /* or the idle router would stay as large as on its busiest day */
        malloc_trim(0);
}

bool job_finish(struct router *router, struct job *job, Pb__Reply *reply, struct error *err)
{
    if (!store_commit(router->store, err))
        return false;
    job_tell(router, job, reply);
    job_free(router, job);
    return true;
}

void job_fail(struct router *router, struct job *job, struct error *why)
{
    if (why->code == ERR_AGENT) /* it may have left a long prompt behind, to signal with */
        stage_abort(job);
    stage_end(job);
    refusal_record(router, job->request, job->conversation, why);
    if (job->keep_partial != NULL)
        job->keep_partial(router, job, why);
    struct error also;
    Pb__Failure failure = failure_from(store_commit(router->store, &also) ? why : &also);
    job_tell(router, job, REPLY(FAILURE, failure, &failure));
    job_free(router, job);
}

void job_reject(struct router *router, struct job *job, struct error *why)
{
    store_abandon(router->store, why);
    if (why->code != ERR_POLICY && why->code != ERR_PROTOCOL) {
        job_fail(router, job, why);
        return;
    }
    audit_append(router, "violation", job->conversation,
                 json_pack("{ss ss}", "side", side_name(job->side), "reason", why->message), NULL);
    struct error told;
    if (store_commit(router->store, &told))
        error_set(&told, ERR_AGENT,
                  "The assistant broke the rules of its cell, and was stopped. This is in the "
                  "audit log.",
                  why->message);
    job_fail(router, job, &told);
}

static void cancel(struct router *router, struct job *job)
{
    struct error why;
    error_set(&why, ERR_CANCELLED, "Stopped before it was finished.", "");
    if (job != NULL)
        job_fail(router, job, &why);
}

void job_stop_in(struct router *router, const char *conversation)
{
    cancel(router, job_in(router, conversation));
}

static bool listens(const struct job *job, const struct route *route)
{
    for (size_t i = 0; i < job->listener_count; i++) {
        const struct route *known = &job->listeners[i];
        if (known->tag == route->tag && known->peer_len == route->peer_len &&
            memcmp(known->peer, route->peer, route->peer_len) == 0)
            return true;
    }
    return false;
}

bool job_cancel(struct call *call, struct error *err)
{
    if (call->request->cancel->id[0] != '\0') {
        job_stop_in(call->router, call->request->cancel->id);
        return reply_commit(call, REPLY_DONE, err);
    }
    struct job *job = call->router->jobs;
    while (job != NULL && !listens(job, &call->route))
        job = job->next;
    cancel(call->router, job); /* the cancelled request's final reply is the only one */
    return true;
}

bool job_watch(struct call *call, struct error *err)
{
    struct job *job = job_in(call->router, call->request->watch->id);
    if (job == NULL)
        return reply_commit(call, REPLY_DONE, err);
    if (job->listener_count == COUNT(job->listeners))
        return fail(err, ERR_BUSY, "Too many windows are showing that conversation. Close one.");
    job->listeners[job->listener_count++] = call->route;
    for (size_t i = 0; i < job->stage.activity_count; i++)
        reply_send(call->router, &call->route, REPLY(ACTIVITY, activity, job->stage.activity[i]));
    Pb__Text text = PB__TEXT__INIT;
    text.text = buf_text(&job->stage.text);
    if (job->keep_partial != NULL)
        reply_send(call->router, &call->route, REPLY(TEXT, text, &text));
    return true;
}

void jobs_warden_ended(struct router *router, const Pb__FromSupervisor *ended)
{
    struct job *job = router->jobs;
    while (job != NULL && job->stage.launch != ended->job)
        job = job->next;
    if (job != NULL && ended->failure != NULL) {
        struct error why;
        failure_to_error(ended->failure, &why);
        job_fail(router, job, &why);
    }
}

int64_t jobs_next_deadline(const struct router *router)
{
    int64_t soonest = INT64_MAX;
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        soonest = job->stage.deadline_ms < soonest ? job->stage.deadline_ms : soonest;
    return soonest;
}

void jobs_expire(struct router *router)
{
    for (struct job *job = router->jobs, *next; job != NULL; job = next) {
        next = job->next;
        if (job->stage.launch == 0 || job->stage.deadline_ms > clock_ms())
            continue;
        struct error why;
        error_format(&why, ERR_MODEL_SLOW,
                     "The answer took too long, and was stopped. Try again, or allow more time.",
                     "the setting is %s.turn_seconds", side_name(job->side));
        job_fail(router, job, &why);
    }
}
