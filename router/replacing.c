/* Answering again, and changing an earlier message. The conversation is not touched until the new
 * answer is whole, and then it changes in one transaction. So a failure, a stop or a crash leaves
 * it as it was. */
#include "router/replacing.h"

#include "router/messages.h"
#include "router/stages.h"
#include "router/tasks.h"
#include "router/turns.h"

/* NULL if the job answers the last message again. */
static const Pb__Edit *edit_of(const struct job *job)
{
    if (job->request->body_case != PB__REQUEST__BODY_EDIT)
        return NULL;
    return job->request->edit;
}

static void store_edited_message(struct store *store, struct job *job, const Pb__Edit *edit)
{
    conversation_follow_edit(store, job->conversation, job->replaces.first, edit->text,
                             &job->arena);
    Pb__Message message = PB__MESSAGE__INIT;
    message.role = PB__MESSAGE__ROLE__USER;
    message.side = PB__SIDE__LOCAL;
    message.text = edit->text;
    message_insert(store, job->conversation, &message);
}

/* The person saw it arrive, so the scan of text bound for the web must know it. */
static void keep_unfinished(struct router *router, struct job *job, const struct error *why)
{
    (void)why;
    if (job->stage.text.len == 0)
        return;
    store_run(router->store,
              "INSERT INTO replaced_answers (conversation, position, text) "
              "VALUES (?, (SELECT max(id) FROM messages), ?)",
              TEXT(job->conversation), TEXT(buf_text(&job->stage.text)));
}

static void drop_replaced(struct store *store, const struct job *job)
{
    store_run(store,
              "INSERT INTO replaced_answers (conversation, position, text) "
              "SELECT conversation, id, text FROM messages "
              "WHERE conversation = ? AND id BETWEEN ? AND ? AND role = 'assistant'",
              TEXT(job->conversation), INT(job->replaces.first), INT(job->replaces.last));
    store_run(store, "DELETE FROM messages WHERE conversation = ? AND id BETWEEN ? AND ?",
              TEXT(job->conversation), INT(job->replaces.first), INT(job->replaces.last));
}

static bool answered(struct router *router, struct job *job, struct error *err)
{
    const Pb__Edit *edit = edit_of(job);
    if (edit != NULL)
        store_edited_message(router->store, job, edit);
    turn_store_answer(router, job, NULL);
    /* Only now, or SQLite would give the old messages' ids to the new ones. */
    drop_replaced(router->store, job);
    return turn_finish(router, job, err);
}

/* The id of the person's message that is to be answered anew, or 0 if there is no such message. */
static uint64_t find_question(struct store *store, const struct job *job)
{
    sqlite3_stmt *row;
    if (edit_of(job) != NULL)
        row = store_query(
            store, "SELECT id FROM messages WHERE conversation = ? AND role = 'user' AND id = ?",
            TEXT(job->conversation), INT(edit_of(job)->message));
    else
        row = store_query(store,
                          "SELECT id FROM messages WHERE conversation = ? AND role = 'user' "
                          "ORDER BY id DESC",
                          TEXT(job->conversation));
    return store_number(store, row);
}

/* The conversation is busy until the job ends, so what is chosen here stays true. */
static bool choose_replaced(struct store *store, struct job *job, struct error *err)
{
    uint64_t question = find_question(store, job);
    if (question == 0)
        return fail(err, ERR_NOT_FOUND,
                    "That conversation has no such message of yours. See them with: airlock show");
    sqlite3_stmt *row = store_query(
        store,
        "SELECT max(id), max(side IS 'web') FROM messages WHERE conversation = ? AND id >= ?",
        TEXT(job->conversation), INT(question));
    if (!store_next(store, row) || sqlite3_column_int(row, 1) != 0)
        return fail(err, ERR_POLICY,
                    "That would drop messages from the web side, and those stay as they were. "
                    "Ask in a new message instead.");
    job->replaces.last = column_number(row, 0);
    if (edit_of(job) != NULL)
        job->replaces.first = question;
    else
        job->replaces.first = question + 1; /* the question stays */
    return true;
}

static bool run_assistant(struct router *router, struct job *job, struct error *err)
{
    Pb__Conversation *stored = conversation_find(router, job->conversation, &job->arena, err);
    if (stored == NULL)
        return false;
    if (stored->side != PB__SIDE__LOCAL)
        return fail(err, ERR_POLICY,
                    "What went to the web cannot be taken back or changed. Ask in a new message "
                    "instead.");
    if (!choose_replaced(router->store, job, err))
        return false;
    Pb__Task *task = task_new(router->store, job->conversation, job->replaces.first, &job->arena);
    const Pb__Edit *edit = edit_of(job);
    if (edit != NULL)
        task_add_local_message(task, edit->text, &job->arena);
    else
        task->again = true;
    job_tell(router, job, REPLY(STARTED, started, stored));
    job->keep_partial = keep_unfinished;
    return stage_queue_agent(router, job, PB__STAGE_KIND__LOCAL_AGENT, task, answered, err);
}

static bool start(struct call *call, const char *conversation, struct error *err)
{
    Pb__Conversation *found = conversation_find(call->router, conversation, &call->arena, err);
    if (found == NULL)
        return false;
    return job_start(call, PB__SIDE__LOCAL, found->id, run_assistant, err);
}

bool replace_last_answer(struct call *call, struct error *err)
{
    return start(call, call->request->again->id, err);
}

bool replace_from_message(struct call *call, struct error *err)
{
    const Pb__Edit *edit = call->request->edit;
    if (!turn_text_fits(edit->text, err))
        return false;
    return start(call, edit->conversation, err);
}
