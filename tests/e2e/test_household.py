"""Two members of a household on one machine, as two real accounts, with one installation."""

import json
import os
import shutil
import subprocess
import tempfile
import threading
from pathlib import Path

import pytest
from support.build import BUILD
from support.home import Home, wait_for
from support.servers import DONE, Response, call, chunk, say

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as two accounts")

HOUSEHOLD_GID = 61000

# Stands in for llama-server. Whatever it is asked, it names the file that it has as its weights.
MODEL_SERVER = """#!/usr/bin/python3
import http.server, json, os, socketserver, sys

def given(*names):
    return next(sys.argv[at + 1] for at, word in enumerate(sys.argv) if word in names)

class Handler(http.server.BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        delta = {"content": str(os.stat(given("-m", "--model")).st_ino)}
        event = json.dumps({"choices": [{"delta": delta, "finish_reason": "stop"}]})
        self.wfile.write(f"HTTP/1.0 200 OK\\r\\n\\r\\ndata: {event}\\n\\n".encode())
    do_GET = do_POST

socketserver.UnixStreamServer(given("--host"), Handler).serve_forever()
"""


class Member(Home):
    """Has the usual XDG folders, in a home that others may enter, as on Debian."""

    def __init__(self, house, uid):
        super().__init__(house / str(uid))
        self.state = self.root / ".local/state/airlock"
        del self.env["AIRLOCK_HOME"]
        self.env["AIRLOCK_INTERLOCK"] = str(house)
        self.account = f"setpriv --reuid {uid} --regid {uid} --groups {HOUSEHOLD_GID}"
        self.program = self.root / "airlock"
        self.program.write_text(f'#!/bin/sh\nexec {self.account} {house}/bin/airlock "$@"\n')
        self.program.chmod(0o755)
        (self.folder / "diary.txt").write_text(f"Parsnip diary of {uid}\n")
        for path, mode in (self.root, 0o755), (self.folder, 0o700):
            os.chown(path, uid, uid)
            path.chmod(mode)

    def shell(self, *command):
        return subprocess.run([*self.account.split(), *command], capture_output=True, text=True)


@pytest.fixture(scope="module")
def installation():
    """Not under pytest's folder, which only root may enter."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o755)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", folder], check=True)
        (folder / "shared").mkdir()
        os.chown(folder / "shared", 0, HOUSEHOLD_GID)
        (folder / "shared").chmod(0o2770)
        (folder / "shared/shopping.txt").write_text("Parsnip soup for everyone\n")
        yield folder


@pytest.fixture
def members(installation, local_model, web_model):
    both = [Member(installation, uid) for uid in (61001, 61002)]
    for member in both:
        member.set_up(local_model, web_model, member.folder, installation / "shared")
    yield both
    for member in both:
        member.close()
        shutil.rmtree(member.root)


def test_each_has_a_private_folder_and_the_shared_one(members, installation, local_model):
    for member in members:
        found = {Path(hit["path"]) for hit in member.json("files", "search", "parsnip")}
        assert found == {member.folder / "diary.txt", installation / "shared/shopping.txt"}
    local_model.script = [call("read_file", path=str(m.folder / "diary.txt")) for m in members]
    members[0].run("ask", "--local", "Read both diaries")
    assert "diary of 61001" in local_model.received()
    assert "diary of 61002" not in local_model.received()


def test_neither_can_read_the_other_s_conversations_or_log(members):
    talks = [m.json("ask", "--web", f"Turnip {m.root.name}")["conversation"] for m in members]
    for (me, other), mine, theirs in zip((members, members[::-1]), talks, talks[::-1], strict=True):
        assert [talk["conversation"] for talk in me.json("search", "Turnip")] == [mine]
        me.run("show", theirs, status=1)
        log = me.run("audit", "export").stdout
        assert me.root.name in log and f"Turnip {other.root.name}" not in log
        found = me.shell("grep", "-rlas", "Turnip", me.root, other.root).stdout.splitlines()
        assert found and all(Path(path).is_relative_to(me.state) for path in found)
        assert "Permission denied" in me.shell("ls", other.state).stderr
        borrowed = [f"HOME={other.root}", me.root.parent / "bin/airlock", "list"]
        refused = me.shell("env", *borrowed)
        assert refused.returncode != 0 and refused.stdout == ""


def test_one_member_s_web_turn_pauses_the_other_s_local_turn(members, local_model, web_model):
    def stalled(gate):
        return Response([chunk(content="Part "), gate, chunk("stop"), DONE])

    web_gate = threading.Event()
    local_model.script = [stalled(threading.Event()), say("Afterwards")]
    web_model.script = [stalled(web_gate)]
    local = members[0].start("ask", "--local", "Hello")
    assert local.stdout.read(5) == "Part "
    web = members[1].start("ask", "--web", "Hello", "--json")
    wait_for(lambda: "Waiting for the web side" in local.stderr.readline(), "the pause")
    assert len(local_model.completions) == 1
    web_gate.set()
    assert json.loads(web.communicate()[0])["reply"].strip() == "Part"
    assert "Afterwards" in local.communicate()[0]


def test_both_run_on_one_copy_of_the_weights(members, installation):
    weights, server = installation / "model.gguf", installation / "llama-server"
    weights.write_bytes(b"GGUF" + bytes(4096))
    server.write_text(MODEL_SERVER)
    server.chmod(0o755)
    for member in members:
        member.set("model.server", server)
        member.run("init", "--model-file", weights)
        assert member.json("ask", "--local", "Hello")["reply"] == str(weights.stat().st_ino)
        assert not list(member.root.rglob("*.gguf"))
