#include "router/reports.h"

#include "base/bound.h"
#include "router/audit.h"
#include "router/recall.h"
#include "router/stages.h"
#include "router/transport.h"

/* With these, no agent can fill the disk or the log: only the person starts a turn. */
enum { ACTIVITY_MAX = 500, VISITS_MAX = 200, PAGES_MAX = 20, MODEL_REQUESTS_MAX = 1000 };

/* This is read only now, when no web agent runs that could time how long it takes. */
static bool send_local_task(struct call *call, struct error *err)
{
    Pb__Task task = *call->job->stage.order.task;
    recall_for(&task, call->router->store, call->job->conversation, &call->arena);
    if (!store_commit(call->router->store, err))
        return false;
    Pb__ToWarden order = PB__TO_WARDEN__INIT;
    SET_BODY(order, PB__TO_WARDEN__BODY_TASK, task, &task);
    transport_send(call->router, &call->route, &order);
    return true;
}

bool report_hello(struct call *call, struct error *err)
{
    struct stage *stage = &call->job->stage;
    if (stage->has_order)
        return fail(err, ERR_PROTOCOL, "A warden asked for its task twice.");
    stage->has_order = true;
    if (stage->kind == PB__STAGE_KIND__LOCAL_AGENT)
        return send_local_task(call, err);
    transport_send(call->router, &call->route, &stage->order);
    return true;
}

bool report_text(struct call *call, struct error *err)
{
    struct job *job = call->job;
    struct slice text = slice_of(call->request->text->text);
    if (text.len > MESSAGE_MAX - job->stage.text.len)
        return fail(err, ERR_AGENT, "The answer grew past 1 MiB, and was stopped. Ask for less.");
    buf_append(&job->stage.text, text);
    if (job->keep_partial != NULL) /* a draft's text is shown only once it is normalized */
        job_tell(call->router, job, REPLY(TEXT, text, call->request->text));
    return true;
}

bool report_activity(struct call *call, struct error *err)
{
    struct job *job = call->job;
    if (job->stage.activity_count == ACTIVITY_MAX)
        return fail(err, ERR_AGENT, "The assistant took too many steps. Ask for less at a time.");
    Pb__Activity *activity = codec_copy(call->request->activity, &job->arena);
    ARENA_PUSH(&job->arena, job->stage.activity, job->stage.activity_count, activity);
    job_tell(call->router, job, REPLY(ACTIVITY, activity, activity));
    return true;
}

bool report_grounds(struct call *call, struct error *err)
{
    struct job *job = call->job;
    if (job->stage.grounds != NULL)
        return fail(err, ERR_PROTOCOL, "A warden gave an answer's sources twice.");
    job->stage.grounds = codec_copy(call->request->grounds, &job->arena);
    return true;
}

/* An honest agent may read more pages than are kept, so the turn goes on. */
bool report_page(struct call *call, struct error *err)
{
    (void)err;
    struct job *job = call->job;
    if (job->stage.page_count == PAGES_MAX)
        return true;
    Pb__Source *page = codec_copy(call->request->page, &job->arena);
    ARENA_PUSH(&job->arena, job->stage.pages, job->stage.page_count, page);
    return true;
}

bool report_progress(struct call *call, struct error *err)
{
    (void)err;
    struct stage *stage = &call->job->stage;
    if (call->request->progress->state != PB__PROGRESS__STATE__INDEXING_FILES)
        stage->has_begun = true;
    if (stage->state == STAGE_PAUSED) /* it was on its way, and the person knows better by now */
        return true;
    job_tell(call->router, call->job, REPLY(PROGRESS, progress, call->request->progress));
    return true;
}

/* A broker sends nothing until we answer, and we answer once the record is durable. */
static bool answer_recorded(struct call *call, struct error *err)
{
    if (!store_commit(call->router->store, err))
        return false;
    Pb__ToWarden answer = PB__TO_WARDEN__INIT;
    SET_BODY(answer, PB__TO_WARDEN__BODY_RECORDED, recorded, EMPTY);
    transport_send(call->router, &call->route, &answer);
    return true;
}

/* Nobody in the house saw what another machine did, so the log says whose word it has for it. */
static void put_witness(json_t *facts, const struct job *job)
{
    if (web_is_far(&job->settings))
        json_put_text(facts, "said_by", web_machine_name(&job->settings));
}

bool report_far_task(struct call *call, struct error *err)
{
    const Pb__FarTask *task = call->request->far_task;
    json_t *facts = json_object();
    json_put_text(facts, "machine", web_machine_name(&call->job->settings));
    json_put_number(facts, "size", task->size);
    json_put_text(facts, "digest", task->digest);
    audit_append(call->router, RECORD_FAR_TASK, call->job->conversation, facts, NULL);
    return answer_recorded(call, err);
}

bool report_visit(struct call *call, struct error *err)
{
    static const enum record_kind_id kinds[] = {
        [PB__VISIT__KIND__SEARCH] = RECORD_SEARCH,
        [PB__VISIT__KIND__FETCH] = RECORD_FETCH,
        [PB__VISIT__KIND__REDIRECT] = RECORD_FETCH,
        [PB__VISIT__KIND__REFUSED] = RECORD_FETCH_REFUSED,
    };
    const Pb__Visit *visit = call->request->visit;
    struct job *job = call->job;
    if (job->stage.visits == VISITS_MAX)
        return fail(err, ERR_AGENT, "The assistant opened too many pages. Ask for less at a time.");
    job->stage.visits++;

    json_t *facts = json_object();
    json_put_text(facts, "url", visit->url);
    if (visit->query[0] != '\0')
        json_put_text(facts, "query", visit->query);
    if (visit->kind == PB__VISIT__KIND__REDIRECT)
        json_object_set_new(facts, "redirect", json_true());
    put_witness(facts, job);
    audit_append(call->router, kinds[visit->kind], job->conversation, facts, NULL);
    return answer_recorded(call, err);
}

bool report_model_request(struct call *call, struct error *err)
{
    const Pb__ModelRequest *request = call->request->model_request;
    struct job *job = call->job;
    if (job->stage.model_requests == MODEL_REQUESTS_MAX)
        return fail(err, ERR_AGENT, "The model was asked too often. Ask for less at a time.");
    job->stage.model_requests++;

    json_t *facts = json_object();
    json_put_text(facts, "server", request->server[0] != '\0' ? request->server : "built-in");
    json_put_text(facts, "model", request->model);
    json_put_number(facts, "size", request->size);
    json_put_text(facts, "digest", request->digest);
    put_witness(facts, job);
    audit_append(call->router, RECORD_MODEL_REQUEST, job->conversation, facts, NULL);
    return answer_recorded(call, err);
}

/* The warden kept the rules, so a step that fails ends the job here, and as no violation. */
bool report_result(struct call *call, struct error *err)
{
    struct job *job = call->job;
    if (call->request->body_case == PB__REQUEST__BODY_WORKED)
        job->stage.worked = codec_copy(call->request->worked, &job->arena);
    stage_end(&job->stage);
    if (!job->stage.then(call->router, job, err))
        job_fail(call->router, job, err);
    return true;
}

bool report_failure(struct call *call, struct error *err)
{
    failure_to_error(call->request->failed, err);
    job_fail(call->router, call->job, err);
    return true;
}

/* Failing with this code has job_reject() record it. */
bool report_violation(struct call *call, struct error *err)
{
    error_set(err, ERR_PROTOCOL, call->request->violation->message, "");
    return false;
}
