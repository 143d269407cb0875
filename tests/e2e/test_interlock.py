"""The two sides do not run together, and the web side never waits."""

import fcntl
import json
import os
import struct
import subprocess
import sys
import textwrap
import threading
import time
from contextlib import contextmanager, suppress

import pytest
from support.home import Home, wait_for
from support.servers import DONE, Response, call, chunk, say
from support.stand_in import stand_in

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


def states(home):
    """Of the local cell's processes, from its launcher down."""
    found, pids = [], local_cells(home)
    while pids:
        pid = pids.pop()
        with suppress(OSError):
            found.append(open(f"/proc/{pid}/stat").read().rpartition(") ")[2][0])
            pids += open(f"/proc/{pid}/task/{pid}/children").read().split()
    return set(found)


@contextmanager
def web_turn(home, web_model):
    """A web agent runs for as long as the block does."""
    gate, before = threading.Event(), len(web_model.completions)
    web_model.script = [stalled(gate, "web")]
    web = home.start("ask", "--web", "Hello", "--json")
    wait_for(lambda: len(web_model.completions) > before, "the web turn, which must not wait")
    yield
    gate.set()
    assert json.loads(web.communicate()[0])["reply"] == "Part web"


@pytest.mark.parametrize("whose_web", ["home", "neighbour"])
@pytest.mark.parametrize("off", [None, "interlock.pause", "interlock.enabled"])
def test_local_work_stops_for_the_web_and_then_goes_on(
    home, local_model, web_model, request, whose_web, off
):
    if off:
        home.set(off, "off")
    local_gate = threading.Event()
    local_model.script = [stalled(local_gate, "first"), say("Second try")]
    local = home.start("ask", "--local", "Hello")
    assert local.stdout.read(5) == "Part "

    with web_turn(request.getfixturevalue(whose_web), web_model):
        expected = {None: {"T"}, "interlock.pause": set(), "interlock.enabled": {"S"}}[off]
        wait_for(lambda: states(home) == expected, "the local cell to give way, or not")
        assert len(local_model.completions) == 1
    local_gate.set()

    told = local.communicate()[1]
    assert local.returncode == 0
    assert ("Waiting for the web side" in told) == (off != "interlock.enabled")
    talk = next(talk for talk in home.json("list") if talk["side"] == "local")["conversation"]
    answer = "Second try" if off == "interlock.pause" else "Part first"
    assert [message["text"] for message in home.json("show", talk)["messages"]] == ["Hello", answer]


def test_a_command_runs_once_however_often_it_is_paused(home, neighbour, local_model, web_model):
    command = "echo ran >>log; until [ -e go ]; do sleep 0.2; done; echo finished"
    local_model.script = [call("run_command", command=command), say("All done")]
    local = home.start("ask", "--local", "Hello", "--json")
    (log,) = wait_for(lambda: list(home.state.glob("scratch/*/log")), "the command")
    for other in (home, neighbour, neighbour):
        with web_turn(other, web_model):
            wait_for(lambda: states(home) - {"Z"} == {"T"}, "the pause")
    log.with_name("go").touch()
    assert json.loads(local.communicate()[0])["reply"] == "All done"
    assert log.read_text() == "ran\n" and len(local_model.completions) == 2


# On the local side it does its trick, and then counts in a file for as long as it runs.
RESTLESS = """
    import ctypes, signal, struct
    libc = ctypes.CDLL(None)
    def complete():
        send(3, field(1, b"\\x08\\x01" + field(2, b"hi")))
        receive(), receive()
    if b"Hello" in chat:
        complete(), receive(), say("Part web"), done()
    complete()
    {trick}
    with open("count", "ab", 0) as count:
        while True:
            count.write(b".")
            time.sleep(0.002)
"""
TRICKS = {
    "a timer": "timer = ctypes.c_void_p(); event = struct.pack('qii48x', 0, signal.SIGCONT, 0); "
    "libc.timer_create(1, event, ctypes.byref(timer)) "
    "or libc.timer_settime(timer, 0, struct.pack('4q', 0, 10**7, 0, 10**7), None)",
    "friends": "[os.fork() or [os.kill(-1, signal.SIGCONT) for _ in iter(int, 1)] for _ in 'ab']",
    "pipes": "held = [os.pipe() for _ in range(200)]",
    "hidden pipes": "pair = socket.socketpair(); socket.send_fds(pair[0], [b'x'], os.pipe())",
}


@pytest.mark.parametrize("trick", TRICKS)
def test_a_paused_agent_cannot_wake_itself_or_hold_a_signal(home, web_model, trick):
    source = textwrap.dedent(RESTLESS).format(trick=TRICKS[trick])
    stand_in(home, source)
    local = home.start("ask", "--local", "Count")
    (count,) = wait_for(lambda: list(home.state.glob("scratch/*/count")), "the agent")
    with web_turn(home, web_model):
        wait_for(lambda: states(home) <= {"T"}, "the agent to stop")
        size = count.stat().st_size
        time.sleep(0.3)
        assert count.stat().st_size == size
        assert "pipes" not in trick or states(home) == set()
    wait_for(lambda: count.stat().st_size > size, "the agent to go on")
    local.send_signal(2)
    local.communicate()


def test_outside_a_cell_the_timer_wakes_a_stopped_process(tmp_path):
    source = "import ctypes, os, signal, struct\nlibc = ctypes.CDLL(None)\n" + TRICKS["a timer"]
    source += "\nos.kill(os.getpid(), signal.SIGSTOP)"
    subprocess.run([sys.executable, "-c", source], check=True, timeout=30)


def test_a_paused_turn_can_be_stopped_and_its_time_does_not_run(home, local_model, web_model):
    home.set("local.turn_seconds", 3)
    gate = threading.Event()
    local_model.script = [stalled(gate, "kept"), stalled(threading.Event(), "never")]
    kept = home.start("ask", "--local", "One")
    assert kept.stdout.read(5) == "Part "
    stopped = home.start("ask", "--local", "Two")
    assert stopped.stdout.read(5) == "Part "
    with web_turn(home, web_model):
        stopped.send_signal(2)
        stopped.communicate()
        wait_for(lambda: len(local_cells(home)) == 1, "the stopped turn's cell to end")
        time.sleep(3)
        gate.set()
    assert kept.communicate()[0] == "kept\n"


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
