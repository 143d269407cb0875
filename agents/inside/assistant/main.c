/* The built-in assistant. It runs in a cell, does one task, and is trusted with nothing. */
#include "agents/inside/assistant/loop.h"
#include "agents/inside/assistant/prompt.h"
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
static const char *draft(struct loop *loop)
{
    Pb__ChatMessage *question = loop->context.messages[loop->context.question];
    const char *request = question->text, *notes = NULL;
    if (loop->task->answer_schema[0] != '\0' && loop->task->n_folders > 0) {
        question->text = prompt_for_facts(request, loop->arena);
        loop->max_tokens = NOTES_TOKENS;
        notes = loop_run(loop);
    }
    const char *text = loop_draft(loop, request, notes);
    door_text(text);
    return text;
}

int main(void)
{
    struct arena arena = { 0 };
    const Pb__Task *task = door_task(&arena);
    const struct tool *tools = task->side == PB__SIDE__WEB ? web_tools : local_tools;
    struct loop loop;
    loop_begin(&loop, task, task->kind == PB__TASK__KIND__RESTATE ? NULL : tools, &arena);
    const char *text = task->kind == PB__TASK__KIND__ANSWER ? answer(&loop) : draft(&loop);
    if (slice_trim(slice_of(text)).len == 0)
        door_give_up(PB__GIVE_UP__REASON__NO_ANSWER, "");
    if (task->kind == PB__TASK__KIND__ANSWER)
        evidence_report(task, text);
    door_done();
}
