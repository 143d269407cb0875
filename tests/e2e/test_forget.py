"""What is forgotten is in no byte of any file, and the log still verifies."""

import json
import random

import pytest
from support.history import approve, draft_of, open_stored_home, traces
from support.home import wait_for
from support.servers import call, page, say
from support.stand_in import answer_with, stand_in
from support.stored_bytes import contents_below

PASSWORD = "password: midwifesecret7"


def test_a_conversation_goes_with_its_drafts_and_working_files(new_home):
    home = open_stored_home(new_home)
    talk = home.records("move")[0][1]
    home.run("up")
    with home.database() as db:
        assert db.execute("SELECT * FROM unwiped").fetchall() == []  # it came by migration
        db.execute("UPDATE conversations SET title = 'midwifetitle' WHERE id = ?", [talk])
    places = "question answer denied original scratch title".split()
    assert all(traces(home.path, f"midwife{place}".encode()) for place in places)
    told = home.run("forget", talk).stdout
    assert "2 messages and 2 web requests" in told and "Backups" in told
    assert traces(home.path) == set()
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
    assert all(
        traces(home.path, b"midwife" + end) for end in (b"first", b"second", b"third", b"name")
    )
    home.run("forget", second["draft"])
    assert traces(home.path) == set() and traces(home.path, b"dentistnote")
    home.run("forget", approve(home, other)["conversation"])
    assert not traces(home.path, b"dentistnote") and home.json("audit", "search", "dentist")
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
    assert not traces(home.path, b"dentistnote")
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
    assert traces(home.path) == set() and list((home.state / "scratch").iterdir()) == []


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
        assert traces(home.path, rb"secret\d ") == {f"secret{kept} " for kept in range(n + 1, 8)}


@pytest.mark.parametrize("origin", ["file", "request", "plan", "edit"])
def test_a_denied_password_is_erased_with_every_edit(home, local_model, origin):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    local_model.script = [say(f"Log in with {PASSWORD}")]
    ordinary = home.json("draft", "--from", talk, "--level", "words", "Find a dentist")
    if origin == "file":
        draft = draft_of(home, f"Log in with {PASSWORD}")
    elif origin == "request":
        draft = home.json("draft", "--from", talk, "--level", "words", f"Try {PASSWORD}")
    elif origin == "plan":
        draft = home.json("draft", "--from", talk, "--level", "prose", "Go")
    else:
        first = home.json("draft", "--from", talk, "--level", "words", "Find a vet")
        draft = home.json("draft", "--edit", first["draft"], f"Try {PASSWORD}")
    edited = home.json("draft", "--edit", draft["draft"], "Find a plumber")
    home.run("deny", ordinary["draft"])
    assert traces(home.path) == {"midwifesecret"}
    home.run("deny", edited["draft"])
    assert traces(home.path) == set()
    assert "Find a dentist" in [kept["text"] for kept in home.json("drafts", "--all")]
    assert len(home.json("show", talk)["messages"]) == 2
    home.run("audit", "verify")
    home.run("forget", talk)
    home.run("audit", "verify")


def test_a_canary_for_every_way_that_text_is_stored(home, local_model, web_model, site):
    def draft(*words):
        return home.json("draft", "--from", talk, *words)

    # What the web side wrote and read, and the copies that a move and a follow-up make.
    home.set("web.allow_private", site.address)
    site.pages["/page"] = page("<title>midwifepagetitle</title><p>midwifepage</p>")
    web_model.script = [call("fetch_page", url=f"{site.url}/page"), say("midwifewebanswer")]
    web = home.json("ask", "--web", "Find a clinic")["conversation"]
    home.run("ask", "--in", web, "password: midwifestopped7", status=3)
    chat = home.root / "midwifeimportname.json"
    chat.write_text('[{"role": "user", "content": "midwifeimported"}]')
    (talk,) = home.json("import", chat)["conversations"]
    home.run("move", web, "--into", talk)
    follow_up = approve(home, draft("--level", "words", "--follow-up", "Any good?"))["conversation"]

    # Local answers: with a source, with a step, replaced, failed, saved and exported.
    letter = home.folder / "midwifefilename.txt"
    letter.write_text("The boiler is midwifesource")
    local_model.script = [say("midwifereplaced")]
    home.run("ask", "--in", talk, "What of the boiler, midwifequestion?")
    local_model.script = [call("search_files", query="midwifestep"), say("midwifeanswer")]
    home.run("retry", talk, "--again")
    attached = home.root / "midwifeattachedname.txt"
    attached.write_text("The rent is midwifeattachedtext")
    home.run("ask", "--in", talk, "--attach", attached, "And the rent?")
    home.set("outbox.folder", home.root)  # what is saved there is the person's to delete
    home.run("save", talk)
    home.run("export", talk)
    local_model.script = [page({"error": {"message": "midwifefailure"}}, status=400)]
    home.run("ask", "--in", talk, "midwifeunanswered", status=1)

    # Drafts of each origin, and in each state.
    picks = {"keywords": [*"red green blue black white pink".split(), "midwifeheld"]}
    picks["dates"] = ["midwifeinvalid"]
    local_model.fallback = say(json.dumps(picks))
    brief = draft("Find a midwiferequest")
    assert "midwifeheld" in str(brief["held_back"])
    home.run("deny", home.json("draft", "--edit", brief["draft"], "Find a midwifeedit")["draft"])
    local_model.script = [say("Find a vet <!-- midwifeoriginal -->")]
    sent = approve(home, draft("--level", "prose", "Write a midwifeplan"))["conversation"]
    draft("--level", "words", f"Try {PASSWORD}")
    document = draft_of(home, "Find a midwifedocument", "midwifedocumentname.txt")
    home.run("draft", "--edit", document["draft"], "Find a midwifedocumentedit")

    # Notes, and what lies outside the database.
    note = home.json("notes", "add", "--shareable", "Doctor: midwifenote")["id"]
    answer_with(home, "Noted.", proposed_notes=["midwifeproposed"], web_question="midwifeoffer")
    home.run("ask", "--in", talk, "Remember")
    stand_in(home, "open('kept', 'w').write('midwifescratch')\nsay('midwifepartial')\nsend(99)")
    home.run("ask", "--in", talk, "Work", status=1)
    left_behind = {
        f"unsent/{talk}": "midwifeunsent",
        f"unsent/.{talk}": "midwifehalfwritten",
        "run/editing.99999999/message.txt": "midwifeeditor",
    }
    for name, text in left_behind.items():
        (home.state / name).parent.mkdir(exist_ok=True)
        (home.state / name).write_text(text)

    stored = """pagetitle page webanswer importname imported filename source step replaced question
        answer failure unanswered held invalid request edit original plan secret document
        documentname documentedit note proposed offer scratch partial unsent halfwritten editor
        attachedname attachedtext"""
    found = b" ".join(contents_below(home.path).values())
    assert [place for place in stored.split() if f"midwife{place}".encode() not in found] == []

    letter.unlink()
    home.run("files")
    home.run("notes", "remove", note)
    for owner in document["draft"], talk:
        home.run("forget", owner)
    assert traces(home.path) == {"midwifewebanswer"}, "only the follow-up's copy is left"
    home.run("forget", follow_up)
    assert traces(home.path) == set()
    assert [talk["conversation"] for talk in home.json("list")] == [sent]
    home.run("audit", "verify")
