"""Nothing acknowledged is lost, whatever dies and whatever the disk does.

The long run: AIRLOCK_TEST_KILLS=1000 ./run test tests/e2e/test_crashes.py -k kill -s
"""

import fcntl
import json
import os
import random
import select
import signal
import struct
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest
from support.build import LIBEXEC
from support.history import approve, draft_of
from support.home import wait_for
from support.servers import say

KILLS = int(os.environ.get("AIRLOCK_TEST_KILLS", 36))
SEED = int(os.environ.get("AIRLOCK_TEST_SEED", 1))
ALWAYS_THERE = ["airlock", "airlock-router", "airlock-supervisor"]
IN_A_TURN = ["airlock-warden", "airlock-model-broker", "bwrap", "assistant"]


def supervisor_of(home):
    with open(home.state / "run/lock") as lock:
        asked = struct.pack("hhqqi", fcntl.F_WRLCK, 0, 0, 0, 0)
        kind, _, _, _, pid = struct.unpack("hhqqi", fcntl.fcntl(lock, fcntl.F_GETLK, asked))
    return [] if kind == fcntl.F_UNLCK else [pid]


def family(pids):
    """These processes and all that descend from them, as (pid, program)."""
    for pid in pids:
        with suppress(OSError):
            program = Path(f"/proc/{pid}/cmdline").read_text().partition("\0")[0]
            yield pid, os.path.basename(program)
            yield from family(Path(f"/proc/{pid}/task/{pid}/children").read_text().split())


class Household:
    """Does things, with a kill in the middle, and remembers what it was told had been done."""

    def __init__(self, home, web_model):
        self.home, self.random = home, random.Random(SEED)
        self.kills, self.seconds, self.serial = Counter(), {}, 0
        self.messages, self.moved, self.on_web, self.approved = [], [], [], []
        self.crossings, self.unrecorded = Counter(), []
        web_model.fallback = self.arrive

    def arrive(self, seen):
        text = seen.json["messages"][-1]["content"]
        self.crossings[text] += 1
        if text not in [facts.get("text") for _, _, facts in self.home.records()]:
            self.unrecorded.append(text)
        return say("Done.")

    def fresh_text(self):
        self.serial += 1
        return f"Find {self.serial} apples"

    def kill(self, command, victim):
        """Only ever among the command that we started, and the service that it started."""
        while command.poll() is None:
            ours = family([command.pid, *supervisor_of(self.home)])
            if found := [pid for pid, program in ours if program == victim]:
                with suppress(ProcessLookupError):
                    os.kill(int(self.random.choice(found)), signal.SIGKILL)
                    self.kills[victim] += 1
                return
            time.sleep(0.001)

    def attempt(self, victim, *words):
        """The first of each sort is left alone, to see how long it takes."""
        sort, started = words[1] if words[0] == "ask" else words[0], time.monotonic()
        command = self.home.start(*words, "--json")
        if sort in self.seconds:
            time.sleep(self.random.random() * self.seconds[sort])
            self.kill(command, victim)
        out, said = command.communicate(timeout=60)
        assert "Sanitizer" not in said and command.returncode in (0, 1, -signal.SIGKILL), said
        if command.returncode == 0:
            self.seconds[sort] = time.monotonic() - started
        return command.returncode == 0, json.loads(out) if out.endswith("\n") else {}

    def ask(self, victim, side):
        text = self.fresh_text()
        done, told = self.attempt(victim, "ask", side, text)
        if told.get("conversation"):
            self.messages += [(told["conversation"], text)] + [
                (told["conversation"], "Done.")
            ] * done
            self.on_web += [told["conversation"]] * (side == "--web")

    def move(self, victim):
        talk = self.on_web.pop()
        if self.attempt(victim, "move", talk)[0]:
            self.moved.append(talk)

    def approve(self, victim):
        draft = draft_of(self.home, self.fresh_text())
        _, told = self.attempt(victim, "approve", draft["draft"], "--digest", draft["digest"])
        again = approve(self.home, draft, status=3 if told.get("conversation") else None)
        self.approved.append(draft)
        if talk := told.get("conversation") or again.get("conversation"):
            self.messages.append((talk, draft["text"]))
            self.on_web.append(talk)

    def act(self, victim):
        acts = [self.approve, lambda v: self.ask(v, "--web"), lambda v: self.ask(v, "--local")]
        if self.on_web and victim in ALWAYS_THERE:
            acts.append(self.move)
        self.random.choice(acts)(victim)

    def check(self):
        self.home.run("audit", "verify")
        with self.home.database() as db:
            stored = set(db.execute("SELECT conversation, text FROM messages"))
            sides = dict(db.execute("SELECT id, side FROM conversations"))
        assert stored >= set(self.messages)
        moves = {talk for _, talk, _ in self.home.records("move")}
        assert moves >= set(self.moved) and all(sides[talk] == "local" for talk in moves)
        approvals = Counter(facts["draft"] for _, _, facts in self.home.records("approve"))
        assert all(approvals[draft["draft"]] <= 1 for draft in self.approved)
        assert self.unrecorded == [] and set(self.crossings.values()) <= {1}


