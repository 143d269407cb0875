/* The built-in assistant. It runs in a cell, does one task, and is trusted with nothing. */
#include "agents/inside/assistant/brief.h"
#include "agents/inside/assistant/local_gather.h"
#include "agents/inside/assistant/loop.h"
#include "agents/inside/assistant/prompt.h"
#include "agents/inside/assistant/web_gather.h"
#include "agents/inside/tools/evidence.h"

enum { ANSWER_TOKENS = 4096, NOTES_TOKENS = 300 };

static const char *answer(struct loop *loop)
{
    loop->stream = true;
    loop->max_tokens = ANSWER_TOKENS;
    const char *text = loop_run(loop);
    if (loop->out_of_room)
        door_give_up(PB__GIVE_UP__REASON__OUT_OF_ROOM, "");
    return text;
}

/* Servers cannot constrain an answer and offer tools at once, so the files are read first. */
static const char *draft(struct loop *loop, const char *request)
{
    Pb__ChatMessage *question = loop->context.messages[loop->context.question];
    const char *notes = NULL;
    if (loop->task->answer_schema[0] != '\0' && loop->task->n_folders > 0) {
        question->text = prompt_for_facts(question->text, loop->arena);
        loop->max_tokens = NOTES_TOKENS;
        notes = loop_run(loop);
    }
    if (loop->tools_refused)
        return "";
    const char *text = loop_draft(loop, request, notes);
    door_text(text);
    return text;
}

static struct sources gather(Pb__Task *task, struct arena *arena)
{
    if (task->side == PB__SIDE__WEB && task->without_tools)
        return web_gather(task, arena);
    if (task->side == PB__SIDE__WEB)
        return web_recall(task, arena); /* this model searches for itself */
    if (task->kind == PB__TASK__KIND__RESTATE)
        return (struct sources){ .note = "" };
    return local_gather(task, arena);
}

static const struct tool *tools_for(const Pb__Task *task)
{
    if (task->kind == PB__TASK__KIND__RESTATE || task->without_tools)
        return NULL;
    return task->side == PB__SIDE__WEB ? web_tools : local_tools;
}

static const char *do_task(struct loop *loop, const Pb__Task *task, struct sources sources,
                           struct arena *arena)
{
    if (task->answer_schema[0] != '\0' && task->without_tools) {
        *loop = (struct loop){ 0 };
        const char *picks = brief_by_small_model(task, sources, arena);
        door_text(picks);
        return picks;
    }
    loop_begin(loop, task, tools_for(task), sources.count > 0, arena);
    const char *request = loop->context.messages[loop->context.question]->text;
    loop_give_sources(loop, sources);
    if (task->kind == PB__TASK__KIND__ANSWER)
        return answer(loop);
    return draft(loop, request);
}

int main(void)
{
    struct arena arena = { 0 };
    struct loop loop;
    Pb__Task *task = door_task(&arena);
    if (task->answer_schema[0] != '\0')
        task->answer_schema = brief_schema_with_notes(task, &arena);
    struct sources sources = gather(task, &arena);
    const char *text = do_task(&loop, task, sources, &arena);
    if (loop.tools_refused) {
        task->without_tools = true;
        if (task->side == PB__SIDE__WEB)
            sources = gather(task, &arena);
        text = do_task(&loop, task, sources, &arena);
    }
    if (slice_trim(slice_of(text)).len == 0)
        door_give_up(PB__GIVE_UP__REASON__NO_ANSWER, "");
    if (task->kind == PB__TASK__KIND__ANSWER)
        evidence_report(task, loop.said);
    door_done();
}
