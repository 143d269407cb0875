"""Using a home while its processes are killed at random, and checking that nothing is lost."""

import ctypes
import fcntl
import json
import os
import random
import select
import shutil
import signal
import struct
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from support.history import approve, draft_of
from support.home import wait_for
from support.servers import say

SERVICE = ["airlock-router", "airlock-supervisor"]
IN_A_TURN = ["airlock-warden", "airlock-model-broker", "airlock-cell", "bwrap", "assistant"]
# What is being done, and which program is killed meanwhile.
AIMS = [
    *((act, victim) for act in ("approve", "ask") for victim in ["airlock", *SERVICE]),
    *(("turn", victim) for victim in IN_A_TURN),
    *((act, victim) for act in ("move", "forget") for victim in ["airlock", *SERVICE]),
    *(("import", victim) for victim in ["airlock-admin", "importer", *SERVICE]),
    *(("backup", victim) for victim in ["airlock", "airlock-admin", "airlock-router"]),
    *(("restore", victim) for victim in ["airlock", "airlock-admin", "airlock-supervisor"]),
]
PR_SET_CHILD_SUBREAPER = 36


def supervisor_of(home):
    """Or the restore that holds its lock."""
    with open(home.state / "run/lock") as lock:
        asked = struct.pack("hhqqi", fcntl.F_WRLCK, 0, 0, 0, 0)
        kind, _, _, _, pid = struct.unpack("hhqqi", fcntl.fcntl(lock, fcntl.F_GETLK, asked))
    return [] if kind == fcntl.F_UNLCK else [pid]


def children_of(pid):
    return [int(child) for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]


def family(pids):
    """These processes and all that descend from them, as (pid, program)."""
    for pid in pids:
        with suppress(OSError):
            program = Path(f"/proc/{pid}/cmdline").read_text().partition("\0")[0]
            yield pid, os.path.basename(program)
            yield from family(children_of(pid))


