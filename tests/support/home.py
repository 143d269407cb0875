"""One person's Airlock, in a folder of the test's."""

import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

from support.build import BUILD, PROGRAM

COPIES = None  # a folder, in a test run
SANITIZER = {}  # its variables, in the present test

# What runs between turns.
IDLE = ["airlock-router", "airlock-supervisor", "airlock-warden"]
# And after a web turn, for the scan of the next.
WAITING_SCANNER = ["airlock-cell", "airlock-warden", "bwrap", "bwrap", "scanner"]


def wait_for(condition, what="the condition", seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.02)
    return value


class Home:
    def __init__(self, root):
        self.root = Path(root)
        self.path = self.root / "home"
        self.folder = self.root / "Documents"
        self.folder.mkdir(parents=True, exist_ok=True)
        self.state = self.path / "state"
        self.settings = self.path / "config/airlock.conf"
        self.program = PROGRAM
        self.env = {
            "PATH": "/usr/bin:/bin",
            "HOME": str(self.root),
            "AIRLOCK_HOME": str(self.path),
            "AIRLOCK_INTERLOCK": str(self.root),  # so that tests can run side by side
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            **SANITIZER,
        }

    def start(self, *words, **more):
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        command = [self.program, *map(str, words)]
        return subprocess.Popen(command, env=self.env, **{**pipes, "encoding": "utf-8", **more})

    def run(self, *words, status=0, input=b""):
        """Runs a command and checks its exit status, unless that is None."""
        input = input.encode() if isinstance(input, str) else input
        command = [self.program, *map(str, words)]
        done = subprocess.run(command, env=self.env, input=input, capture_output=True)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        assert "Sanitizer" not in done.stderr, done.stderr
        assert status in (None, done.returncode), f"{done.returncode}: {done.stdout}{done.stderr}"
        return done

    def json(self, *words, **more):
        return json.loads(self.run(words[0], "--json", *words[1:], **more).stdout)

    def set_up(self, local_model, web_model, *folders):
        models = ["--model-url", local_model.url, "--web-model-url", web_model.url]
        self.run("init", *models, "--model", "test", *(f"--folder={path}" for path in folders))
        self.borrow_copies("plain")
        return self

    def borrow_copies(self, kind):
        """The web side's copies take a second to make, so a run's homes share them in turn."""
        link = self.path / "data/web-copies"
        if COPIES is None or (link.exists() and not link.is_symlink()):
            return
        (COPIES / kind).mkdir(exist_ok=True)
        link.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        link.unlink(missing_ok=True)
        link.symlink_to(COPIES / kind)

    def set(self, key, *values):
        self.run("config", "set", key, *values)

    def database(self):
        return closing(sqlite3.connect(self.state / "store/airlock.db", isolation_level=None))

    def records(self, kind=None):
        """The audit log as the database has it: (kind, conversation, facts)."""
        with self.database() as db:
            rows = db.execute("SELECT kind, conversation, facts FROM audit ORDER BY seq").fetchall()
        return [(k, c, json.loads(facts)) for k, c, facts in rows if kind in (None, k)]

    def processes(self):
        """The service's processes, as (pid, program)."""
        for pid in self.json("status")["pids"]:
            with suppress(OSError):  # it has just ended
                program = Path(f"/proc/{pid}/cmdline").read_text().partition("\0")[0]
                yield pid, os.path.basename(program)

    def programs(self):
        return sorted(program for _, program in self.processes())

    def is_idle(self):
        return self.programs() in (IDLE, sorted(IDLE + WAITING_SCANNER))

    def own_prefix(self):
        """Switches to a copy of the installed files, in which a test may replace some."""
        prefix = self.root / "prefix"
        if not prefix.exists():
            self.run("down")
            for part in ("bin", "libexec", "share"):
                shutil.copytree(BUILD / part, prefix / part, copy_function=link_or_copy)
            self.program = prefix / "bin/airlock"
        return prefix

    def replace(self, name, text):
        """Replaces one installed file, such as a program that runs in cells."""
        path = self.own_prefix() / name
        path.unlink(missing_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        if (self.path / "data/web-copies").is_symlink():
            self.borrow_copies("replaced")

    def close(self):
        self.run("down")
        log = self.state / "service.log"
        said = log.read_text(errors="replace") if log.exists() else ""
        assert "Sanitizer" not in said and "runtime error" not in said, said


def link_or_copy(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
