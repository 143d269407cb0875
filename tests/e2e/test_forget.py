"""What is forgotten is in no byte of any file, and the log still verifies."""

import random
import re

from support.history import approve, draft_of, open_stored_home
from support.home import wait_for
from support.stand_in import stand_in


def traces(home, pattern=rb"midwife[a-z]+"):
    files = [path for path in home.path.rglob("*") if path.is_file()]
    return {found.decode() for path in files for found in re.findall(pattern, path.read_bytes())}


def test_a_conversation_goes_with_its_drafts_and_working_files(new_home):
    home = open_stored_home(new_home)
    talk = home.records("move")[0][1]
    home.run("up")
    with home.database() as db:
        assert db.execute("SELECT * FROM unwiped").fetchall() == []  # it came by migration
        db.execute("UPDATE conversations SET title = 'midwifetitle' WHERE id = ?", [talk])
    places = "question answer denied original scratch title".split()
    assert all(traces(home, f"midwife{place}".encode()) for place in places)
    told = home.run("forget", talk).stdout
    assert "2 messages and 2 web requests" in told and "Backups" in told
    assert traces(home) == set()
    home.run("show", talk, status=1)
    home.run("audit", "verify")
    crossing = home.json("audit", "search", "insurance in Oregon")[0]
    assert "not kept" in home.json("audit", "show", crossing["seq"])["original"]

    home.run("forget", talk)
    assert [owner for _, owner, _ in home.records("forget")].count(talk) == 1
    for unknown in "0123456789abcdef", "../keys", "":
        assert "no such" in home.run("forget", unknown, status=1).stderr


def test_a_files_draft_goes_with_all_its_edits(home):
    first = draft_of(home, "Find a midwifefirst", "midwifename.txt")
    second = home.json("draft", "--edit", first["draft"], "Find a midwifesecond")
    home.run("draft", "--edit", second["draft"], "Find a midwifethird")
    other = draft_of(home, "Find a dentist <!-- dentistnote -->")
    assert all(traces(home, b"midwife" + end) for end in (b"first", b"second", b"third", b"name"))
    home.run("forget", second["draft"])
    assert traces(home) == set() and traces(home, b"dentistnote")
    home.run("forget", approve(home, other)["conversation"])
    assert not traces(home, b"dentistnote") and home.json("audit", "search", "dentist")
    home.run("audit", "verify")


def test_the_copy_that_a_move_made_is_named(home):
    local, web = (home.json("ask", side, "Hello")["conversation"] for side in ("--local", "--web"))
    home.run("move", web, "--into", local)
    assert f"moved into conversation {local}" in home.run("forget", web).stdout
    assert len(home.json("show", local)["messages"]) == 4
    home.run("audit", "verify")


def test_what_was_moved_in_goes_too_unless_it_has_gone_on(home):
    local = home.json("ask", "--local", "Hello")["conversation"]
    ended, went_on = (home.json("ask", "--web", "Hello")["conversation"] for _ in range(2))
    for talk in ended, went_on:
        home.run("move", talk, "--into", local)
    home.run("ask", "--in", went_on, "More")
    (home.state / "unsent").mkdir()
    (home.state / "unsent" / ended).write_text("dentistnote")
    assert "1 message and" in home.run("forget", local).stdout
    assert [talk["conversation"] for talk in home.json("list")] == [went_on]
    assert not traces(home, b"dentistnote")
    home.run("audit", "verify")


def test_a_file_that_cannot_be_erased_is_reported_and_tried_again(home):
    talk, other = (home.json("ask", "--local", "Hello")["conversation"] for _ in range(2))
    obstacle = home.state / "unsent" / talk
    obstacle.mkdir(parents=True)
    assert "forget it again" in home.run("forget", talk, status=1).stderr
    home.run("forget", other)
    assert home.json("list") == []
    obstacle.rmdir()
    obstacle.write_text("midwifeunsent")
    home.run("forget", talk)
    assert traces(home) == set() and list((home.state / "scratch").iterdir()) == []


def test_several_at_once_and_one_whose_agent_is_still_writing(home):
    talks = [home.json("ask", "--local", "Hello")["conversation"] for _ in range(3)]
    stand_in(
        home, "for n in range(20000):\n open(str(n), 'w').write('midwifenote')\ntime.sleep(99)"
    )
    turn = home.start("ask", "--in", talks[0], "Write")
    wait_for((home.state / "scratch" / talks[0] / "100").exists, "the agent's files")
    commands = [home.start("forget", talk) for talk in talks * 2]
    assert [command.communicate()[1] for command in commands] == [""] * 6
    assert "Stopped" in turn.communicate()[1]
    assert list((home.state / "scratch").iterdir()) == []


def test_no_stale_copy_stays_where_rows_changed_page(home):
    """Deleting rows moves their neighbours, which leaves copies that secure_delete misses."""
    chance = random.Random(1)
    home.run("up")
    with home.database() as db:
        db.executescript("PRAGMA secure_delete = ON; PRAGMA foreign_keys = ON; BEGIN")
        for n in range(8):
            db.execute(
                "INSERT INTO conversations (id, side, title, created, updated, topic) "
                "VALUES (?, 'local', '', 1, 1, '')",
                [f"{n:016}"],
            )
        for n in (chance.randrange(8) for _ in range(6000)):
            db.execute(
                "INSERT INTO messages (conversation, role, side, time, text) "
                "VALUES (?, 'user', 'local', 1, ?)",
                [f"{n:016}", f"secret{n} " * chance.randrange(1, 40)],
            )
        db.execute("COMMIT")
    for n in range(7):
        home.run("forget", f"{n:016}")
        assert traces(home, rb"secret\d ") == {f"secret{kept} " for kept in range(n + 1, 8)}