@pytest.mark.timeout(120 + 5 * KILLS)
def test_any_process_may_be_killed_at_any_point(home, web_model):
    # The leak checker is a child with its program's name. If it is killed, the program never ends.
    home.env["ASAN_OPTIONS"] = "detect_leaks=0"
    household = Household(home, web_model)
    home.run("up")
    victims = ALWAYS_THERE * 2 + IN_A_TURN
    while household.kills.total() < KILLS or len(household.kills) < len(set(victims)):
        household.act(min(victims, key=lambda v: household.kills[v] / victims.count(v)))
        household.check()
        wait_for(lambda: home.run("list", status=None).returncode == 0, "the router")
    print(dict(household.kills), len(household.messages), "acknowledged messages")
    assert household.crossings and household.approved


def test_a_killed_supervisor_leaves_no_half_built_cell(home):
    """This bwrap stops where the real one's child waits for its parent, and holds a pipe open."""
    os.mkfifo(home.root / "held")
    (home.folder / "bwrap").write_text(f"#!/bin/sh\n/bin/sleep 30 >{home.root}/held & wait\n")
    (home.folder / "bwrap").chmod(0o755)
    home.run("down")
    supervisor = subprocess.Popen(
        [LIBEXEC / "airlock-supervisor"], env=home.env | {"PATH": str(home.folder)}
    )
    with open(home.root / "held") as held:
        supervisor.kill()
        supervisor.wait()
        assert select.select([held], [], [], 20)[0], "its child is still there"


class SmallDisk:
    """Puts the home on a tmpfs that only its own commands see."""

    def __init__(self, home):
        self.home = home
        home.run("down")
        script = (
            'cp -a "$0" "$0.copy" && mount -t tmpfs -o size=4m,mode=700 none "$0" && '
            'cp -a "$0.copy/." "$0" && echo ready && exec cat'
        )
        self.holder = subprocess.Popen(
            [
                "unshare",
                "--map-current-user",
                "--keep-caps",
                "--mount",
                "sh",
                "-c",
                script,
                home.state,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        assert self.holder.stdout.readline() == b"ready\n"
        enter = f"nsenter --target {self.holder.pid} --user --mount --preserve-credentials"
        self.program, home.program = home.program, home.root / "airlock-on-the-small-disk"
        home.program.write_text(f'#!/bin/sh\nexec {enter} {self.program} "$@"\n')
        home.program.chmod(0o755)
        self.filler = Path(f"/proc/{self.holder.pid}/root{home.state}/filler")

    def fill(self):
        with pytest.raises(OSError, match="No space"):
            self.filler.write_bytes(bytes(8 << 20))

    def close(self):
        self.home.run("down")
        self.home.program = self.program
        self.holder.communicate()


@pytest.fixture
def waiting(home):
    return draft_of(home, "Find a dentist")


@pytest.fixture
def disk(home, waiting):
    disk = SmallDisk(home)
    yield disk
    disk.close()


def nothing_crosses(home, draft, web_model, cure):
    for failed in approve(home, draft, status=1), home.json("ask", "--web", "Hello", status=1):
        assert cure in failed["error"]["message"], failed
    assert web_model.completions == []
    home.run("audit", "verify")
    home.run("backup", home.root / "rescued")


def it_crosses_now(home, draft, web_model):
    approve(home, draft)
    assert len(web_model.completions) == 1
    assert home.json("audit", "verify")["approvals"] == 1


@pytest.mark.parametrize("first", ["up", "down"])
def test_a_full_disk_gives_a_clear_error_and_no_crossing(home, waiting, disk, web_model, first):
    home.run(first)
    disk.fill()
    nothing_crosses(home, waiting, web_model, "space")
    disk.filler.unlink()
    it_crosses_now(home, waiting, web_model)


def test_so_does_a_read_only_state_folder(home, waiting, web_model):
    home.run("down")
    program, home.program = home.program, home.root / "airlock-read-only"
    home.program.write_text(
        f'#!/bin/sh\nexec bwrap --dev-bind / / --ro-bind {home.state} {home.state} {program} "$@"\n'
    )
    home.program.chmod(0o755)
    nothing_crosses(home, waiting, web_model, "read-only")
    home.program = program
    it_crosses_now(home, waiting, web_model)