class Household:
    """Does things, with a kill in the middle, and remembers what it was told had been done.

    Use it in a `with`. Meanwhile orphans fall to this process, so that none goes unseen.
    """

    def __init__(self, home, web_model, seed, seconds=None):
        self.home, self.random = home, random.Random(seed)
        self.seconds = {} if seconds is None else seconds  # that each sort of command takes
        self.kills, self.serial = Counter(), 0
        self.messages, self.moved, self.on_web, self.approved = set(), set(), [], []
        self.crossings, self.unrecorded = Counter(), []
        self.backups, self.restores = home.root / "backups", 0
        self.saved = None  # the last backup, the messages that it holds, and a waiting draft
        self.backups.mkdir()
        web_model.fallback = self.arrive
        # The leak checker is a child with its program's name. Killed, it leaves that one hanging.
        home.env["ASAN_OPTIONS"] = "detect_leaks=0"

    def __enter__(self):
        self.strangers = children_of(os.getpid())
        self.home.run("down")
        assert ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) == 0
        self.home.run("up")
        return self

    def __exit__(self, failed, *_):
        try:
            self.home.run("down")
            if not failed:
                wait_for(lambda: not self.orphans(), "the last processes to end", seconds=20)
        finally:
            ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 0, 0, 0, 0)

    def orphans(self):
        """Those that still run, the supervisor aside. The others are collected."""
        ours = set(children_of(os.getpid())) - {*self.strangers, *supervisor_of(self.home)}
        return [pid for pid in ours if os.waitpid(pid, os.WNOHANG)[0] == 0]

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
                    os.kill(self.random.choice(found), signal.SIGKILL)
                    self.kills[self.aim] += 1
                return
            time.sleep(0.001)

    def attempt(self, victim, *words):
        """The first of each sort is left alone, to see how long it takes."""
        sort, started = words[1] if words[0] == "ask" else words[0], time.monotonic()
        command = self.home.start(*words, "--json")
        kills = self.kills.total()
        if victim and sort in self.seconds:
            select.select([command.stdout], [], [], self.random.random() * self.seconds[sort])
            self.kill(command, victim)
        out, said = command.communicate(timeout=60)
        assert "Sanitizer" not in said and command.returncode in (0, 1, -signal.SIGKILL), said
        if self.kills.total() == kills:
            assert command.returncode == 0, out + said
            self.seconds[sort] = time.monotonic() - started
        return command.returncode == 0, json.loads(out) if out.endswith("\n") else {}

    def do_ask(self, victim, side=None):
        text, side = self.fresh_text(), side or self.random.choice(["--web", "--local"])
        done, told = self.attempt(victim, "ask", side, text)
        if talk := told.get("conversation"):
            self.messages |= {(talk, text), (talk, "Done." if done else text)}
            self.on_web += [talk] * (side == "--web")

    def do_approve(self, victim):
        """Often of a draft that waits in the last backup too."""
        draft = self.saved.pop("draft", None) if self.saved else None
        draft = draft or draft_of(self.home, self.fresh_text())
        _, told = self.attempt(victim, "approve", draft["draft"], "--digest", draft["digest"])
        self.wait_for_router()
        again = approve(self.home, draft, status=3 if told.get("conversation") else None)
        self.approved.append(draft)
        if talk := told.get("conversation") or again.get("conversation"):
            self.messages.add((talk, draft["text"]))
            self.on_web.append(talk)

    def do_turn(self, victim):
        self.random.choice([self.do_approve, self.do_ask, self.do_ask])(victim)

    def do_move(self, victim):
        if not self.on_web:
            self.do_ask(None, "--web")
        talk = self.on_web.pop()
        if self.attempt(victim, "move", talk)[0]:
            self.moved.add(talk)

    def import_some(self, victim):
        """All of one export come in one transaction, or none."""
        texts = [self.fresh_text() for _ in range(3)]
        chats = [{"messages": [{"role": "user", "content": text}]} for text in texts]
        path = self.home.root / "chats.jsonl"
        path.write_text("".join(json.dumps(chat) + "\n" for chat in chats))
        done, _ = self.attempt(victim, "import", path)
        self.wait_for_router()
        rows = [row for row in self.stored_messages() if row[1] in texts]
        assert len(rows) == 3 if done else len(rows) in (0, 3)
        return rows

    def do_import(self, victim):
        self.messages.update(self.import_some(victim))

    def do_forget(self, victim):
        """Once it has begun, it ends with the text in no file, even if nobody asks again."""
        (talk, text), *others = self.import_some(None)
        self.messages.update(others)
        scratch = self.home.state / "scratch" / talk
        scratch.mkdir(parents=True)
        (scratch / "notes.txt").write_text(text)
        done, told = self.attempt(victim, "forget", talk)
        # The eraser has the supervisor's name. If it alone dies, the next start does its work.
        if "not all erased" in told.get("error", {}).get("message", ""):
            self.home.run("down")
        self.wait_for_router()

        def is_wiped():
            store = (self.home.state / "store").glob("airlock.db*")
            return not scratch.exists() and all(text.encode() not in p.read_bytes() for p in store)

        if (talk, text) in self.stored_messages():
            assert not done and scratch.exists()
        else:
            assert is_wiped() if done else wait_for(is_wiped, "the wipe", seconds=20)

    def do_backup(self, victim):
        """One that is there at all is whole: it is the one that the next restore uses."""
        draft = self.saved.get("draft") if self.saved else None
        draft = draft or draft_of(self.home, self.fresh_text())
        path = self.backups / "new"
        done, _ = self.attempt(victim, "backup", path)
        assert set(os.listdir(self.backups)) <= {"new", "last"} and (path.exists() or not done)
        if path.exists():
            path.rename(self.backups / "last")
            self.saved = {"messages": set(self.messages), "on_web": list(self.on_web)}
            self.saved["draft"] = draft

    def do_restore(self, victim):
        if not self.saved:
            self.do_backup(None)
        sign = self.home.settings.with_name("made-since-the-backup")
        sign.touch()
        done, _ = self.attempt(victim, "restore", self.backups / "last")
        self.wait_for_router()
        restores = self.home.records("restore")
        happened = len(restores) > self.restores
        assert happened >= done and sign.exists() != happened
        assert all(facts["complete"] for _, _, facts in restores)
        assert not list(self.home.path.glob("*/restoring"))
        sign.unlink(missing_ok=True)
        self.restores = len(restores)
        if happened:
            self.messages = set(self.saved["messages"])
            self.on_web = [talk for talk in self.saved["on_web"] if talk in self.on_web]
        for aside in self.home.path.glob("*/replaced-*"):
            shutil.rmtree(aside)

    def wait_for_router(self):
        wait_for(lambda: not self.orphans(), "orphans to end", seconds=20)
        wait_for(lambda: self.home.run("drafts", status=None).returncode == 0, "the router")

    def stored_messages(self):
        with self.home.database() as db:
            return set(db.execute("SELECT conversation, text FROM messages"))

    def check(self):
        """The log's own check also sees a used draft that waits again, and a move undone."""
        self.home.run("audit", "verify")
        assert self.stored_messages() >= self.messages
        records = self.home.records()
        assert {talk for kind, talk, _ in records if kind == "move"} >= self.moved
        assert {facts.get("text") for _, _, facts in records} >= set(self.crossings)
        approvals = Counter(facts["draft"] for kind, _, facts in records if kind == "approve")
        assert all(approvals[draft["draft"]] <= 1 for draft in self.approved)
        assert self.unrecorded == [] and set(self.crossings.values()) <= {1}

    def run(self, kills):
        """Each aim gets its turn, until so many kills have hit."""
        while self.kills.total() < kills:
            self.aim = min(self.random.sample(AIMS, len(AIMS)), key=lambda aim: self.kills[aim])
            act, victim = self.aim
            getattr(self, f"do_{act}")(victim)
            if act not in ("approve", "import", "forget", "restore"):  # which have waited
                self.wait_for_router()
            self.check()
