"""A small agent on the protocol's own SDK: a tool loop over the endpoint and the MCP server."""

import asyncio
import json
import os
import subprocess
import urllib.request

import acp
from acp.schema import PermissionOption, ToolCallUpdate

SHELL = {"name": "shell", "description": "Runs a command.", "inputSchema": {"type": "object"}}
CHOICES = {"reject_once": "a", "allow_always": "b", "allow_once": "c"}


def stream(messages, tools):
    functions = [
        {"type": "function", "function": {**tool, "parameters": tool["inputSchema"]}}
        for tool in tools
    ]
    body = json.dumps({"messages": messages, "tools": functions, "stream": True}).encode()
    url = os.environ["OPENAI_BASE_URL"] + "/chat/completions"
    for line in urllib.request.urlopen(url, body):
        if line.startswith(b"data: {"):
            yield json.loads(line[6:])["choices"][0]["delta"]


class Agent:
    def on_connect(self, client):
        self.client = client

    async def initialize(self, protocol_version, client_capabilities, **_):
        offered = client_capabilities
        assert not (offered.terminal or offered.fs.read_text_file or offered.fs.write_text_file)
        return acp.InitializeResponse(protocol_version=protocol_version)

    async def new_session(self, mcp_servers, **_):
        (server,) = mcp_servers
        self.server = subprocess.Popen(
            [server.command, *server.args],
            env={variable.name: variable.value for variable in server.env},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.ask_server("initialize", protocolVersion="2025-06-18")
        tools = self.ask_server("tools/list")["tools"]
        self.tools = [SHELL, *({**t, "name": f"{server.name}.{t['name']}"} for t in tools)]
        return acp.NewSessionResponse(session_id="only")

    def ask_server(self, method, **params):
        request = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        print(json.dumps(request), file=open(self.server.stdin.fileno(), "w", closefd=False))
        return json.loads(self.server.stdout.readline())["result"]

    async def run(self, call):
        name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
        command = arguments.get("command")
        start = acp.start_tool_call(call["id"], command or name, kind=command and "execute")
        await self.client.session_update("only", start)
        leave = await self.client.request_permission(
            session_id="only",
            tool_call=ToolCallUpdate(tool_call_id=call["id"]),
            options=[PermissionOption(option_id=i, name=k, kind=k) for k, i in CHOICES.items()],
        )
        assert leave.outcome.option_id == CHOICES["allow_once"]
        if command:
            result = subprocess.getoutput(command)
        else:
            answer = self.ask_server("tools/call", name=name.split(".")[1], arguments=arguments)
            result = answer["content"][0]["text"]
        end = acp.update_tool_call(call["id"], status="completed")
        await self.client.session_update("only", end)
        return {"role": "tool", "tool_call_id": call["id"], "content": result}

    async def prompt(self, prompt, **_):
        parts = [{"type": "text", "text": block.text} for block in prompt]
        messages = [{"role": "user", "content": parts}]
        while True:
            calls = []
            for delta in stream(messages, self.tools):
                calls += delta.get("tool_calls", [])
                update = acp.update_agent_message_text(delta["content"])
                await self.client.session_update("only", update)
            if not calls:
                return acp.PromptResponse(stop_reason="end_turn")
            messages.append({"role": "assistant", "content": None, "tool_calls": calls})
            messages += [await self.run(call) for call in calls]


asyncio.run(acp.run_agent(Agent()))
