#include "router/turns.h"

#include <string.h>

#include "router/drafts.h"
#include "router/messages.h"
#include "router/notes.h"
#include "router/stages.h"
#include "router/tasks.h"
#include "router/typed_text.h"
#include "schemas/grounds.h"

/* A note or a chat must be erased whole when the person says so, so an answer keeps no copy. */
static Pb__Grounds *grounds_to_store(const Pb__Grounds *given, struct arena *arena)
{
    Pb__Grounds *grounds = codec_copy(given, arena);
    grounds->n_proposed_notes = 0;
    for (size_t i = 0; i < grounds->n_sources; i++) {
        Pb__Source *source = grounds->sources[i];
        if (source->kind == PB__SOURCE__KIND__NOTE || source->kind == PB__SOURCE__KIND__CHAT) {
            source->text = "";
            source->title = "";
        }
    }
    return grounds;
}

static void store_pages(struct store *store, const struct job *job)
{
    for (size_t i = 0; i < job->stage.page_count; i++) {
        const Pb__Source *page = job->stage.pages[i];
        store_run(store, "INSERT OR REPLACE INTO pages VALUES (?, ?, ?, ?, ?)",
                  TEXT(job->conversation), TEXT(page->path), TEXT(page->title), TEXT(page->date),
                  TEXT(page->text));
    }
}

void turn_store_answer(struct router *router, struct job *job, const struct error *failure)
{
    if (job->stage.grounds == NULL)
        job->stage.grounds = grounds_unchecked(&job->arena);
    if (job->side == PB__SIDE__LOCAL) {
        notes_propose(router->store, job->conversation, job->stage.grounds);
    } else {
        job->stage.grounds->n_proposed_notes = 0;
        job->stage.grounds->web_question = "";
        store_pages(router->store, job);
    }
    Pb__Message answer = PB__MESSAGE__INIT;
    answer.role = PB__MESSAGE__ROLE__ASSISTANT;
    answer.side = job->side;
    answer.text = buf_text(&job->stage.text);
    answer.partial = failure != NULL;
    answer.activity = job->stage.activity;
    answer.n_activity = job->stage.activity_count;
    answer.grounds = grounds_to_store(job->stage.grounds, &job->arena);
    if (failure == NULL || job->stage.text.len > 0)
        message_insert(router->store, job->conversation, &answer);
    conversation_touch(router->store, job->conversation, failure);
}

bool turn_finish(struct router *router, struct job *job, struct error *err)
{
    Pb__Reply *done = REPLY_DONE;
    done->grounds = job->stage.grounds;
    /* This is added only after the answer was stored. The web agent is told what is stored with its
     * answers, and must learn nothing about the household's files. */
    if (job->typed_gap != NULL)
        grounds_add_gap(done->grounds, job->typed_gap, &job->arena);
    return job_finish(router, job, done, err);
}

static bool answered(struct router *router, struct job *job, struct error *err)
{
    turn_store_answer(router, job, NULL);
    draft_mark_sent(router->store, job->conversation);
    return turn_finish(router, job, err);
}

static bool run_assistant(struct router *router, struct job *job, struct error *err)
{
    struct error if_we_crash;
    error_set(&if_we_crash, ERR_SERVICE, "Airlock stopped before the answer was finished.", "");
    conversation_touch(router->store, job->conversation, &if_we_crash);
    Pb__Task *task = task_new(router->store, job->conversation, 0, &job->arena);
    Pb__Conversation *stored = conversation_find(router, job->conversation, &job->arena, err);
    if (stored == NULL)
        return false;
    if (!store_commit(router->store, err))
        return false;
    job_tell(router, job, REPLY(STARTED, started, stored));
    job->keep_partial = turn_store_answer;

    /* The side is the stored one, read in the same transaction as the transcript. */
    Pb__StageKind kind = PB__STAGE_KIND__LOCAL_AGENT;
    if (stored->side == PB__SIDE__WEB)
        kind = PB__STAGE_KIND__WEB_AGENT;
    return stage_queue_agent(router, job, kind, task, answered, err);
}

/* What the person pointed at is stored with their message, as its one source. */
static Pb__Grounds *grounds_of_question(struct job *job)
{
    if (job->side != PB__SIDE__LOCAL || job->request->ask->about == NULL)
        return NULL;
    Pb__Grounds *grounds = codec_new(&pb__grounds__descriptor, &job->arena);
    ARENA_PUSH(&job->arena, grounds->sources, grounds->n_sources, job->request->ask->about);
    return grounds;
}

