/* One stage of a job: starting its warden, and taking what the warden reports. */
#include <string.h>

#include "base/clock.h"
#include "base/stage_settings.h"
#include "router/audit.h"
#include "router/jobs.h"
#include "router/supervisor_channel.h"
#include "router/transport.h"

/* With these, no agent can fill the disk or the log: only the person starts a turn. */
enum { ACTIVITY_MAX = 500, VISITS_MAX = 200 };

/* The interlock launches it. */
static bool queue(struct router *router, struct job *job, Pb__Launch__Kind kind, Pb__ToWarden order,
                  job_step *then, struct error *err)
{
    if (!store_commit(router->store, err))
        return false;
    buf_free(&job->stage.text);
    job->stage = (struct stage){ .kind = kind, .order = order, .then = then };
    return true;
}

void stage_launch(struct router *router, struct job *job)
{
    long seconds = settings_number(
        &job->settings, job->side == PB__SIDE__WEB ? "web.turn_seconds" : "local.turn_seconds");
    job->stage.deadline_ms = clock_ms() + seconds * 1000;
    uint8_t secret_key[KEY_BYTES];
    crypto_box_keypair(job->stage.key, secret_key);

    Pb__Launch wanted = PB__LAUNCH__INIT;
    wanted.job = job->stage.launch = ++router->last_launch;
    wanted.kind = job->stage.kind;
    wanted.conversation = wanted.kind == PB__LAUNCH__KIND__LOCAL_AGENT ? job->conversation : "";
    wanted.secret_key = bytes_of(secret_key, sizeof secret_key);
    struct arena arena = { 0 };
    struct string_list settings = stage_settings_lines(&job->settings, &arena);
    wanted.settings = settings.items;
    wanted.n_settings = settings.count;
    supervisor_launch(&wanted);
    arena_free(&arena);
    sodium_memzero(secret_key, sizeof secret_key);
}

bool job_run_agent(struct router *router, struct job *job, Pb__Launch__Kind kind, Pb__Task *task,
                   job_step *then, struct error *err)
{
    Pb__ToWarden order = PB__TO_WARDEN__INIT;
    SET_BODY(order, PB__TO_WARDEN__BODY_TASK, task, task);
    return queue(router, job, kind, order, then, err);
}

bool job_run_worker(struct router *router, struct job *job, Pb__Work *work, job_step *then,
                    struct error *err)
{
    Pb__ToWarden order = PB__TO_WARDEN__INIT;
    SET_BODY(order, PB__TO_WARDEN__BODY_WORK, work, work);
    return queue(router, job, PB__LAUNCH__KIND__WORKER, order, then, err);
}

/* Revokes the key, and has the supervisor kill the warden, and with it the cell. */
void stage_end(struct job *job)
{
    if (job->stage.launch != 0)
        supervisor_stop(job->stage.launch);
    job->stage.launch = 0;
}

void stage_abort(struct job *job)
{
    bool used_model = job->stage.launch != 0 && job_role(job) == ROLE_LOCAL_WARDEN;
    stage_end(job);
    if (used_model)
        supervisor_stop_local_model();
}

/* A cell that was only frozen could wake itself with a timer, so it is ended, and starts afresh. */
void stage_interrupt(struct router *router, struct job *job)
{
    struct stage *stage = &job->stage;
    stage_abort(job);
    if (stage->text.len > 0 || stage->activity_count > 0)
        job_tell(router, job, REPLY(RESTARTED, restarted, EMPTY));
    buf_free(&stage->text);
    *stage = (struct stage){ .kind = stage->kind, .order = stage->order, .then = stage->then };
}

bool job_take_hello(struct call *call, struct error *err)
{
    struct stage *stage = &call->job->stage;
    if (stage->greeted)
        return fail(err, ERR_PROTOCOL, "A warden asked for its task twice.");
    stage->greeted = true;
    transport_send(call->router, &call->route, &stage->order);
    return true;
}

bool job_take_text(struct call *call, struct error *err)
{
    struct job *job = call->job;
    struct slice text = slice_of(call->request->text->text);
    if (text.len > MESSAGE_MAX - job->stage.text.len)
        return fail(err, ERR_AGENT, "The answer grew past 1 MiB, and was stopped. Ask for less.");
    buf_append(&job->stage.text, text);
    if (job->keep_partial != NULL)
        job_tell(call->router, job, REPLY(TEXT, text, call->request->text));
    return true;
}

bool job_take_activity(struct call *call, struct error *err)
{
    struct job *job = call->job;
    if (job->stage.activity_count == ACTIVITY_MAX)
        return fail(err, ERR_AGENT, "The assistant took too many steps. Ask for less at a time.");
    Pb__Activity *activity = codec_copy(call->request->activity, &job->arena);
    ARENA_PUSH(&job->arena, job->stage.activity, job->stage.activity_count, activity);
    job_tell(call->router, job, REPLY(ACTIVITY, activity, activity));
    return true;
}

bool job_take_grounds(struct call *call, struct error *err)
{
    struct job *job = call->job;
    if (job->stage.grounds != NULL)
        return fail(err, ERR_PROTOCOL, "A warden gave an answer's sources twice.");
    job->stage.grounds = codec_copy(call->request->grounds, &job->arena);
    return true;
}

bool job_take_progress(struct call *call, struct error *err)
{
    (void)err;
    job_tell(call->router, call->job, REPLY(PROGRESS, progress, call->request->progress));
    return true;
}

bool job_take_visit(struct call *call, struct error *err)
{
    static const char *const kinds[] = { [PB__VISIT__KIND__SEARCH] = "search",
                                         [PB__VISIT__KIND__FETCH] = "fetch",
                                         [PB__VISIT__KIND__REDIRECT] = "fetch",
                                         [PB__VISIT__KIND__REFUSED] = "fetch_refused" };
    const Pb__Visit *visit = call->request->visit;
    if (++call->job->stage.visits > VISITS_MAX)
        return fail(err, ERR_AGENT, "The assistant opened too many pages. Ask for less at a time.");
    json_t *facts = json_pack("{ss}", "url", visit->url);
    if (visit->query[0] != '\0')
        json_object_set_new(facts, "query", json_string(visit->query));
    if (visit->kind == PB__VISIT__KIND__REDIRECT)
        json_object_set_new(facts, "redirect", json_true());
    audit_append(call->router, kinds[visit->kind], call->job->conversation, facts, NULL);
    if (!store_commit(call->router->store, err))
        return false;
    Pb__ToWarden answer = PB__TO_WARDEN__INIT;
    SET_BODY(answer, PB__TO_WARDEN__BODY_RECORDED, recorded, EMPTY);
    transport_send(call->router, &call->route, &answer);
    return true;
}

bool job_take_result(struct call *call, struct error *err)
{
    struct job *job = call->job;
    if (call->request->body_case == PB__REQUEST__BODY_WORKED)
        job->stage.worked = codec_copy(call->request->worked, &job->arena);
    stage_end(job);
    if (!job->stage.then(call->router, job, err))
        job_fail(call->router, job, err);
    return true;
}

bool job_take_failure(struct call *call, struct error *err)
{
    failure_to_error(call->request->failed, err);
    job_fail(call->router, call->job, err);
    return true;
}

bool job_take_violation(struct call *call, struct error *err)
{
    error_set(err, ERR_PROTOCOL, call->request->violation->message, "");
    return false;
}
