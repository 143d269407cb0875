/* The stages that make a draft. Read from the bottom up:
 *
 *   normalize the request -> local agent -> restate (if set) -> worker -> check, meter, freeze
 *
 * A file starts at the worker, and an edit skips the agent. The request has a worker of its own,
 * which never sees an agent's bytes, so no agent can pass its words off as the person's. */
#include "router/draft_making.h"

#include <string.h>

#include "airlock/brief.h"
#include "airlock/release.h"
#include "router/drafts.h"
#include "router/messages.h"
#include "router/stages.h"
#include "router/tasks.h"

enum { REQUEST_MAX = 16 * 1024 };

static const char restate[] = "Restate the text above in your own plain words. Keep every fact "
                              "and number, add nothing, and write only the new text.";

/* NULL if the job makes a new draft. */
static const Pb__EditDraft *edit_of(const struct job *job)
{
    if (job->request->body_case != PB__REQUEST__BODY_EDIT_DRAFT)
        return NULL;
    return job->request->edit_draft;
}

static const Pb__Detail *find_detail(const Pb__Draft *draft, const Pb__Detail *wanted)
{
    for (size_t i = 0; i < draft->n_details; i++) {
        const Pb__Detail *detail = draft->details[i];
        if (detail->kind == wanted->kind && strcmp(detail->value, wanted->value) == 0)
            return detail;
    }
    return NULL;
}

/* Counts the details of each kind that the person typed in this edit. */
static void count_typed(const struct job *job, size_t typed[static BRIEF_KINDS])
{
    const Pb__EditDraft *edit = edit_of(job);
    if (edit == NULL)
        return;
    for (size_t i = 0; i < edit->n_details; i++)
        if (find_detail(job->draft, edit->details[i]) == NULL)
            typed[edit->details[i]->kind]++;
}

/* Decides who is charged for each detail, whatever the worker claims. The worker respells what the
 * person typed, so values cannot be compared. But the person gets no more new details of a kind
 * than they typed. */
static void set_authors(const struct job *job, const Pb__Worked *untrusted)
{
    size_t typed[BRIEF_KINDS] = { 0 };
    count_typed(job, typed);
    for (size_t i = 0; i < untrusted->n_details; i++) {
        Pb__Detail *detail = untrusted->details[i];
        const Pb__Detail *before = find_detail(job->draft, detail);
        if (before != NULL) {
            detail->by_person = before->by_person; /* an edit never changes who chose a detail */
        } else if (typed[detail->kind] > 0) {
            detail->by_person = true;
            typed[detail->kind]--;
        } else {
            detail->by_person = false;
        }
    }
}

static void add_removals(struct job *job, Pb__Removal **removals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(&job->arena, job->draft->removed, job->draft->n_removed, removals[i]);
}

/* Copies the worker's result into the draft. Nothing of it has been checked yet. */
static bool take_worked(struct job *job, const Pb__Worked *untrusted, struct error *err)
{
    Pb__Draft *draft = job->draft;
    if (draft->level == PB__LEVEL__BRIEF) {
        set_authors(job, untrusted);
        draft->details = untrusted->details;
        draft->n_details = untrusted->n_details;
    } else {
        if (untrusted->text[0] == '\0')
            return fail(err, ERR_POLICY, "No words were left to send. Try again with plain text.");
        draft->text = untrusted->text;
    }
    add_removals(job, untrusted->removed, untrusted->n_removed);
    draft->findings = untrusted->findings;
    draft->n_findings = untrusted->n_findings;
    draft->gaps = untrusted->gaps;
    draft->n_gaps = untrusted->n_gaps;
    return true;
}

static bool freeze(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    if (!take_worked(job, job->stage.worked, err))
        return false;
    if (!release_prepare(draft, &job->arena, err)) /* checks the alphabet, and meters it */
        return false;
    if (!draft_within_limits(draft, &job->settings, err))
        return false;
    if (draft->replaces[0] != '\0') {
        /* The old one may have been decided while the stages ran. */
        if (draft_find_pending(router->store, draft->replaces, &job->arena, err) == NULL)
            return false;
        draft_decide(router->store, draft->replaces, PB__DRAFT__STATE__REPLACED, "");
    }
    draft_freeze(router, draft, &job->arena);
    return job_finish(router, job, REPLY(DRAFT, draft, draft), err);
}

static bool run_worker(struct router *router, struct job *job, const char *text, struct error *err)
{
    const Pb__Draft *draft = job->draft;
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    if (draft->level == PB__LEVEL__BRIEF)
        work->kind = PB__WORK__KIND__MAKE_BRIEF;
    else
        work->kind = PB__WORK__KIND__MAKE_PROSE;
    work->text = text;
    work->request = draft->request;

    /* A file or a request may hold what the person copied from a local answer, and the scan should
     * say so. A plan that the assistant wrote repeats its answers as a matter of course. */
    bool is_assistants_plan = draft->source[0] != '\0' && draft->level == PB__LEVEL__PROSE;
    if (!is_assistants_plan)
        work_add_local_answers(router->store, work, &job->arena);
    const Pb__EditDraft *edit = edit_of(job);
    if (edit != NULL) {
        work->details = edit->details;
        work->n_details = edit->n_details;
    }
    return stage_queue_worker(router, job, work, freeze, err);
}

/* A copy, since the next stage empties the buffer. */
static const char *stage_text(struct job *job)
{
    return arena_text(&job->arena, buf_slice(&job->stage.text));
}

