"""The two sides do not run together, and the web side never waits."""

import fcntl
import json
import os
import struct
import threading

import pytest
from support.home import Home, wait_for
from support.servers import DONE, Response, chunk, say

LOCKED_BYTE = 0x41494C4B


def stalled(gate, text):
    return Response([chunk(content="Part "), gate, chunk(content=text), chunk("stop"), DONE])


def local_cells(home):
    def command(pid):
        try:
            return open(f"/proc/{pid}/cmdline").read()
        except OSError:
            return ""

    return [pid for pid in home.json("status")["pids"] if "airlock-cell\0local" in command(pid)]


@pytest.fixture
def neighbour(home, local_model, web_model):
    """Another home on the same machine."""
    other = Home(home.root / "neighbour")
    other.env["AIRLOCK_INTERLOCK"] = home.env["AIRLOCK_INTERLOCK"]
    other.set_up(local_model, web_model)
    yield other
    other.close()


@pytest.mark.parametrize("whose_web", ["home", "neighbour"])
@pytest.mark.parametrize("interlock", ["on", "off"])
def test_local_work_stops_for_the_web_and_then_goes_on(
    home, local_model, web_model, request, whose_web, interlock
):
    home.set("interlock.enabled", interlock)
    local_gate, web_gate = threading.Event(), threading.Event()
    local_model.script = [stalled(local_gate, "first"), say("Second try")]
    web_model.script = [stalled(web_gate, "web")]
    local = home.start("ask", "--local", "Hello")
    assert local.stdout.read(5) == "Part "

    web = request.getfixturevalue(whose_web).start("ask", "--web", "Hello", "--json")
    wait_for(lambda: web_model.completions, "the web turn, which must not wait")
    if interlock == "on":
        wait_for(lambda: not local_cells(home), "the local cell to end")
    else:
        assert local_cells(home)
    assert len(local_model.completions) == 1
    web_gate.set()
    assert json.loads(web.communicate()[0])["reply"] == "Part web"
    local_gate.set()

    told = local.communicate()[1]
    assert local.returncode == 0
    assert ("Waiting for the web side" in told) == (interlock == "on")
    talk = next(talk for talk in home.json("list") if talk["side"] == "local")["conversation"]
    answer = "Second try" if interlock == "on" else "Part first"
    assert [message["text"] for message in home.json("show", talk)["messages"]] == ["Hello", answer]


def test_another_account_cannot_block_local_work_for_good(home):
    home.set("interlock.wait_seconds", 1)
    folder = os.open(home.env["AIRLOCK_INTERLOCK"], os.O_RDONLY)
    fcntl.fcntl(
        folder, fcntl.F_OFD_SETLK, struct.pack("hhqqi", fcntl.F_RDLCK, 0, LOCKED_BYTE, 1, 0)
    )
    done = home.run("ask", "--local", "Hello")
    home.run("ask", "--web", "Hello")
    os.close(folder)
    assert "Waiting for the web side" in done.stderr and done.stdout == "Done.\n"
    assert len(home.records("interlock_passed")) == 1


def test_a_web_message_does_not_wait_for_the_index(home):
    home.run("files")
    with open(home.state / "index.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        local = home.start("ask", "--local", "Hello")
        turn = home.json("ask", "--web", "--send-anyway", "Hello")
        assert turn["reply"] == "Done." and "could not be compared" in turn["gaps"][0]
        assert local.poll() is None
    assert local.communicate()[0] == "Done.\n"


def test_a_web_turn_has_a_time_limit(home, web_model):
    home.set("web.turn_seconds", 1)
    web_model.script = [stalled(threading.Event(), "never")]
    failed = home.json("ask", "--web", "Hello", status=1)
    assert "web.turn_seconds" in failed["error"]["detail"]
    home.run("ask", "--local", "Hello")
