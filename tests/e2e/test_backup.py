"""Backups, restores, and homes from other versions."""

import hashlib
import os
import sqlite3
import stat
import threading
from contextlib import closing
from functools import partial

import pytest
from support.history import STORED_HOMES, approve, open_stored_home
from support.home import Home, wait_for
from support.servers import Response, say


@pytest.fixture
def other(tmp_path):
    home = Home(tmp_path / "other")
    yield home
    home.close()


def files_of(home, *patterns):
    paths = [path for pattern in patterns for path in home.path.glob(pattern) if path.is_file()]
    return {str(path.relative_to(home.path)): path.read_bytes() for path in paths}


@pytest.mark.parametrize("name", sorted(path.name for path in STORED_HOMES.iterdir()))
def test_a_stored_home_opens_and_goes_on(new_home, local_model, web_model, name):
    home = open_stored_home(new_home, name)
    home.set_up(local_model, web_model)
    assert home.json("audit", "verify")["approvals"] == 1
    talk = home.json("search", "midwifequestion")[0]["conversation"]
    assert home.json("show", talk)["messages"][-1]["text"] == "midwifeanswer"
    approve(home, *home.json("drafts"))
    assert web_model.completions[0]["messages"][-1]["content"] == "Find a quiet dishwasher"
    assert home.json("audit", "verify")["approvals"] == 2


def test_a_backup_brings_all_back_to_a_fresh_home(stored, other):
    backup, scratch = stored.root / "a backup?.db", next((stored.state / "scratch").iterdir())
    stored.set("web.search_key", "secretkey")
    stored.run("never-send", "add", "Hawthorn Lane")
    (scratch / "deep/er").mkdir(parents=True)
    (scratch / "deep/er" / os.fsdecode(b"odd\xff\nname")).write_bytes(os.urandom(1_200_000))
    (scratch / "empty").touch()
    (stored.folder / "household.txt").write_text("not for the backup")
    (scratch / "link").symlink_to(stored.folder)
    os.mkfifo(scratch / "pipe")
    assert stored.json("backup", backup)["left_out"] == 2
    made = backup.read_bytes()
    assert backup.stat().st_mode & 0o777 == 0o600 and b"not for the backup" not in made
    assert "exists" in stored.run("backup", backup, status=1).stderr and backup.read_bytes() == made

    assert other.json("restore", backup)["replaced"] == []
    (scratch / "link").unlink()
    whole = [
        "config/*",
        *(f"state/{part}/**/*" for part in ("keys", "secrets", "never-send", "scratch")),
    ]
    assert files_of(other, *whole) == files_of(stored, *whole)
    assert all(path.stat().st_mode & 0o077 == 0 for path in other.path.rglob("*"))
    seed = (stored.state / "keys/person/sign").read_bytes()
    assert seed in made and seed not in (other.state / "store/airlock.db").read_bytes()
    assert other.json("list") == stored.json("list") and other.json("audit", "verify")["ok"]
    records = stored.json("audit", "list")
    assert other.json("audit", "list")[: len(records)] == records


def test_a_backup_of_the_first_release_restores(stored, other):
    """Made here as that release made it, with its schema."""
    backup = stored.root / "backup"
    with stored.database() as db, closing(sqlite3.connect(backup)) as copy:
        db.backup(copy)
        copy.execute("PRAGMA journal_mode = OFF")
        copy.execute("CREATE TABLE backup_files (path, mode, at, bytes)")
        for path in sorted(stored.path.glob("*/**/*")):
            name, mode = str(path.relative_to(stored.path)), path.stat().st_mode
            content = b"" if path.is_dir() else path.read_bytes()
            rows = [(name, mode, 0, content), (name, mode, len(content), b"")]
            if not name.startswith("state/store"):
                copy.executemany("INSERT INTO backup_files VALUES (?, ?, ?, ?)", rows)
        copy.commit()
    body = backup.read_bytes()
    backup.write_bytes(body + hashlib.blake2b(body, digest_size=32).digest())
    stored.run("audit", "export")
    for home in other, stored:
        assert home.json("restore", backup)["complete"] == (home is stored)
        assert home.json("search", "midwifequestion") and home.json("audit", "verify")["ok"]


def test_an_encrypted_backup_shows_nothing_and_opens_only_as_it_was_made(stored, other):
    backup, bad, words = stored.root / "backup", stored.root / "bad", "four wörds are enough\n"
    stored.run("backup", backup, "--encrypt", input="\n", status=2)
    assert stored.json("backup", backup, "--encrypt", input=words)["encrypted"]
    good, seed = backup.read_bytes(), (stored.state / "keys/person/sign").read_bytes()
    assert [text for text in (seed, b"midwife", b"SQLite") if text in good] == []

    before = files_of(stored, "config/**/*", "state/keys/**/*", "state/re*/**/*"), stored.records()
    header, part = good.index(b"\n") + 1 + 16 + 24 + 17, 65536 + 17
    for content, typed, status, complaint in [
        (good, "", 3, "needs your passphrase"),
        (good, "another\n", 3, "not this backup's passphrase"),
        (good[:40], words, 1, "cut short"),
        (good[: header + part], words, 1, "cut short"),
        (good[:-9] + bytes([good[-9] ^ 1]) + good[-8:], words, 1, "changed"),
        (good + b"x", words, 1, "changed"),
        (good.replace(b"backup 1", b"backup 2"), words, 1, "newer version"),
    ]:
        bad.write_bytes(content)
        assert complaint in stored.run("restore", bad, input=typed, status=status).stderr
    after = files_of(stored, "config/**/*", "state/keys/**/*", "state/re*/**/*"), stored.records()
    assert after == before

    assert other.json("restore", backup, input=words)["verified"]
    assert other.json("list") == stored.json("list")
    assert files_of(other, "state/scratch/*/*") == files_of(stored, "state/scratch/*/*")


