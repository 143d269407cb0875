#include "router/jobs.h"

#include <malloc.h>
#include <stdio.h>
#include <string.h>

#include "router/audit.h"
#include "router/settings_log.h"
#include "router/stages.h"

/* For each side apart, so that local work cannot make the web side refuse. */
enum { JOBS_PER_SIDE = 64 };

struct job *job_with_key(struct router *router, const uint8_t key[static KEY_BYTES])
{
    for (struct job *job = router->jobs; job != NULL; job = job->next)
        if (stage_has_warden(&job->stage) && memcmp(job->stage.key, key, KEY_BYTES) == 0)
            return job;
    return NULL;
}

struct job *job_in(struct router *router, const char *conversation)
{
    if (conversation[0] == '\0')
        return NULL;
    for (struct job *job = router->jobs; job != NULL; job = job->next)
        if (strcmp(job->conversation, conversation) == 0)
            return job;
    return NULL;
}

static bool check_room(struct router *router, Pb__Side side, const char *conversation,
                       struct error *err)
{
    int on_this_side = 0;
    for (const struct job *job = router->jobs; job != NULL; job = job->next)
        if (job->side == side)
            on_this_side++;
    if (on_this_side >= JOBS_PER_SIDE)
        return fail(err, ERR_LIMIT, "Too many answers are being written. Wait for one to finish.");
    if (job_in(router, conversation) != NULL)
        return fail(err, ERR_BUSY, "That conversation is still at work. Wait for it, or stop it.");
    return true;
}

static void add_listener(struct job *job, const struct route *route)
{
    job->listeners[job->listener_count] = *route;
    job->listener_count++;
}

struct job *job_new(struct router *router, Pb__Side side, const char *conversation)
{
    struct job *job = xcalloc(1, sizeof *job);
    job->side = side;
    snprintf(job->conversation, sizeof job->conversation, "%s", conversation);
    job->next = router->jobs;
    router->jobs = job;
    return job;
}

bool job_start(struct call *call, Pb__Side side, const char *conversation, job_step *first,
               struct error *err)
{
    struct router *router = call->router;
    if (!check_room(router, side, conversation, err))
        return false;
    struct job *job = job_new(router, side, conversation);
    job->request = codec_copy(call->request, &job->arena);
    add_listener(job, &call->route);

    bool ok = settings_current(router, &job->settings, &job->arena, err);
    if (ok)
        ok = first(router, job, err);
    if (!ok)
        job_fail(router, job, err);
    return true;
}

/* A listener that has gone is dropped. The job goes on without it. */
void job_tell(struct router *router, struct job *job, Pb__Reply *event)
{
    size_t kept = 0;
    for (size_t i = 0; i < job->listener_count; i++) {
        if (reply_send(router, &job->listeners[i], event)) {
            job->listeners[kept] = job->listeners[i];
            kept++;
        }
    }
    job->listener_count = kept;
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
    /* An agent that failed may have done so on purpose, and left its model a long prompt to work
     * on. That load could signal to the web side. */
    if (why->code == ERR_AGENT)
        stage_abort(&job->stage);
    else
        stage_end(&job->stage);
    refusal_record(router, job->request, job->conversation, why);

    if (job->keep_partial != NULL)
        job->keep_partial(router, job, why);
    struct error not_kept;
    if (!store_commit(router->store, &not_kept)) {
        if (not_kept.code != why->code) /* otherwise it has just been recorded */
            refusal_record(router, job->request, job->conversation, &not_kept);
        why = &not_kept;
    }
    Pb__Failure failure = failure_from(why);
    job_tell(router, job, REPLY(FAILURE, failure, &failure));
    job_free(router, job);
}

void job_reject(struct router *router, struct job *job, struct error *why)
{
    store_abandon(router->store, why);
    bool broke_rules = why->code == ERR_POLICY || why->code == ERR_PROTOCOL;
    if (!broke_rules) {
        job_fail(router, job, why);
        return;
    }
    json_t *facts = json_object();
    json_put_text(facts, "side", side_name(job->side));
    json_put_text(facts, "reason", why->message);
    audit_append(router, RECORD_VIOLATION, job->conversation, facts, NULL);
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
    job_fail(router, job, &why);
}

void job_stop_in(struct router *router, const char *conversation)
{
    struct job *job = job_in(router, conversation);
    if (job != NULL)
        cancel(router, job);
}

static bool same_route(const struct route *a, const struct route *b)
{
    if (a->tag != b->tag || a->peer_len != b->peer_len)
        return false;
    return memcmp(a->peer, b->peer, a->peer_len) == 0;
}

static struct job *job_with_listener(struct router *router, const struct route *route)
{
    for (struct job *job = router->jobs; job != NULL; job = job->next)
        for (size_t i = 0; i < job->listener_count; i++)
            if (same_route(&job->listeners[i], route))
                return job;
    return NULL;
}

bool job_cancel(struct call *call, struct error *err)
{
    const char *conversation = call->request->cancel->id;
    if (conversation[0] != '\0') {
        job_stop_in(call->router, conversation);
        return reply_commit(call, REPLY_DONE, err);
    }
    /* It has the tag of the request that it cancels, whose final reply is the only one. */
    struct job *job = job_with_listener(call->router, &call->route);
    if (job != NULL)
        cancel(call->router, job);
    return true;
}

bool job_watch(struct call *call, struct error *err)
{
    struct job *job = job_in(call->router, call->request->watch->id);
    if (job == NULL)
        return reply_commit(call, REPLY_DONE, err);
    if (job->listener_count == COUNT(job->listeners))
        return fail(err, ERR_BUSY, "Too many windows are showing that conversation. Close one.");
    add_listener(job, &call->route);

    /* The new listener catches up. */
    for (size_t i = 0; i < job->stage.activity_count; i++)
        reply_send(call->router, &call->route, REPLY(ACTIVITY, activity, job->stage.activity[i]));
    if (job->keep_partial != NULL) {
        Pb__Text text = PB__TEXT__INIT;
        text.text = buf_text(&job->stage.text);
        reply_send(call->router, &call->route, REPLY(TEXT, text, &text));
    }
    return true;
}

static struct job *job_of_launch(struct router *router, uint64_t launch)
{
    for (struct job *job = router->jobs; job != NULL; job = job->next)
        if (stage_has_warden(&job->stage) && job->stage.launch == launch)
            return job;
    return NULL;
}

void jobs_warden_ended(struct router *router, const Pb__FromSupervisor *news)
{
    struct job *job = job_of_launch(router, news->job);
    if (job == NULL || news->failure == NULL)
        return;
    struct error why;
    failure_to_error(news->failure, &why);
    job_fail(router, job, &why);
}

void jobs_warden_interrupted(struct router *router, const Pb__FromSupervisor *news)
{
    struct job *job = job_of_launch(router, news->job);
    if (job != NULL)
        stage_restart(router, job);
}
