#include "router/stages.h"

#include "base/clock.h"
#include "base/stage_settings.h"
#include "router/supervisor_channel.h"

enum role stage_role(const struct stage *stage)
{
    switch (stage->kind) {
    case PB__STAGE_KIND__WEB_AGENT:
        return ROLE_WEB_WARDEN;
    case PB__STAGE_KIND__LOCAL_AGENT:
    case PB__STAGE_KIND__BARE_AGENT:
        return ROLE_LOCAL_WARDEN;
    case PB__STAGE_KIND__WORKER:
    case PB__STAGE_KIND__SCANNER:
        return ROLE_WORKER_WARDEN;
    default:
        return ROLE_NOBODY;
    }
}

bool stage_has_warden(const struct stage *stage)
{
    return stage->state == STAGE_RUNNING || stage->state == STAGE_PAUSED;
}

/* Drops all that the last run produced, and queues a new one. */
static void queue(struct stage *stage, Pb__StageKind kind, Pb__ToWarden order, job_step *then)
{
    buf_free(&stage->text);
    *stage = (struct stage){ .state = STAGE_QUEUED, .kind = kind, .order = order, .then = then };
}

bool stage_queue_agent(struct router *router, struct job *job, Pb__StageKind kind, Pb__Task *task,
                       job_step *then, struct error *err)
{
    if (!store_commit(router->store, err))
        return false;
    Pb__ToWarden order = PB__TO_WARDEN__INIT;
    SET_BODY(order, PB__TO_WARDEN__BODY_TASK, task, task);
    queue(&job->stage, kind, order, then);
    return true;
}

bool stage_queue_worker(struct router *router, struct job *job, Pb__Work *work, job_step *then,
                        struct error *err)
{
    if (!store_commit(router->store, err))
        return false;
    Pb__ToWarden order = PB__TO_WARDEN__INIT;
    SET_BODY(order, PB__TO_WARDEN__BODY_WORK, work, work);
    Pb__StageKind kind = PB__STAGE_KIND__WORKER;
    if (work->kind == PB__WORK__KIND__CHECK_TYPED)
        kind = PB__STAGE_KIND__SCANNER;
    queue(&job->stage, kind, order, then);
    return true;
}

static int64_t time_allowed_ms(const struct job *job)
{
    if (job->side == PB__SIDE__WEB)
        return settings_number(&job->settings, "web.turn_seconds") * 1000;
    return settings_number(&job->settings, "local.turn_seconds") * 1000;
}

/* A released message is only ever added to, so a Launch says its kind in the old way too. */
static const Pb__Launch__Kind first_release_kinds[] = {
    [PB__STAGE_KIND__WEB_AGENT] = PB__LAUNCH__KIND__WEB_AGENT,
    [PB__STAGE_KIND__LOCAL_AGENT] = PB__LAUNCH__KIND__LOCAL_AGENT,
    [PB__STAGE_KIND__BARE_AGENT] = PB__LAUNCH__KIND__BARE_AGENT,
    [PB__STAGE_KIND__WORKER] = PB__LAUNCH__KIND__WORKER,
    [PB__STAGE_KIND__SCANNER] = PB__LAUNCH__KIND__WORKER,
};

void stage_launch(struct router *router, struct job *job)
{
    struct stage *stage = &job->stage;
    router->last_launch++;
    stage->state = STAGE_RUNNING;
    stage->launch = router->last_launch;
    stage->deadline_ms = clock_ms() + time_allowed_ms(job);
    uint8_t secret_key[KEY_BYTES];
    crypto_box_keypair(stage->key, secret_key);

    struct arena arena = { 0 };
    struct string_list settings = stage_settings_lines(&job->settings, &arena);
    Pb__Launch launch = PB__LAUNCH__INIT;
    launch.job = stage->launch;
    launch.stage = stage->kind;
    launch.kind = first_release_kinds[stage->kind];
    if (stage->kind == PB__STAGE_KIND__LOCAL_AGENT) /* no other stage has a scratch folder */
        launch.conversation = job->conversation;
    launch.secret_key = bytes_of(secret_key, sizeof secret_key);
    launch.settings = settings.items;
    launch.n_settings = settings.count;
    supervisor_launch(&launch);

    sodium_memzero(secret_key, sizeof secret_key);
    arena_free(&arena);
}

void stage_end(struct stage *stage)
{
    if (stage_has_warden(stage))
        supervisor_stop(stage->launch);
    stage->state = STAGE_NONE;
}

void stage_abort(struct stage *stage)
{
    bool uses_local_model = stage_has_warden(stage) && stage_role(stage) == ROLE_LOCAL_WARDEN;
    stage_end(stage);
    if (uses_local_model)
        supervisor_stop_local_model();
}

void stage_restart(struct router *router, struct job *job)
{
    struct stage *stage = &job->stage;
    stage_abort(stage);
    if (stage->text.len > 0 || stage->activity_count > 0)
        job_tell(router, job, REPLY(RESTARTED, restarted, EMPTY));
    queue(stage, stage->kind, stage->order, stage->then);
}

static void tell_progress(struct router *router, struct job *job, Pb__Progress__State state)
{
    Pb__Progress progress = PB__PROGRESS__INIT;
    progress.state = state;
    job_tell(router, job, REPLY(PROGRESS, progress, &progress));
}

void stage_hold(struct router *router, struct job *job, bool may_pause)
{
    struct stage *stage = &job->stage;
    /* One that has not begun has nothing to lose, and may hold the lock on the index. */
    if (stage_has_warden(stage) && !(may_pause && stage->has_begun))
        stage_restart(router, job);
    if (stage->state == STAGE_HELD || stage->state == STAGE_PAUSED)
        return;
    if (stage->state == STAGE_RUNNING) {
        supervisor_pause(stage->launch);
        stage->state = STAGE_PAUSED;
        stage->paused_ms = clock_ms();
    } else {
        stage->state = STAGE_HELD;
    }
    tell_progress(router, job, PB__PROGRESS__STATE__WAITING_FOR_WEB_SIDE);
}

void stage_release(struct router *router, struct job *job)
{
    struct stage *stage = &job->stage;
    if (stage->state == STAGE_HELD)
        stage->state = STAGE_QUEUED;
    if (stage->state != STAGE_PAUSED)
        return;
    supervisor_resume(stage->launch);
    stage->state = STAGE_RUNNING;
    stage->deadline_ms += clock_ms() - stage->paused_ms;
    tell_progress(router, job, PB__PROGRESS__STATE__WAITING_FOR_MODEL);
}
