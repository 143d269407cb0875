"""A local conversation's links are dead, until the person releases one that the web side gave."""

import json
from pathlib import Path

import pytest
from support.servers import say
from support.stand_in import answer_with

URLS = [f"https://hotel.example/book?room={n}&sprache=de" for n in range(5)]
TYPED = "https://typed.example/list"


@pytest.fixture
def talk(home):
    """A web conversation with links in its title, question, answer, steps and sources."""
    page = {"kind": "PAGE", "path": URLS[0], "title": "Zimmer", "text": f"Siehe {URLS[1]}"}
    steps = [{"kind": "OPENED_PAGE", "subject": URLS[0]}]
    answer_with(home, "\n".join(f"[Room]({url})" for url in URLS), steps, sources=[page])
    return home.json("ask", "--web", f"{TYPED} has which hotels?")["conversation"]


def all_that_is_printed(home, talk):
    commands = [["list"], ["show", talk], ["show", talk, "--sources"], ["export", talk]]
    commands.append(["export", talk, "--format", "json"])
    return [home.run(*command).stdout for command in commands]


def test_a_move_kills_every_link_and_json_stays_exact(home, talk):
    assert all("://" in text for text in all_that_is_printed(home, talk))
    before = [message["text"] for message in home.json("show", talk)["messages"]]
    home.run("move", talk)
    saved = Path(home.json("save", talk)["path"]).read_text()
    for text in [*all_that_is_printed(home, talk), saved, home.run("link", talk).stdout]:
        assert "://" not in text and ".example" not in text, text
    assert "made up here" not in home.run("show", talk).stdout
    exported = json.loads(home.run("export", talk, "--format", "json").stdout)
    for whole in (exported, home.json("show", talk)):
        assert [message["text"] for message in whole["messages"]] == before


def test_a_link_is_released_whole_and_the_audit_tells_of_it(home, talk):
    home.run("move", talk)
    links = home.json("link", talk)
    assert [link["url"] for link in links] == [*URLS, TYPED]
    assert home.records("link") == []
    released = home.run("link", talk, "3")
    assert released.stdout == URLS[2] + "\n" and "up to 3 bits" in released.stderr
    assert home.records("link") == [("link", talk, {"url": URLS[2], "bits": 3})]

    summary = home.json("audit", "summary")
    assert (summary["links"], summary["bits"], summary["crossings"]) == (1, 3, 0)
    assert "your choice of 1 link" in home.run("audit", "summary").stdout
    given, found = home.json("audit", "search", "room=2")
    assert given["in_answer"] and not found["in_answer"]
    assert "link released" in home.run("audit", "search", "room=2").stdout
    assert "up to 3 bits" in " ".join(home.json("audit", "show", found["seq"])["notes"])
    assert "link released" in home.run("audit", "export", "--format", "html").stdout
    assert home.json("audit", "verify")["ok"]


def test_a_question_about_a_link_is_a_draft_that_prints_dead(home, talk):
    home.run("move", talk)
    draft = home.json("link", talk, "2", "--ask")
    assert (draft["level"], draft["bits"]) == ("link", 3) and URLS[1] in draft["text"]
    printed = home.run("drafts").stdout
    assert "https[:]//hotel[.]example/book?room=1" in printed and "://" not in printed
    assert home.records("link") == []


@pytest.mark.parametrize(
    ("words", "status"), [("0", 1), ("7", 1), ("9" * 30, 1), ("one", 2), ("--ask", 2)]
)
def test_a_wrong_number_releases_nothing(home, talk, words, status):
    home.run("move", talk)
    assert home.run("link", talk, words, status=status).stdout == ""
    assert home.records("link") == []


def test_a_printed_draft_and_its_record_tell_of_the_ladder(home, local_model, web_model):
    talk = home.json("ask", "--web", "Which heat pumps are quiet?")["conversation"]
    home.run("move", talk)
    home.set("airlock.brief_bits", "40")
    picks = {"keywords": ["basement", "radiators", "subsidy", "installer"], "dates": ["whenever"]}
    local_model.fallback = say(json.dumps(picks))
    printed = home.run("draft", "--from", talk, "--follow-up", "And for us?").stdout
    for words in ["A follow-up", "Held back: ", "Not a valid pick: ", "and when", "--take VALUE"]:
        assert words in printed

    (draft,) = home.json("drafts")
    takes = [f"--take={held['value']}" for held in draft["held_back"]]
    home.run("draft", "--edit", draft["draft"], "--take", "no such pick", status=1)
    home.run("draft", "--edit", draft["draft"], "--level", "words", *takes, status=2)
    printed = home.run("draft", "--edit", draft["draft"], *takes).stdout
    assert "over the budget of 40 bits" in printed and "airlock approve" not in printed

    draft = home.json("draft", "--edit", home.json("drafts")[0]["draft"], "--allow-more")
    home.run("approve", draft["draft"], "--digest", draft["digest"])
    (record,) = home.json("audit", "list", "--kind", "approve")
    notes = " ".join(home.json("audit", "show", record["seq"])["notes"])
    assert "A follow-up, with the web's 2 earlier messages" in notes
    assert f"more than usual for this one: {draft['bits']} bits" in notes
    assert draft["known_list"] in notes


def test_a_turn_tells_of_its_suggestions_and_their_links_are_dead(home):
    question, note = "Is a.example/x safe?", "See b.example/y"
    answer_with(home, "Perhaps.", web_question=question, proposed_notes=[note])
    turn = home.json("ask", "--local", "Well?")
    assert (turn["web_question"], turn["proposed_notes"]) == (question, [note])
    plain = home.run("ask", "--local", "Well?")
    assert plain.stdout == "Perhaps.\n"
    assert "asking the web: Is a[.]example/x" in plain.stderr and "b[.]example" in plain.stderr
    assert "b[.]example" in home.run("notes", "list").stdout
    web = home.json("ask", "--web", "Well?")
    assert (web["web_question"], web["proposed_notes"]) == (None, [])


def test_notes_chats_and_pages_are_named_as_sources(home):
    sources = [
        {"kind": "NOTE", "text": "Excess: £185", "holds": ["£185"]},
        {"kind": "CHAT", "path": "0" * 16, "date": "2026-02-10", "text": "£40", "holds": ["£40"]},
        {"kind": "PAGE", "path": URLS[0], "title": "Rooms", "text": "£99", "holds": ["£99"]},
    ]
    answer_with(home, "£185, £40, £99", sources=sources)
    talk = home.json("ask", "--local", "How much?")["conversation"]
    shown = home.run("show", talk, "--sources").stdout
    assert "£185 found in your notes" in shown and "so that it can be erased" in shown
    assert "£40 found in an earlier chat (10 Feb 2026)" in shown
    assert """£99 found in the web's page "Rooms" on hotel[.]example""" in shown
