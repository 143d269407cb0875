/* The stages that make a draft. Read from the bottom up:
 *
 *   normalize the request -> local agent -> restate (if set) -> worker -> check, meter, freeze
 *
 * A file starts at the worker, and an edit skips the agent. The request has a worker of its own,
 * which never sees an agent's bytes, so no agent can pass its words off as the person's. */
#include <string.h>

#include "airlock/brief.h"
#include "airlock/release.h"
#include "router/drafts.h"
#include "router/messages.h"

enum { REQUEST_MAX = 16 * 1024 };

static const char restate[] = "Restate the text above in your own plain words. Keep every fact "
                              "and number, add nothing, and write only the new text.";

static const Pb__EditDraft *edit_of(const struct job *job)
{
    return job->request->body_case == PB__REQUEST__BODY_EDIT_DRAFT ? job->request->edit_draft
                                                                   : NULL;
}

static const Pb__Detail *find_detail(const Pb__Draft *draft, const Pb__Detail *wanted)
{
    for (size_t i = 0; i < draft->n_details; i++)
        if (draft->details[i]->kind == wanted->kind &&
            strcmp(draft->details[i]->value, wanted->value) == 0)
            return draft->details[i];
    return NULL;
}

/* A new value is the person's only if their edit brought a new one of its kind. */
static void set_authors(const struct job *job, const Pb__Worked *untrusted)
{
    size_t typed[BRIEF_KINDS] = { 0 };
    const Pb__EditDraft *edit = edit_of(job);
    for (size_t i = 0; edit != NULL && i < edit->n_details; i++)
        typed[edit->details[i]->kind] += find_detail(job->draft, edit->details[i]) == NULL;
    for (size_t i = 0; i < untrusted->n_details; i++) {
        Pb__Detail *detail = untrusted->details[i];
        const Pb__Detail *before = find_detail(job->draft, detail);
        detail->by_person = before ? before->by_person : typed[detail->kind] > 0;
        typed[detail->kind] -= before == NULL && detail->by_person;
    }
}

static bool freeze(struct router *router, struct job *job, struct error *err)
{
    Pb__Draft *draft = job->draft;
    const Pb__Worked *untrusted = job->stage.worked;
    if (draft->level == PB__LEVEL__BRIEF) {
        set_authors(job, untrusted);
        draft->details = untrusted->details;
        draft->n_details = untrusted->n_details;
    } else if ((draft->text = untrusted->text)[0] == '\0') {
        return fail(err, ERR_POLICY, "No words were left to send. Try again with plain text.");
    }
    for (size_t i = 0; i < untrusted->n_removed; i++)
        ARENA_PUSH(&job->arena, draft->removed, draft->n_removed, untrusted->removed[i]);
    draft->findings = untrusted->findings;
    draft->n_findings = untrusted->n_findings;
    draft->gaps = untrusted->gaps;
    draft->n_gaps = untrusted->n_gaps;
    if (!release_prepare(draft, &job->arena, err) ||
        !draft_within_limits(draft, &job->settings, err))
        return false;
    if (draft->replaces[0] != '\0') {
        if (draft_find_pending(router->store, draft->replaces, &job->arena, err) == NULL)
            return false;
        draft_decide(router->store, draft->replaces, PB__DRAFT__STATE__REPLACED, "");
    }
    draft_freeze(router, draft, &job->arena);
    return job_finish(router, job, REPLY(DRAFT, draft, draft), err);
}

static bool run_worker(struct router *router, struct job *job, const char *text, struct error *err)
{
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->kind = job->draft->level == PB__LEVEL__BRIEF ? PB__WORK__KIND__MAKE_BRIEF
                                                       : PB__WORK__KIND__MAKE_PROSE;
    work->text = text;
    work->request = job->draft->request;
    /* The assistant's own plan may well repeat its answers. All else has the person's words. */
    if (job->draft->source[0] == '\0' || job->draft->level == PB__LEVEL__BRIEF)
        work_add_local_answers(router->store, work, &job->arena);
    if (edit_of(job) != NULL) {
        work->details = edit_of(job)->details;
        work->n_details = edit_of(job)->n_details;
    }
    return job_run_worker(router, job, work, freeze, err);
}

static void add_message(Pb__Task *task, const char *text, struct arena *arena)
{
    Pb__Message *message = codec_new(&pb__message__descriptor, arena);
    message->side = PB__SIDE__LOCAL;
    message->text = text;
    ARENA_PUSH(arena, task->transcript, task->n_transcript, message);
}

static bool restated(struct router *router, struct job *job, struct error *err)
{
    return run_worker(router, job, arena_text(&job->arena, buf_slice(&job->stage.text)), err);
}

