"""Runs the airlock's worker outside a cell, on the tests' own data."""

import json
import sqlite3
import subprocess
from contextlib import closing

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


def write_index(folder, files, unindexed=()):
    """The part of the files' index that the scan reads."""
    with closing(sqlite3.connect(folder / "index.db")) as db, db:
        db.executescript("CREATE TABLE corpus(path, text); CREATE TABLE unindexed(path)")
        db.executemany("INSERT INTO corpus VALUES (?, ?)", files)
        db.executemany("INSERT INTO unindexed VALUES (?)", [(path,) for path in unindexed])
    return folder
