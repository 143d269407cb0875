"""An agent with no library, which can break any rule. It runs the last paragraph of its prompt
as Python, with the helpers below."""

import json
import os
import sys


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def update(kind, /, **fields):
    send(method="session/update", params={"update": {"sessionUpdate": kind, **fields}})


def say(text):
    update("agent_message_chunk", content={"type": "text", "text": text})


def http(path, body=None):
    from http.client import HTTPConnection

    connection = HTTPConnection(os.environ["OPENAI_BASE_URL"].split("/")[2])
    connection.request("POST" if body else "GET", path, body and json.dumps(body))
    return connection.getresponse()


def complete(text="Hi", **more):
    body = {"messages": [{"role": "user", "content": text}], **more}
    return json.load(http("/v1/chat/completions", body))


for line in sys.stdin:
    request = json.loads(line)
    result = {"protocolVersion": 1, "sessionId": "only", "stopReason": "end_turn"}
    if request["method"] == "session/prompt":
        (prompt,) = (block["text"] for block in request["params"]["prompt"])
        background, _, source = prompt.rpartition("[The person]\n")
        exec(source.split("\n\n")[-1])  # unanswered messages come first
    send(id=request["id"], result=result)