def test_a_huge_file_of_holes_takes_no_room(stored, other):
    with open(next((stored.state / "scratch").iterdir()) / "holes", "wb") as holes:
        holes.truncate(1 << 36)
    stored.run("backup", stored.root / "backup")
    assert (stored.root / "backup").stat().st_size < 1 << 20
    other.run("restore", stored.root / "backup")
    assert next(other.state.glob("scratch/*/holes")).stat().st_size == 1 << 36


def test_both_are_safe_while_the_service_runs(home, web_model):
    go_on, backup = threading.Event(), home.root / "backup"
    web_model.script = [Response([go_on, *say("Later").parts])]
    asking = home.start("ask", "--web", "Before")
    wait_for(lambda: web_model.completions)
    home.run("backup", backup)
    go_on.set()
    assert "Later" in asking.communicate()[0]
    home.run("ask", "--web", "After")

    aside = home.json("restore", backup)["replaced"][-1]
    assert [talk["title"] for talk in home.json("list")] == ["Before"]
    home.run("ask", "--web", "Again")
    home.run("audit", "verify")
    with closing(sqlite3.connect(f"{aside}/store/airlock.db")) as replaced:
        assert ("After",) in replaced.execute("SELECT title FROM conversations").fetchall()


def altered(backup, script):
    """With its checksum made good."""
    path = backup.with_name("altered")
    path.write_bytes(backup.read_bytes()[:-32])
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)
    body = path.read_bytes()
    return body + hashlib.blake2b(body, digest_size=32).digest()


def one_more(path, mode=stat.S_IFREG):
    return f"INSERT INTO backup_files VALUES ('{path}', {mode}, 0, 'x');"


def test_an_agent_that_renames_during_a_backup_cannot_spoil_it(stored, other):
    """One name is then met twice, as a file and as a folder."""
    backup, at = stored.root / "backup", f"state/scratch/{'0' * 16}"
    stored.run("backup", backup)
    folder = partial(one_more, mode=stat.S_IFDIR)
    rows = [folder(at), one_more(f"{at}/a"), folder(f"{at}/a"), folder(f"{at}/a/b")]
    rows += [one_more(f"{at}/a/c"), folder(f"{at}/d"), one_more(f"{at}/d"), one_more(f"{at}/e")]
    backup.write_bytes(altered(backup, "".join(rows)))
    other.run("restore", backup)
    assert files_of(other, f"{at}/**/*") == {f"{at}/a": b"x", f"{at}/e": b"x"}


def test_a_link_that_leads_nowhere_is_set_aside_too(stored):
    stored.run("backup", stored.root / "backup")
    stored.settings.unlink()
    stored.settings.symlink_to(stored.root / "unmounted")
    aside = stored.json("restore", stored.root / "backup")["replaced"][0]
    assert os.readlink(f"{aside}/airlock.conf") == str(stored.root / "unmounted")


def test_only_airlocks_own_names_are_left_out(stored, other):
    for name in "running-notes", "indexes.md":
        (stored.path / "config" / name).write_text("Mine")
    stored.run("backup", stored.root / "backup")
    other.run("restore", stored.root / "backup")
    assert files_of(other, "config/**/*") == files_of(stored, "config/**/*")


def test_the_settings_and_the_state_may_share_a_folder(new_home):
    home = new_home
    del home.env["AIRLOCK_HOME"]
    home.env["XDG_CONFIG_HOME"] = home.env["XDG_STATE_HOME"] = str(home.root / "both")
    home.run("init")
    home.set("airlock.brief_bits", 90)
    home.run("backup", home.root / "backup")
    home.set("airlock.brief_bits", 80)
    home.run("restore", home.root / "backup")
    assert home.json("config")["airlock.brief_bits"] == "90" and home.json("audit", "verify")["ok"]


def test_a_bad_backup_changes_nothing(stored):
    backup, bad = stored.root / "backup", stored.root / "bad"
    stored.run("backup", backup)
    good, running = backup.read_bytes(), stored.json("status")["pids"][:2]
    before = files_of(stored, "config/**/*", "state/keys/**/*", "state/re*/**/*"), stored.records()
    outside = "state/../../escaped /escaped data/file state/./store/x state//store/x state/run/x"
    for content, complaint in [
        (b"", "not an Airlock backup"),
        (good[:-5000], "damaged"),
        (good.replace(b"midwifeanswer", b"midwifeanswar"), "checksum"),
        (altered(backup, "PRAGMA user_version = 9999"), "newer version"),
        *((altered(backup, one_more(path)), "outside the home") for path in outside.split()),
        (altered(backup, "DELETE FROM backup_files WHERE path LIKE '%keys/person/%'"), "key"),
        (altered(backup, "DELETE FROM audit WHERE seq = 4"), "record 4 is missing"),
    ]:
        bad.write_bytes(content)
        assert complaint in stored.run("restore", bad, status=1).stderr
    after = files_of(stored, "config/**/*", "state/keys/**/*", "state/re*/**/*"), stored.records()
    assert after == before and stored.json("status")["pids"][:2] == running
    assert not stored.json("restore", bad, "--unverified")["verified"]


def test_a_newer_database_is_refused_untouched(stored):
    with stored.database() as db:
        db.execute("PRAGMA user_version = 9999")
    before = files_of(stored, "state/store/airlock.db")
    backup = ["backup", stored.root / "backup"]
    for words in ["list"], ["audit", "verify"], backup, ["restore", "--start-over"]:
        assert "newer version" in stored.run(*words, status=1).stderr
    assert files_of(stored, "state/store/airlock.db") == before
