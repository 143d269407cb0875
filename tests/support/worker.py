"""Runs the airlock's worker outside a cell, on the tests' own data."""

import json
import os
import subprocess
from pathlib import Path

from support.build import BUILD, LIBEXEC, ROOT
from support.wire import pb

TABLES = BUILD / "share/airlock/tables"


class Refused(Exception):
    def __init__(self, status, failure):
        super().__init__(f"{failure.message} {failure.detail}")
        self.status = status


def work(kind, text="", *, folder=ROOT / "tests/cases", tables=TABLES, **fields):
    """`folder` stands for both the index's folder and the never-send list's."""
    program = "scanner" if kind == "CHECK_TYPED" else "worker"
    done = subprocess.run(
        [LIBEXEC / "cell" / program, tables, folder, folder],
        input=pb.Work(kind=kind, text=text, **fields).SerializeToString(),
        capture_output=True,
    )
    assert not done.stderr, done.stderr.decode(errors="replace")
    if done.returncode != 0:
        raise Refused(done.returncode, pb.Failure.FromString(done.stdout))
    return pb.Worked.FromString(done.stdout)


def cases(name):
    lines = (ROOT / "tests/cases" / name).read_text().splitlines()
    return [json.loads(line) for line in lines]


def write_index(folder, files):
    """A real index of (path, text) pairs."""
    system = [f"/{name}" for name in ["usr", "lib", "lib64", "etc"] if Path(f"/{name}").exists()]
    mounts = [word for path in system for word in ["--ro-bind", path, path]]
    mounts += ["--dev", "/dev", "--ro-bind", "/proc", "/proc", "--bind", folder, "/index"]
    mounts += ["--ro-bind", TABLES, "/airlock-tables"]
    mounts += ["--ro-bind", BUILD / "tests/fill_index", "/fill"]
    with subprocess.Popen(["bwrap", *mounts, "/fill"], stdin=subprocess.PIPE) as filler:
        for path, text in files:
            filler.stdin.write(os.fsencode(path) + b"\0" + text.encode() + b"\0")
    assert filler.returncode == 0
    return folder
