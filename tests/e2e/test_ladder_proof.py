"""What the known words rest on, and what the log can show of follow-ups."""

import json

import pytest
from support.history import approve
from support.servers import say
from support.stand_in import answer_with
from support.stored_bytes import files_with


def draft_with(home, talk, picks=None, request="Find it", *more):
    answer_with(home, json.dumps(picks or {}))
    return home.json("draft", "--from", talk, request, *more)


def test_nothing_that_a_local_agent_chose_is_known_before_it_has_crossed(home):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    before = draft_with(home, talk)["known_list"]

    (home.folder / "file.txt").write_text("Words in a file\n")
    home.run("notes", "add", "Secret: a private note")
    grounds = {"proposed_notes": ["Kept: quillon", "Waiting: zarble"], "web_question": "What now"}
    answer_with(home, "Words in an answer", **grounds)
    home.run("ask", "--in", talk, "Words in a question")
    (kept,) = (note for note in home.json("notes", "list") if "Kept" in note["text"])
    home.run("notes", "edit", kept["id"], "--shareable")
    home.run("deny", draft_with(home, talk, {"notes": ["Kept: quillon"]})["draft"])
    pending = draft_with(home, talk, {"keywords": ["pending"]})
    assert pending["known_list"] == draft_with(home, talk)["known_list"] == before

    approve(home, pending)
    assert draft_with(home, talk)["known_list"] != before


def test_a_forgotten_request_cannot_be_guessed_from_the_digest_of_its_known_words(home):
    talk = home.json("ask", "--local", "Hello")["conversation"]
    digest = home.json("draft", "--from", talk, "--level", "words", "Find a midwife")["known_list"]
    with home.database() as db:
        assert digest in db.execute("SELECT max(content) FROM audit_content").fetchone()[0]
    home.run("forget", talk)
    assert files_with(home.path, digest) == []


@pytest.fixture
def follow_up(home, web_model):
    """The web conversation of a follow-up, whose topic has a local message too."""
    web_model.script = [say("Try Acme.")]
    talk = home.json("ask", "--web", "Find insurers")["conversation"]
    home.run("move", talk)
    home.run("ask", "--in", talk, "Our policy is secret")
    draft = home.json("draft", "--from", talk, "--level", "words", "--follow-up", "Any good?")
    sent = approve(home, draft)["conversation"]
    home.run("audit", "verify")
    return talk, sent


def test_the_log_verifies_after_a_follow_up_is_continued_moved_and_forgotten(home, follow_up):
    talk, sent = follow_up
    for words in (["ask", "--in", sent, "More"], ["forget", talk], ["move", sent]):
        home.run(*words)
        home.run("audit", "verify")


def test_the_log_does_not_verify_if_a_local_text_is_planted_as_carried(home, follow_up):
    _, sent = follow_up
    with home.database() as db:
        (first,) = db.execute(
            "SELECT min(id) FROM messages WHERE conversation = ?", [sent]
        ).fetchone()
        for id, role, problem in [
            (1000, "user", "never recorded"),
            (-1, "assistant", "more than was approved"),
            (first, "user", "never recorded"),
        ]:
            db.execute(
                "REPLACE INTO messages (id, conversation, role, side, time, carried, text) "
                "VALUES (?, ?, ?, 'web', 1, 1, 'Our policy is secret')",
                [id, sent, role],
            )
            told = home.run("audit", "verify", status=None)
            assert told.returncode != 0 and problem in told.stdout + told.stderr
            db.execute("DELETE FROM messages WHERE id = ?", [id])
    home.run("audit", "verify")