static bool agent_wrote(struct router *router, struct job *job, struct error *err)
{
    job->draft->original = arena_text(&job->arena, buf_slice(&job->stage.text));
    if (job->draft->level == PB__LEVEL__BRIEF || !settings_on(&job->settings, "airlock.rewrite"))
        return run_worker(router, job, job->draft->original, err);
    Pb__Task *task = codec_new(&pb__task__descriptor, &job->arena);
    task->kind = PB__TASK__KIND__RESTATE;
    task->instructions = restate;
    add_message(task, job->draft->original, &job->arena);
    return job_run_agent(router, job, PB__LAUNCH__KIND__BARE_AGENT, task, restated, err);
}

static bool run_agent(struct router *router, struct job *job, struct error *err)
{
    Pb__Task *task = task_new(router->store, job->conversation, 0, &job->arena);
    task->kind = PB__TASK__KIND__DRAFT;
    task->instructions = release_instructions(job->draft->level, &job->arena);
    if (job->draft->level == PB__LEVEL__BRIEF)
        task->answer_schema = release_brief_schema(&job->arena);
    add_message(task, job->request->make_draft->text, &job->arena);
    return job_run_agent(router, job, PB__LAUNCH__KIND__LOCAL_AGENT, task, agent_wrote, err);
}

static bool request_normalized(struct router *router, struct job *job, struct error *err)
{
    const Pb__Worked *worked = job->stage.worked;
    if ((job->draft->request = worked->text)[0] == '\0')
        return fail(err, ERR_USAGE, "The request holds no words. Say what the web should find.");
    for (size_t i = 0; i < worked->n_removed; i++)
        ARENA_PUSH(&job->arena, job->draft->removed, job->draft->n_removed, worked->removed[i]);
    return edit_of(job) ? run_worker(router, job, "", err) : run_agent(router, job, err);
}

static bool normalize_request(struct router *router, struct job *job, const char *request,
                              struct error *err)
{
    if (strlen(request) > REQUEST_MAX)
        return fail(err, ERR_LIMIT, "That request is too long. Say it in a few sentences.");
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->text = request;
    return job_run_worker(router, job, work, request_normalized, err);
}

static bool begin_new(struct router *router, struct job *job, struct error *err)
{
    const Pb__MakeDraft *wanted = job->request->make_draft;
    Pb__Draft *draft = job->draft = codec_new(&pb__draft__descriptor, &job->arena);
    draft->source = wanted->conversation;
    draft->file = wanted->file;
    draft->level = wanted->level;
    if (!draft_within_limits(draft, &job->settings, err))
        return false;
    if (draft->source[0] == '\0')
        return run_worker(router, job, draft->original = wanted->text, err);
    if (draft->level == PB__LEVEL__PROSE)
        return run_agent(router, job, err);
    return normalize_request(router, job, wanted->text, err);
}

static bool begin_edit(struct router *router, struct job *job, struct error *err)
{
    const Pb__EditDraft *edit = job->request->edit_draft;
    Pb__Draft *draft = job->draft =
        draft_find_pending(router->store, edit->draft, &job->arena, err);
    if (draft == NULL)
        return false;
    draft->replaces = draft->id;
    Pb__Removal **removed = draft->removed; /* copied, so that the list can grow */
    size_t count = draft->n_removed;
    draft->n_removed = 0;
    for (size_t i = 0; i < count; i++)
        ARENA_PUSH(&job->arena, draft->removed, draft->n_removed, removed[i]);
    if (draft->level == PB__LEVEL__PROSE)
        return run_worker(router, job, edit->text, err);
    return normalize_request(router, job, edit->text, err);
}

static bool fits(const char *text, struct error *err)
{
    return strlen(text) <= MESSAGE_MAX ||
           fail(err, ERR_LIMIT, "That is more than 1 MiB of text. Use only the part that matters.");
}

bool draft_make(struct call *call, struct error *err)
{
    const Pb__MakeDraft *wanted = call->request->make_draft;
    if (wanted->conversation[0] != '\0') {
        Pb__Conversation *source =
            conversation_find(call->router, wanted->conversation, &call->arena, err);
        if (source == NULL)
            return false;
        if (source->side != PB__SIDE__LOCAL)
            return fail(err, ERR_POLICY,
                        "Drafts come from local conversations. This one is on the web side, so "
                        "just ask in it.");
        if (slice_trim(slice_of(wanted->text)).len == 0)
            return fail(err, ERR_USAGE, "The request is empty. Say what the web should find.");
    } else if (wanted->level != PB__LEVEL__PROSE) {
        return fail(err, ERR_USAGE, "A file goes out as prose. Leave out the level.");
    }
    return fits(wanted->text, err) &&
           job_start(call, PB__SIDE__LOCAL, wanted->conversation, begin_new, err);
}

bool draft_edit(struct call *call, struct error *err)
{
    const Pb__EditDraft *edit = call->request->edit_draft;
    Pb__Draft *draft = draft_find_pending(call->router->store, edit->draft, &call->arena, err);
    return draft != NULL && fits(edit->text, err) &&
           job_start(call, PB__SIDE__LOCAL, draft->source, begin_edit, err);
}
