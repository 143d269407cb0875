/* The stages that make a draft. Read from the bottom up:
 *
 *   normalize the request -> local agent -> restate (if set) -> worker -> fit, meter -> scan ->
 * freeze
 *
 * A file starts at the worker. An edit and the level `words` skip the agent. The request has a
 * worker of its own, which never sees an agent's bytes, so no agent can pass its words off as the
 * person's.
 */
#include "router/draft_making.h"

#include <string.h>

#include "airlock/brief.h"
#include "airlock/release.h"
#include "base/bound.h"
#include "router/draft_authors.h"
#include "router/draft_history.h"
#include "router/draft_prices.h"
#include "router/drafts.h"
#include "router/stages.h"
#include "router/tasks.h"

enum { REQUEST_MAX = 16 * 1024 };

static const char restate[] = "Restate the text above in your own plain words. Keep every fact "
                              "and number, add nothing, and write only the new text.";

/* NULL unless the job changes a draft's words or details. */
static const Pb__EditDraft *edit_of(const struct job *job)
{
    if (job->request->body_case != PB__REQUEST__BODY_EDIT_DRAFT)
        return NULL;
    if (job->request->edit_draft->rung != PB__EDIT_DRAFT__RUNG__SAME)
        return NULL;
    return job->request->edit_draft;
}

static void add_removals(struct job *job, const Pb__Worked *untrusted)
{
    Pb__Draft *draft = job->draft;
    for (size_t i = 0; i < untrusted->n_removed; i++)
        ARENA_PUSH(&job->arena, draft->removed, draft->n_removed, untrusted->removed[i]);
}

bool draft_finish(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    if (!draft_can_be_read(draft, &job->settings, err))
        return false;
    struct string_list gaps = bound_gaps(&job->settings, &job->arena);
    draft->bound_void = gaps.items;
    draft->n_bound_void = gaps.count;
    if (draft->replaces[0] != '\0') {
        /* The old one may have been decided while the stages ran. */
        if (draft_find_pending(router->store, draft->replaces, &job->arena, err) == NULL)
            return false;
        draft_decide(router->store, draft->replaces, PB__DRAFT__STATE__REPLACED, "");
    }
    draft_freeze(router, draft, &job->arena);
    return job_finish(router, job, REPLY(DRAFT, draft, draft), err);
}

static bool scanned(struct router *router, struct job *job, struct error *err)
{
    const Pb__Worked *untrusted = job->stage.worked;
    job->draft->findings = untrusted->findings;
    job->draft->n_findings = untrusted->n_findings;
    job->draft->gaps = untrusted->gaps;
    job->draft->n_gaps = untrusted->n_gaps;
    draft_flag_returns(router->store, job->draft, &job->arena);
    return draft_finish(router, job, err);
}

static Pb__Work *new_work(struct router *router, struct job *job, Pb__Work__Kind kind,
                          const char *text)
{
    const Pb__Draft *draft = job->draft;
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->kind = kind;
    work->text = text;
    /* A file or a request may hold what the person copied from a local answer, and the scan should
     * say so. A plan that the assistant wrote repeats its answers as a matter of course. */
    bool is_assistants_plan = draft->source[0] != '\0' && draft->level == PB__LEVEL__PROSE;
    if (!is_assistants_plan)
        work_add_local_answers(router->store, work, &job->arena);
    return work;
}

static bool run_scan(struct router *router, struct job *job, struct error *err)
{
    Pb__Work *work = new_work(router, job, PB__WORK__KIND__CHECK_DRAFT, job->draft->text);
    return stage_queue_worker(router, job, work, scanned, err);
}

static bool take_prose(struct job *job, const Pb__Worked *untrusted, struct error *err)
{
    if (untrusted->text[0] == '\0')
        return fail(err, ERR_POLICY, "No words were left to send. Try again with plain text.");
    job->draft->text = untrusted->text;
    return draft_price(job->draft, NULL, false, &job->arena, err);
}

static bool has_assistants_pick(const Pb__Draft *draft)
{
    for (size_t i = 0; i < draft->n_details; i++)
        if (!draft->details[i]->by_person)
            return true;
    return false;
}

/* The assistant's picks are fitted to the budget. What the person put together is left as it is,
 * and cannot be approved while it is over the budget. */
static bool take_brief(struct router *router, struct job *job, const Pb__Worked *untrusted,
                       struct error *err)
{
    Pb__Draft *draft = job->draft;
    const Pb__EditDraft *edit = edit_of(job);
    if (untrusted->n_details > BRIEF_DETAILS_MAX)
        return fail(err, ERR_POLICY, "The brief has too many details. Make a new one.");
    if (!notes_were_offered(router->store, draft, untrusted, &job->arena, err))
        return false;
    draft_take_details(draft, edit, untrusted);
    if (edit == NULL)
        return draft_price(draft, job->known, true, &job->arena, err);

    if (has_assistants_pick(draft)) /* the person may have taken one in, on the first rung */
        draft->level = PB__LEVEL__BRIEF;
    if (!draft_price(draft, job->known, false, &job->arena, err))
        return false;
    if (edit->allow_more && draft->bits > draft->budget) {
        draft->budget = draft->bits;
        draft->allowed_more = true;
    }
    return true;
}

