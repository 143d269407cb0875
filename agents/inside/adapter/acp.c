#include "agents/inside/adapter/acp.h"

#include <string.h>

#include "agents/inside/adapter/agent.h"
#include "agents/inside/adapter/mcp.h"
#include "agents/inside/adapter/turn.h"

enum { ACP_VERSION = 1, LOG_IN_FIRST = -32000 };

struct client {
    struct agent agent;
    json_int_t last_id;
    struct updates *updates; /* NULL until the prompt is sent: a greeting is no answer */
};

/* The cell is the boundary, so all is allowed. The ids are the agent's own. */
static json_t *permit(const json_t *params)
{
    static const char *const kinds[] = { "allow_once", "allow_always" };
    const json_t *options = json_object_get(params, "options");
    for (size_t kind = 0; kind < COUNT(kinds); kind++)
        for (size_t i = 0; i < json_array_size(options); i++)
            if (text_is(json_array_get(options, i), "kind", kinds[kind]))
                return json_pack("{s{ss ss}}", "outcome", "outcome", "selected", "optionId",
                                 text_at(json_array_get(options, i), "optionId"));
    return json_pack("{s{ss}}", "outcome", "outcome", "cancelled");
}

static void serve(struct client *client, const json_t *message)
{
    const json_t *params = json_object_get(message, "params");
    bool asks_leave = text_is(message, "method", "session/request_permission");
    if (json_object_get(message, "id") != NULL)
        agent_send(&client->agent, rpc_answer(message, asks_leave ? permit(params) : NULL));
    else if (client->updates != NULL && text_is(message, "method", "session/update"))
        updates_take(client->updates, json_object_get(params, "update"));
}

static _Noreturn void refused(const char *method, const json_t *error)
{
    struct buf data = { 0 };
    json_t *more = json_object_get(error, "data");
    if (json_is_object(more))
        line_put(&data, json_incref(more));
    bool log_in = json_integer_value(json_object_get(error, "code")) == LOG_IN_FIRST;
    turn_fail("the agent %s %s: %s %s",
              log_in ? "is not set up for Airlock's model, and refused" : "could not do", method,
              text_at(error, "message"),
              json_is_string(more) ? json_string_value(more) : buf_text(&data));
}

/* Takes `params`. The result lasts for the turn. */
static const json_t *call(struct client *client, const char *method, json_t *params)
{
    agent_send(&client->agent, json_pack("{ss sI ss so}", "jsonrpc", "2.0", "id", ++client->last_id,
                                         "method", method, "params", params));
    for (;;) {
        json_t *message = agent_receive(&client->agent);
        if (json_object_get(message, "method") != NULL) {
            serve(client, message);
        } else if (json_integer_value(json_object_get(message, "id")) == client->last_id) {
            if (json_is_object(json_object_get(message, "error")))
                refused(method, json_object_get(message, "error"));
            return json_object_get(message, "result");
        }
        json_decref(message);
    }
}

/* With no `fs` and no `terminal`, an agent does such work by itself. */
static void initialize(struct client *client)
{
    const json_t *result =
        call(client, "initialize",
             json_pack("{si s{} s{ss ss}}", "protocolVersion", ACP_VERSION, "clientCapabilities",
                       "clientInfo", "name", "airlock", "version", AIRLOCK_VERSION));
    json_int_t version = json_integer_value(json_object_get(result, "protocolVersion"));
    if (version != ACP_VERSION)
        turn_fail("the agent speaks version %lld of the Agent Client Protocol, and Airlock "
                  "speaks version 1",
                  version);
}

static const char *open_session(struct client *client)
{
    const json_t *result =
        call(client, "session/new",
             json_pack("{ss s[{ss ss s[s] s[{ss ss}]}]}", "cwd", "/scratch", "mcpServers", "name",
                       MCP_NAME, "command", "/airlock/adapter", "args", MCP_OPTION, "env", "name",
                       "LD_PRELOAD", "value", ""));
    if (text_is(result, "sessionId", ""))
        turn_fail("the agent opened no session");
    return text_at(result, "sessionId");
}

static void check_stop(const char *reason)
{
    if (turn.overflowed)
        turn_give_up(PB__GIVE_UP__REASON__TOO_LONG, "");
    if (strcmp(reason, "max_tokens") == 0)
        turn_give_up(PB__GIVE_UP__REASON__OUT_OF_ROOM, "");
    if (strcmp(reason, "end_turn") != 0)
        turn_fail("the agent stopped before it was done: %s",
                  reason[0] ? reason : "it gave no reason");
}

void acp_run(const char *background, const char *request, struct updates *updates)
{
    struct client client = { 0 };
    agent_start(&client.agent, turn.task->agent_command);
    initialize(&client);
    const char *session = open_session(&client);
    client.updates = updates;
    json_t *prompt = json_pack("[{ss ss+}]", "type", "text", "text", background, request);
    const json_t *result = call(&client, "session/prompt",
                                json_pack("{ss so}", "sessionId", session, "prompt", prompt));
    agent_end(&client.agent);
    updates_settle(updates);
    request_take(); /* it may have left one open, such as for a title */
    check_stop(text_at(result, "stopReason"));
}
