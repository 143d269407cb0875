"""Notes: kept by the person alone, in backups, really erased, and cheap once they are known."""

import json

import pytest
from support.home import Home
from support.stand_in import answer_with
from support.stored_bytes import files_with

CANARY = "Quillon is allergic to zarbleweed"


def holders(home, text):
    return [path.name for path in files_with(home.state, text)]


def texts(home):
    return [note["text"] for note in home.json("notes", "list")]


def test_a_note_is_added_changed_and_erased_from_the_disk(home):
    note = home.json("notes", "add", CANARY)
    assert (note["origin"], note["shareable"]) == ("typed", False)
    assert home.json("notes", "add", CANARY)["id"] == note["id"]
    home.run("ask", "--local", "What is Quillon allergic to?")
    assert holders(home, "zarbleweed")
    home.run("notes", "edit", note["id"], "Größe: 1,85 m, 靴 27", "--shareable")
    assert texts(home) == ["Größe: 1,85 m, 靴 27"] and not holders(home, "zarbleweed")
    home.run("notes", "remove", note["id"])
    assert texts(home) == [] and not holders(home, "1,85")
    assert home.json("notes", "remove", note["id"], status=None)["error"]["code"] == "not_found"


@pytest.mark.parametrize(("text", "cure"), [(" ", "Say what"), ("x" * 2001, "several notes")])
def test_a_bad_note_gets_a_cure(home, text, cure):
    assert cure in home.run("notes", "add", text, status=None).stderr
    assert texts(home) == []


def test_notes_are_in_a_backup(home, tmp_path):
    home.run("notes", "add", "--shareable", "State: Oregon")
    home.run("backup", tmp_path / "backup")
    other = Home(tmp_path / "other")
    try:
        other.run("restore", tmp_path / "backup")
        assert other.json("notes", "list") == home.json("notes", "list") != []
    finally:
        other.close()


def test_a_proposal_waits_for_the_person_and_goes_with_its_chat(home):
    answer_with(home, "Noted.", proposed_notes=[CANARY, "Car: Subaru"])
    talk = home.json("ask", "--local", "About us")["conversation"]
    home.run("ask", "--web", "The web side proposes nothing")
    notes = {note["text"]: note for note in home.json("notes", "list")}
    assert [(n["origin"], n["waiting"], n["source"]) for n in notes.values()] == [
        ("proposed", True, talk)
    ] * 2
    home.run("notes", "keep", notes["Car: Subaru"]["id"])
    home.run("forget", talk)
    assert texts(home) == ["Car: Subaru"] and not holders(home, "zarbleweed")


def bits_of(home, talk, picks, send=False):
    answer_with(home, json.dumps(picks))
    draft = home.json("draft", "--from", talk, "Find it")
    if send:
        home.run("approve", draft["draft"], "--digest", draft["digest"])
    return draft["bits"]


def test_only_a_shareable_note_makes_a_word_cheap(home):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    picks = {"keywords": ["Subaru Outback"]}
    full = bits_of(home, talk, picks)
    note = home.json("notes", "add", "Car: 2019 Subaru Outback")
    assert bits_of(home, talk, picks) == full > 50
    home.run("notes", "edit", note["id"], "--shareable")
    assert bits_of(home, talk, picks) < 12


def test_a_proposed_note_is_priced_in_full_until_it_has_crossed(home):
    answer_with(home, "Noted.", proposed_notes=["Car: Subaru Outback"])
    talk, other = (home.json("ask", "--local", "Hello")["conversation"] for _ in range(2))
    home.run("notes", "edit", home.json("notes", "list")[0]["id"], "--shareable")
    picks = {"keywords": ["Subaru Outback"]}
    assert bits_of(home, talk, picks) > 50
    assert bits_of(home, talk, picks, send=True) > 50, "making a draft pays for nothing"
    assert bits_of(home, other, picks) < 12