static bool restated(struct router *router, struct job *job, struct error *err)
{
    return run_worker(router, job, stage_text(job), err);
}

static bool agent_wrote(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    draft->original = stage_text(job);
    if (draft->level == PB__LEVEL__BRIEF || !settings_on(&job->settings, "airlock.rewrite"))
        return run_worker(router, job, draft->original, err);
    Pb__Task *task = codec_new(&pb__task__descriptor, &job->arena);
    task->kind = PB__TASK__KIND__RESTATE;
    task->instructions = restate;
    task_add_local_message(task, draft->original, &job->arena);
    return stage_queue_agent(router, job, PB__STAGE_KIND__BARE_AGENT, task, restated, err);
}

static bool run_agent(struct router *router, struct job *job, struct error *err)
{
    Pb__Task *task = task_new(router->store, job->conversation, 0, &job->arena);
    task->kind = PB__TASK__KIND__DRAFT;
    task->instructions = release_instructions(job->draft->level, &job->arena);
    if (job->draft->level == PB__LEVEL__BRIEF)
        task->answer_schema = release_brief_schema(&job->arena);
    task_add_local_message(task, job->request->make_draft->text, &job->arena);
    return stage_queue_agent(router, job, PB__STAGE_KIND__LOCAL_AGENT, task, agent_wrote, err);
}

static bool request_normalized(struct router *router, struct job *job, struct error *err)
{
    const Pb__Worked *worked = job->stage.worked;
    if (worked->text[0] == '\0')
        return fail(err, ERR_USAGE, "The request holds no words. Say what the web should find.");
    job->draft->request = worked->text;
    add_removals(job, worked->removed, worked->n_removed);
    if (edit_of(job) != NULL)
        return run_worker(router, job, "", err);
    return run_agent(router, job, err);
}

static bool normalize_request(struct router *router, struct job *job, const char *request,
                              struct error *err)
{
    if (strlen(request) > REQUEST_MAX)
        return fail(err, ERR_LIMIT, "That request is too long. Say it in a few sentences.");
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->kind = PB__WORK__KIND__NORMALIZE;
    work->text = request;
    return stage_queue_worker(router, job, work, request_normalized, err);
}

static bool begin_new(struct router *router, struct job *job, struct error *err)
{
    const Pb__MakeDraft *wanted = job->request->make_draft;
    Pb__Draft *draft = codec_new(&pb__draft__descriptor, &job->arena);
    draft->source = wanted->conversation;
    draft->file = wanted->file;
    draft->level = wanted->level;
    job->draft = draft;
    if (!draft_within_limits(draft, &job->settings, err)) /* prose may be switched off */
        return false;
    if (draft->source[0] == '\0') {
        draft->original = wanted->text;
        return run_worker(router, job, draft->original, err);
    }
    if (draft->level == PB__LEVEL__PROSE)
        return run_agent(router, job, err);
    return normalize_request(router, job, wanted->text, err);
}

/* The new draft starts as a copy of the old. */
static bool begin_edit(struct router *router, struct job *job, struct error *err)
{
    const Pb__EditDraft *edit = job->request->edit_draft;
    Pb__Draft *draft = draft_find_pending(router->store, edit->draft, &job->arena, err);
    if (draft == NULL)
        return false;
    draft->replaces = draft->id;
    job->draft = draft;

    /* A list that the codec made cannot grow, so its items move to one that can. */
    Pb__Removal **old_removals = draft->removed;
    size_t old_count = draft->n_removed;
    draft->n_removed = 0;
    add_removals(job, old_removals, old_count);

    if (draft->level == PB__LEVEL__PROSE)
        return run_worker(router, job, edit->text, err);
    return normalize_request(router, job, edit->text, err);
}

static bool check_length(const char *text, struct error *err)
{
    if (strlen(text) > MESSAGE_MAX)
        return fail(err, ERR_LIMIT,
                    "That is more than 1 MiB of text. Use only the part that matters.");
    return true;
}

static bool check_source(struct call *call, const Pb__MakeDraft *wanted, struct error *err)
{
    bool from_file = wanted->conversation[0] == '\0';
    if (from_file && wanted->level != PB__LEVEL__PROSE)
        return fail(err, ERR_USAGE, "A file goes out as prose. Leave out the level.");
    if (from_file)
        return true;

    Pb__Conversation *source =
        conversation_find(call->router, wanted->conversation, &call->arena, err);
    if (source == NULL)
        return false;
    if (source->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY,
                    "Drafts come from local conversations. This one is on the web side, so just "
                    "ask in it.");
    if (slice_trim(slice_of(wanted->text)).len == 0)
        return fail(err, ERR_USAGE, "The request is empty. Say what the web should find.");
    return true;
}

bool draft_make(struct call *call, struct error *err)
{
    const Pb__MakeDraft *wanted = call->request->make_draft;
    if (!check_source(call, wanted, err))
        return false;
    if (!check_length(wanted->text, err))
        return false;
    return job_start(call, PB__SIDE__LOCAL, wanted->conversation, begin_new, err);
}

bool draft_edit(struct call *call, struct error *err)
{
    const Pb__EditDraft *edit = call->request->edit_draft;
    Pb__Draft *draft = draft_find_pending(call->router->store, edit->draft, &call->arena, err);
    if (draft == NULL)
        return false;
    if (!check_length(edit->text, err))
        return false;
    return job_start(call, PB__SIDE__LOCAL, draft->source, begin_edit, err);
}
