/* The adapter: takes the built-in assistant's place in a cell, and has another agent do the task.
 * It parses all that the agent writes, and is trusted no more than the agent is. */
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>

#include "agents/inside/adapter/acp.h"
#include "agents/inside/adapter/endpoint.h"
#include "agents/inside/adapter/mcp.h"
#include "agents/inside/adapter/turn.h"
#include "agents/inside/assistant/local_earlier.h"
#include "agents/inside/assistant/loop.h"
#include "agents/inside/assistant/prompt.h"
#include "agents/inside/recall/notes.h"
#include "agents/inside/recall/recall.h"
#include "agents/inside/tools/evidence.h"

enum { MORE_NOTES_BYTES = 1200 };

/* When there are too many notes to give them all, those that fit the request come with it. */
static void add_more_notes(struct buf *text, const char *request, struct arena *arena)
{
    if (notes_standing(turn.task, arena).count == turn.task->n_notes)
        return;
    struct sources notes = notes_find(turn.task, request, MORE_NOTES_BYTES, arena);
    for (size_t i = 0; i < notes.count; i++)
        evidence_add(notes.items[i]);
    recall_write(notes, text);
    buf_putc(text, '\n');
}

static void add_pointed_at(struct buf *text, struct arena *arena)
{
    Pb__Source *about = source_pointed_at(turn.task);
    if (about == NULL)
        return;
    evidence_add(about);
    struct sources sources = { .items = &about, .count = 1, .note = "" };
    buf_puts(text, prompt_for_sources(turn.task, sources, arena));
}

/* The agent's session is new, so it is told what came before, in a form to which each turn only
 * adds: that keeps the model's cache of use. Half of the context is left for the agent's own work.
 */
static const char *background(const char **request, struct arena *arena)
{
    struct context context;
    context_begin(&context, turn.task, prompt_for(turn.task, arena), turn.task->context_tokens / 2,
                  false, arena);
    /* What was just asked may be longer than that, and then the model decides. */
    size_t end = context_fit(&context) ? context.question : 1;
    struct buf text = { 0 };
    buf_printf(&text,
               "%s\nUse the tools of the MCP server \"" MCP_NAME "\" for this. The conversation "
               "follows. Answer its last message.\n\n",
               context.messages[0]->text);
    for (size_t i = 1; i < end; i++) {
        bool user = context.messages[i]->role == PB__CHAT_MESSAGE__ROLE__USER;
        buf_printf(&text, "[%s]\n%s\n\n", user ? "The person" : "You", context.messages[i]->text);
    }
    *request = context.messages[context.question]->text;
    add_more_notes(&text, *request, arena);
    add_pointed_at(&text, arena);
    buf_puts(&text, "[The person]\n");
    return buf_text(&text);
}

/* An agent cannot be held to a schema, so for a brief the model is asked, with the agent's notes.
 */
static void draft(const char *before, const char *request, struct arena *arena)
{
    bool brief = turn.task->answer_schema[0] != '\0';
    struct updates updates = { .stream = false };
    acp_run(before,
            brief ? prompt_for_facts(request, arena) : prompt_for_draft(turn.task, request, arena),
            &updates);
    door_take();
    const char *text = buf_text(&updates.text);
    if (brief) {
        struct loop loop;
        loop_begin(&loop, turn.task, NULL, false, arena);
        text = loop_draft(&loop, request, text);
    }
    door_text(text);
}

/* Unlike SIG_IGN, a handler is not passed on to the agent. */
static void carry_on(int signal_number)
{
    (void)signal_number;
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], MCP_OPTION) == 0)
        return mcp_pass_lines();
    sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = carry_on }, NULL);
    prctl(PR_SET_DUMPABLE, 0); /* keeps the agent's commands out of our descriptors in /proc */
    struct arena arena = { 0 };
    turn_begin(door_task(&arena));
    const char *request, *before = background(&request, &arena);
    endpoint_start();
    mcp_start();
    if (turn.task->kind == PB__TASK__KIND__ANSWER) {
        struct updates updates = { .stream = true };
        acp_run(before, request, &updates);
        door_take();
        evidence_report(turn.task, buf_text(&updates.text));
    } else {
        draft(before, request, &arena);
    }
    door_done();
}
