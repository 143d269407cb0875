/* The built-in assistant. It runs in a cell, does one task, and is trusted with nothing. */
#include "agents/inside/assistant/loop.h"

enum { ANSWER_TOKENS = 4096, DRAFT_TOKENS = 1500, NOTES_TOKENS = 300 };

static bool is_blank(const char *text)
{
    return slice_trim(slice_of(text)).len == 0;
}

static const char *answer(struct loop *loop)
{
    loop->stream = true;
    loop->max_tokens = ANSWER_TOKENS;
    return loop_run(loop);
}

/* Servers cannot constrain an answer and offer tools at once, so the files are read first. */
static void gather_facts(struct loop *loop, const char *request)
{
    Pb__ChatMessage *question = loop->context.messages[loop->context.question];
    question->text = arena_printf(loop->arena,
                                  "%s\n\nFirst find what the household's files say about this, and "
                                  "list those facts in a few lines.",
                                  request);
    loop->max_tokens = NOTES_TOKENS;
    const char *notes = loop_run(loop);
    context_add(&loop->context, PB__CHAT_MESSAGE__ROLE__ASSISTANT,
                is_blank(notes) ? "Done." : notes);
}

static const char *draft(struct loop *loop)
{
    const Pb__Task *task = loop->task;
    Pb__ChatMessage *question = loop->context.messages[loop->context.question];
    const char *request = question->text;
    if (task->answer_schema[0] != '\0') {
        if (task->n_folders > 0) {
            gather_facts(loop, request);
            question = context_add(&loop->context, PB__CHAT_MESSAGE__ROLE__USER, "");
        }
        /* Small models pick words from the usual system message too. */
        loop->context.messages[0]->text = "You pick search terms, and never invent one.";
        loop->tools = NULL;
        loop->schema = task->answer_schema;
    }
    question->text =
        task->kind == PB__TASK__KIND__RESTATE
            ? arena_printf(loop->arena, "%s\n\n%s", request, task->instructions)
            : arena_printf(loop->arena, "%s\n\nThe request: %s", task->instructions, request);
    loop->max_tokens = DRAFT_TOKENS;
    const char *text = loop_run(loop);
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
    if (loop.out_of_room)
        door_give_up(PB__GIVE_UP__REASON__OUT_OF_ROOM, "");
    if (is_blank(text))
        door_give_up(PB__GIVE_UP__REASON__NO_ANSWER, "");
    door_done();
}
