"""Nothing acknowledged is lost, whatever dies and whatever the disk does.

The long run is `./run bench crashes`.
"""

import itertools
import os
import select
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from support.build import LIBEXEC
from support.history import approve, draft_of
from support.home import wait_for
from support.killing import AIMS, Household
from support.small_disk import SmallDisk


@pytest.mark.timeout(300)
def test_any_process_may_be_killed_at_any_point(home, web_model):
    with Household(home, web_model, seed=1) as household:
        household.run(kills=len(AIMS))
    assert household.crossings and household.approved


def killed_at(home, call, nth, *words):
    """Kills whichever process of the command makes that system call for the nth time."""
    strace = ["strace", "-f", "-o", os.devnull, "-e", f"trace={call}"]
    command = [*strace, "-e", f"inject={call}:signal=KILL:when={nth}", home.program, *words]
    env = home.env | {"ASAN_OPTIONS": "detect_leaks=0"}  # the leak check traces too
    return subprocess.run(command, env=env, capture_output=True).returncode != 0


def test_a_killed_restore_is_finished_or_undone(stored):
    backup, first = stored.root / "backup", stored.root / "first"
    stored.run("backup", backup)
    stored.run("down")
    old = stored.settings.read_text()
    stored.settings.write_text(old + "# later\n")
    (stored.state / "later").touch()
    shutil.copytree(stored.path, first, ignore=shutil.ignore_patterns("run"))
    keys, ends = (stored.state / "keys/public/person-sign").read_bytes(), []
    for nth in itertools.count(1):
        shutil.rmtree(stored.path)
        shutil.copytree(first, stored.path)
        if not killed_at(stored, "/^rename", nth, "restore", backup):
            break
        stored.run("init")
        with stored.database() as db:
            (restored,) = db.execute("SELECT count(*) FROM audit WHERE kind = 'restore'").fetchone()
        assert (stored.settings.read_text() == old) == restored
        assert (stored.state / "later").exists() != restored
        assert len(list(stored.state.glob("replaced-*/later"))) == restored
        assert (stored.state / "keys/public/person-sign").read_bytes() == keys
        assert list(stored.state.glob("scratch/*/notes.txt"))
        assert not list(stored.path.glob("*/restoring"))
        ends.append(restored)
    assert ends[0] == 0 and set(ends[1:]) == {1} and len(ends) > 10


def test_the_service_finishes_a_killed_restore_too(stored):
    stored.run("backup", stored.root / "backup")
    stored.run("down")
    assert killed_at(stored, "/^rename", 5, "restore", stored.root / "backup")
    with subprocess.Popen([LIBEXEC / "airlock-supervisor"], env=stored.env) as supervisor:
        try:
            wait_for(lambda: not (stored.state / "restoring").exists())
        finally:
            supervisor.terminate()
    assert stored.json("audit", "verify")["approvals"] == 1 and stored.records("restore")


@pytest.fixture(params=["a disk", "a disk with no nameless files"])
def target(request, tmp_path):
    folder = tmp_path / "target"
    folder.mkdir()
    if request.param == "a disk":
        yield folder
        return
    subprocess.run(["bindfs", "--no-allow-other", folder, folder], check=True)
    try:
        with pytest.raises(OSError, match="not supported"):
            os.open(folder, os.O_TMPFILE | os.O_RDWR)
        yield folder
    finally:
        subprocess.run(["fusermount", "-uz", folder], check=True)


def test_a_killed_backup_or_export_leaves_nothing(stored, target):
    stored.run("up")
    for words in ["backup"], ["audit", "export"]:
        assert killed_at(stored, "fsync", 1, *words, target / "copy")
        wait_for(lambda: not os.listdir(target), "an empty folder", seconds=10)
        stored.run(*words, target / "copy")
        assert os.listdir(target) == ["copy"]
        (target / "copy").unlink()


def blank(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as db:
        db.execute("VACUUM")


LOSSES = {
    "emptied": lambda path: path.write_bytes(b""),
    "deleted": Path.unlink,
    "deleted with its folder": lambda path: shutil.rmtree(path.parent),
    "blank": blank,
}


@pytest.mark.parametrize(
    "loss, running", [*((loss, "down") for loss in LOSSES), ("emptied", "up"), ("deleted", "up")]
)
def test_a_lost_database_does_not_start_a_fresh_home(home, web_model, loss, running):
    home.run("backup", home.root / "backup")
    home.run(running)
    LOSSES[loss](home.state / "store/airlock.db")
    for words in ["ask", "--web", "Hello"], ["audit", "search", "Hello"]:
        assert "missing or was emptied" in home.run(*words, status=1).stderr
    assert web_model.completions == []
    home.run("restore", home.root / "backup")
    home.run("audit", "verify")


def test_starting_over_is_asked_for_and_only_for_a_lost_home(stored):
    """The first release's homes are known too, before this one has ever started in them."""
    assert "intact" in stored.run("restore", "--start-over", status=3).stderr
    (stored.state / "store/airlock.db").write_bytes(b"")
    assert "--start-over" in stored.run("list", status=1).stderr
    assert "missing or was emptied" in stored.run("doctor", status=1).stdout
    stored.run("restore", "--start-over")
    assert stored.json("list") == [] and list(stored.state.glob("replaced-*/scratch/*/notes.txt"))


def test_lost_keys_are_not_replaced_in_silence(stored):
    shutil.rmtree(stored.state / "keys")
    for command in "list", "init":
        assert "keys are missing" in stored.run(command, status=1).stderr
    stored.run("restore", "--start-over")
    stored.run("init")
    assert stored.json("audit", "verify")["records"] == 1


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
    if cure == "read-only":
        home.run("backup", home.root / "sealed", "--encrypt", input="open sesame\n")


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
