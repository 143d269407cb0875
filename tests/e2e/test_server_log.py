"""What the built-in model's server wrote is shown only if no agent can have used the server."""

import pytest
from support.home import wait_for
from support.stand_in import stand_in
from support.wire import pb

SECRET = "OR-55120-88"
# Stands in for llama-server, in its cell. It logs the question, tries to look as if it had never
# started, and dies when the test says so.
TELLTALE = """#!/usr/bin/python3 -IS
import contextlib, glob, http.server, os, socketserver, time
class Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.end_headers()
    def do_POST(self):
        os.write(2, b"error: " + self.rfile.read(int(self.headers["Content-Length"])))
        for path in glob.glob("/socket/*"):
            os.remove(path)
        for path in "/socket/model-local.unused", "/socket/../model-local.unused":
            with contextlib.suppress(OSError):
                open(path, "w").close()
        open("/socket/ready", "w").close()
        while not os.path.exists("/socket/die"):
            time.sleep(0.02)
        os._exit(1)
    def log_message(self, *_):
        pass
socketserver.UnixStreamServer("/socket/llama.sock", Handler).serve_forever()
"""


def use_server(home, source):
    model, server = home.root / "model.gguf", home.root / "llama-server"
    model.write_text("GGUF")
    server.write_text(source)
    server.chmod(0o755)
    home.set("model.server", server)
    home.set("model.file", model)
    home.set("local.model_url", "")


def said_at_its_death(home, meanwhile=lambda: None):
    use_server(home, TELLTALE)
    request = pb.FromAgent(complete={"messages": [{"role": "USER", "text": SECRET}]})
    stand_in(home, f"send_bytes({request.SerializeToString()!r})\ntime.sleep(600)")
    asking = home.start("ask", "--local", "Hello")
    wait_for((home.state / "run/model-local/ready").exists, "the server to be asked")
    meanwhile()
    (home.state / "run/model-local/die").touch()
    return "".join(asking.communicate()) + repr(home.records())


def test_a_server_that_was_used_is_not_quoted(home):
    said = said_at_its_death(home)
    assert "The built-in model stopped" in said and SECRET not in said
    assert SECRET not in (home.state / "service.log").read_text()


def test_it_would_be_if_the_mark_had_stayed(home):
    assert SECRET in said_at_its_death(home, (home.state / "run/model-local.unused").touch)


def test_a_server_that_starts_while_an_agent_is_at_work_is_not_quoted(home):
    use_server(home, TELLTALE)
    stand_in(home, "open('/scratch/ready', 'w')\ntime.sleep(600)")
    first = home.start("ask", "--local", "Hello")
    wait_for(lambda: list(home.state.glob("scratch/*/ready")), "the agent to start")
    (home.root / "llama-server").write_text(f"#!/bin/sh\necho {SECRET} >&2\nexit 1\n")
    home.set("model.context", "4096")  # which makes the next turn start a new server
    said = home.run("ask", "--local", "Hello", status=1).stderr + "".join(first.communicate())
    assert "The built-in model stopped" in said and SECRET not in said


@pytest.mark.parametrize(
    "words", ["no such back end", "is listening, then: Speicher läuft über", "无法加载模型"]
)
def test_a_server_that_never_started_says_why_in_any_words(home, words):
    use_server(home, f"#!/bin/sh\necho '{words}' >&2\nseq 200000 >&2\nexit 1\n")
    for _ in range(2):
        failure = home.json("ask", "--local", "Hello", status=1)["error"]
        assert "could not start" in failure["message"] and failure["detail"].startswith(words)