bool turn_begin(struct router *router, struct job *job, const char *text, struct error *err)
{
    Pb__Message message = PB__MESSAGE__INIT;
    message.grounds = grounds_of_question(job);
    message.role = PB__MESSAGE__ROLE__USER;
    message.side = job->side;
    message.text = text;
    message_insert(router->store, job->conversation, &message);
    return run_assistant(router, job, err);
}

static bool send_typed(struct router *router, struct job *job, struct error *err)
{
    const Pb__Ask *ask = job->request->ask;
    const char *title = ask->text;
    if (ask->about != NULL && ask->about->title[0] != '\0')
        title = ask->about->title;
    if (ask->conversation[0] == '\0')
        conversation_insert(router->store, job->conversation, job->side, title, "");
    return turn_begin(router, job, ask->text, err);
}

static bool typed_text_checked(struct router *router, struct job *job, struct error *err)
{
    Pb__Findings *reasons = typed_text_judge(router, job);
    if (reasons != NULL)
        return job_finish(router, job, REPLY(STOPPED, stopped, reasons), err);
    return send_typed(router, job, err);
}

static bool check_typed_text(struct router *router, struct job *job, struct error *err)
{
    Pb__Work *work = codec_new(&pb__work__descriptor, &job->arena);
    work->kind = PB__WORK__KIND__CHECK_TYPED;
    work->text = job->request->ask->text;
    work_add_local_answers(router->store, work, &job->arena);
    return stage_queue_worker(router, job, work, typed_text_checked, err);
}

bool turn_text_fits(const char *text, struct error *err)
{
    if (slice_trim(slice_of(text)).len == 0)
        return fail(err, ERR_USAGE, "The message is empty. Type something to ask.");
    if (strlen(text) > MESSAGE_MAX)
        return fail(err, ERR_LIMIT,
                    "That message is longer than 1 MiB. Shorten it, or put it in a shared folder "
                    "and ask about the file.");
    return true;
}

/* What is typed for the web side is scanned before it is stored or sent. */
static bool start_turn(struct call *call, Pb__Side side, const char *id, struct error *err)
{
    switch (side) {
    case PB__SIDE__WEB:
        return job_start(call, side, id, check_typed_text, err);
    case PB__SIDE__LOCAL:
        return job_start(call, side, id, send_typed, err);
    default:
        return fail(err, ERR_USAGE, "Say which side to ask: web or local.");
    }
}

bool turn_ask(struct call *call, struct error *err)
{
    const Pb__Ask *ask = call->request->ask;
    if (!turn_text_fits(ask->text, err))
        return false;
    if (ask->about != NULL && ask->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY, "Only Local can be asked about a mail or an event.");
    if (ask->about != NULL && strlen(ask->about->text) > MESSAGE_MAX)
        return fail(err, ERR_LIMIT, "That is too long to ask about. Ask about its file instead.");
    if (ask->conversation[0] == '\0') {
        char id[ID_CHARS + 1];
        id_random(id);
        return start_turn(call, ask->side, id, err);
    }
    Pb__Conversation *found = conversation_find(call->router, ask->conversation, &call->arena, err);
    if (found == NULL)
        return false;
    if (ask->side != PB__SIDE__NO_SIDE && ask->side != found->side)
        return fail(err, ERR_POLICY, "That conversation is on the other side. Nothing was sent.");
    return start_turn(call, found->side, found->id, err);
}

bool turn_retry(struct call *call, struct error *err)
{
    Pb__Conversation *found =
        conversation_find(call->router, call->request->retry->id, &call->arena, err);
    if (found == NULL)
        return false;
    if (found->failure != NULL || found->busy) /* a busy one is refused there */
        return job_start(call, found->side, found->id, run_assistant, err);
    if (conversation_was_moved_unanswered(call->router->store, found->id))
        return fail(err, ERR_FAILED,
                    "That conversation was moved to local before the web side had answered, and a "
                    "move is final. Ask in it again, or make a new draft for the web.");
    return fail(err, ERR_FAILED, "The last answer was finished, so there is nothing to retry.");
}
