#include "agents/inside/adapter/mcp.h"

#include <errno.h>
#include <netinet/in.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agents/inside/adapter/json.h"
#include "agents/inside/adapter/turn.h"
#include "agents/inside/assistant/local_gather.h"
#include "agents/inside/assistant/prompt.h"
#include "agents/inside/tools/evidence.h"
#include "agents/inside/tools/file_tools.h"
#include "base/files.h"
#include "base/utf8.h"

/* Tools that give text are the same in all of these. */
static const char *const versions[] = { "2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25" };

static void find_passages(struct tool_call *call)
{
    if (!tool_needs(call, "question"))
        return;
    const char *question = arena_strdup(call->arena, tool_text(call, "question"));
    door_activity(PB__ACTIVITY__KIND__SEARCHED_FILES, question, "");
    struct sources found = local_search(call->task, question, call->arena);
    for (size_t i = 0; i < found.count; i++)
        evidence_add(found.items[i]);
    buf_puts(&call->result, prompt_for_sources(call->task, found, call->arena));
    if (found.count == 0)
        buf_puts(&call->result, "No passage was found. Try other words, or list_files.");
}

/* The built-in assistant is given these passages with each question. Another agent asks for them.
 */
static const struct tool passages = {
    "find_passages",
    "Try this first: find the passages of the household's files that answer a question, by its "
    "words and its meaning.",
    TAKES(A_STRING("question"), "\"question\""), find_passages
};

/* For NULL, the first. An agent brings its own ways to run commands and to write. */
static const struct tool *next_tool(const struct tool *tool)
{
    if (tool == NULL && turn.task->side != PB__SIDE__WEB)
        return &passages;
    if (tool == NULL)
        tool = web_tools;
    else if (tool == &passages)
        tool = local_tools;
    else
        tool++;
    while (tool->run == files_run || tool->run == files_write)
        tool++;
    return tool->name != NULL ? tool : NULL;
}

bool mcp_is_named_in(const char *title)
{
    for (const struct tool *tool = next_tool(NULL); tool != NULL; tool = next_tool(tool))
        if (strstr(title, MCP_NAME) != NULL && strstr(title, tool->name) != NULL)
            return true;
    return false;
}

static json_t *greet(const json_t *params)
{
    size_t i = 0;
    while (i + 1 < COUNT(versions) && !text_is(params, "protocolVersion", versions[i]))
        i++;
    return json_pack("{ss s{s{}} s{ss ss}}", "protocolVersion", versions[i], "capabilities",
                     "tools", "serverInfo", "name", MCP_NAME, "version", AIRLOCK_VERSION);
}

static json_t *list_tools(void)
{
    json_t *list = json_array();
    for (const struct tool *tool = next_tool(NULL); tool != NULL; tool = next_tool(tool))
        json_array_append_new(list, json_pack("{ss ss so}", "name", tool->name, "description",
                                              tool->description, "inputSchema",
                                              json_loads(tool->parameters, 0, NULL)));
    return json_pack("{so}", "tools", list);
}

static json_t *call_tool(const json_t *params)
{
    static struct arena arena; /* tools keep things in it from call to call */
    const struct tool *tool = next_tool(NULL);
    while (tool != NULL && !text_is(params, "name", tool->name))
        tool = next_tool(tool);
    size_t budget =
        turn.task->context_tokens < TOOL_RESULT_MAX ? turn.task->context_tokens : TOOL_RESULT_MAX;
    struct tool_call call = {
        turn.task, json_object_get(params, "arguments"), budget, &arena, { 0 }
    };
    request_take();
    door_take();
    if (tool != NULL)
        tool->run(&call);
    else
        buf_puts(&call.result, "Error: this side has no such tool.");
    json_t *result = json_pack("{s[{ss ss}] sb}", "content", "type", "text", "text",
                               utf8_repaired(&arena, buf_slice(&call.result)), "isError",
                               slice_starts(buf_slice(&call.result), "Error:"));
    door_release();
    request_release();
    buf_free(&call.result);
    return result;
}

static json_t *result_for(const json_t *request)
{
    const json_t *params = json_object_get(request, "params");
    if (text_is(request, "method", "initialize"))
        return greet(params);
    if (text_is(request, "method", "tools/list"))
        return list_tools();
    if (text_is(request, "method", "tools/call"))
        return call_tool(params);
    return text_is(request, "method", "ping") ? json_object() : NULL;
}

static void *serve(void *stream)
{
    int size = AGENT_MESSAGE_MAX + sizeof "\n";
    char *line = xcalloc((size_t)size, 1);
    for (bool open = true; open && fgets(line, size, stream) != NULL;) {
        if (strcspn(line, "\n") > AGENT_MESSAGE_MAX)
            turn_fail("the agent sent its tools a line of more than 4 MiB");
        struct buf answer = { 0 };
        json_t *request = object_parse(slice_of(line));
        if (json_object_get(request, "id") != NULL && json_object_get(request, "method") != NULL)
            line_put(&answer, rpc_answer(request, result_for(request)));
        open = fd_write_all(fileno(stream), buf_slice(&answer));
        json_decref(request);
        buf_free(&answer);
    }
    free(line);
    fclose(stream);
    return NULL;
}

static void start_thread(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    if (argument == NULL || pthread_create(&thread, NULL, run, argument) != 0)
        turn_fail("the agent reached its cell's limit of threads or files");
    pthread_detach(thread);
}

static void *admit(void *listener)
{
    for (;;)
        start_thread(serve, fdopen(accept4(*(int *)listener, NULL, NULL, SOCK_CLOEXEC), "r"));
    return NULL;
}

static int open_socket(bool listens)
{
    struct sockaddr_in place = { AF_INET, htons(TOOLS_PORT), { htonl(INADDR_LOOPBACK) }, { 0 } };
    const struct sockaddr *address = (const struct sockaddr *)&place;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (fd >= 0 && (listens ? bind(fd, address, sizeof place) != 0 || listen(fd, SOMAXCONN) != 0
                            : connect(fd, address, sizeof place) != 0))
        fd_close(&fd);
    return fd;
}

void mcp_start(void)
{
    static int listener;
    listener = open_socket(true);
    if (listener < 0)
        turn_fail("the tools could not be offered: %s", strerror(errno));
    start_thread(admit, &listener);
}

static void pass_bytes(int from, int to)
{
    char bytes[16 * KIB];
    for (;;) {
        ssize_t got = read(from, bytes, sizeof bytes);
        if (got <= 0)
            return;
        if (!fd_write_all(to, (struct slice){ bytes, (size_t)got }))
            return;
    }
}

static void *pass_requests(void *adapter)
{
    pass_bytes(STDIN_FILENO, *(int *)adapter);
    shutdown(*(int *)adapter, SHUT_WR);
    return NULL;
}

int mcp_pass_lines(void)
{
    static int adapter;
    pthread_t thread;
    adapter = open_socket(false);
    if (adapter < 0)
        return 1;
    if (pthread_create(&thread, NULL, pass_requests, &adapter) != 0)
        return 1;
    pass_bytes(adapter, STDOUT_FILENO);
    return 0;
}