static bool worked_on(struct router *router, struct job *job, struct error *err)
{
    const Pb__Worked *untrusted = job->stage.worked;
    add_removals(job, untrusted);
    bool ok;
    if (job->draft->level == PB__LEVEL__PROSE)
        ok = take_prose(job, untrusted, err);
    else
        ok = take_brief(router, job, untrusted, err);
    if (!ok)
        return false;
    /* The worker scanned all the picks. If some were held back, that was another text. */
    if (strcmp(job->draft->text, untrusted->text) != 0)
        return run_scan(router, job, err);
    return scanned(router, job, err);
}

/* The words whose spelling stays in prose. An edit has only the person's spellings, and those that
 * were let through before. */
static const char *spelled_by_person(const struct job *job)
{
    const Pb__EditDraft *edit = edit_of(job);
    if (edit != NULL)
        return edit->text;
    if (job->draft->suggested)
        return "";
    return job->draft->asked;
}

bool draft_run_worker(struct router *router, struct job *job, const char *text, struct error *err)
{
    const Pb__Draft *draft = job->draft;
    if (draft->level == PB__LEVEL__PROSE) {
        Pb__Work *work = new_work(router, job, PB__WORK__KIND__MAKE_PROSE, text);
        work->typed = draft->typed;
        work->request = spelled_by_person(job);
        work_add_offers(router->store, work, &job->arena);
        return stage_queue_worker(router, job, work, worked_on, err);
    }
    Pb__Work *work = new_work(router, job, PB__WORK__KIND__MAKE_BRIEF, text);
    work->request = draft->request;
    work_add_offers(router->store, work, &job->arena);
    const Pb__EditDraft *edit = edit_of(job);
    if (edit != NULL) {
        work->details = edit->details;
        work->n_details = edit->n_details;
    }
    return stage_queue_worker(router, job, work, worked_on, err);
}

/* A copy, since the next stage empties the buffer. */
static const char *stage_text(struct job *job)
{
    return arena_text(&job->arena, buf_slice(&job->stage.text));
}

static bool restated(struct router *router, struct job *job, struct error *err)
{
    return draft_run_worker(router, job, stage_text(job), err);
}

static bool agent_wrote(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    draft->original = stage_text(job);
    if (draft->level == PB__LEVEL__BRIEF || !settings_on(&job->settings, "airlock.rewrite"))
        return draft_run_worker(router, job, draft->original, err);
    Pb__Task *task = codec_new(&pb__task__descriptor, &job->arena);
    task->kind = PB__TASK__KIND__RESTATE;
    task->instructions = restate;
    task_add_local_message(task, draft->original, &job->arena);
    return stage_queue_agent(router, job, PB__STAGE_KIND__BARE_AGENT, task, restated, err);
}

/* An agent can fail, or finish in any second that it is allowed. This is the price of that choice.
 * It assumes that the person's own delay hides anything finer than a second. */
static uint32_t bits_of_timing(const struct settings *settings)
{
    long outcomes = settings_number(settings, "local.turn_seconds") + 1;
    uint32_t bits = 0;
    while ((1L << bits) < outcomes)
        bits++;
    return bits;
}

bool draft_run_agent(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    draft->timing_bits = bits_of_timing(&job->settings);
    Pb__Task *task = task_new(router->store, job->conversation, 0, &job->arena);
    task->kind = PB__TASK__KIND__DRAFT;
    task->instructions = release_instructions(draft->level, draft->budget, &job->arena);
    if (draft->level == PB__LEVEL__BRIEF)
        task->answer_schema = release_brief_schema(&job->arena);
    task_add_local_message(task, draft->asked, &job->arena);
    return stage_queue_agent(router, job, PB__STAGE_KIND__LOCAL_AGENT, task, agent_wrote, err);
}

/* For another rung, with the picks that the assistant has made already. */
static bool fit_again(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    Pb__Detail **all = NULL;
    size_t count = 0;
    for (size_t i = 0; i < draft->n_details; i++)
        ARENA_PUSH(&job->arena, all, count, draft->details[i]);
    for (size_t i = 0; i < draft->n_held_back; i++)
        ARENA_PUSH(&job->arena, all, count, draft->held_back[i]->detail);
    draft->details = all;
    draft->n_details = count;
    if (!draft_price(draft, job->known, true, &job->arena, err))
        return false;
    return run_scan(router, job, err);
}

bool draft_choose_details(struct router *router, struct job *job, struct error *err)
{
    const Pb__Draft *draft = job->draft;
    job->known = known_gather(router->store, draft, &job->arena); /* before the agent chooses */
    if (edit_of(job) != NULL)
        return draft_run_worker(router, job, "", err);
    bool agent_has_picked = draft->original[0] != '\0';
    if (agent_has_picked || draft->level == PB__LEVEL__WORDS)
        return fit_again(router, job, err);
    return draft_run_agent(router, job, err);
}

static bool request_normalized(struct router *router, struct job *job, struct error *err)
{
    const Pb__Worked *worked = job->stage.worked;
    if (worked->text[0] == '\0')
        return fail(err, ERR_USAGE, "The request holds no words. Say what the web should find.");
    job->draft->request = worked->text;
    add_removals(job, worked);
    return draft_choose_details(router, job, err);
}

bool draft_normalize_request(struct router *router, struct job *job, struct error *err)
{
    const Pb__Draft *draft = job->draft;
    if (strlen(draft->asked) > REQUEST_MAX)
        return fail(err, ERR_LIMIT, "That request is too long. Say it in a few sentences.");
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->kind = PB__WORK__KIND__NORMALIZE;
    work->text = draft->asked;
    work->typed = !draft->suggested;
    return stage_queue_worker(router, job, work, request_normalized, err);
}
