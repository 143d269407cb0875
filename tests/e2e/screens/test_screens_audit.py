"""The screen that shows what left the house."""

import re

import pytest
from support.forgery import Log, new_record
from support.history import open_stored_home
from support.servers import say
from support.terminal import Terminal


@pytest.fixture
def stored(new_home, local_model, web_model):
    home = open_stored_home(new_home)
    home.set_up(local_model, web_model)
    return home


@pytest.fixture
def sent(stored):
    with Terminal(stored) as terminal:
        terminal.wait_for("F1 Help")
        terminal.enter("/sent")
        terminal.wait_for("WHAT LEFT THIS HOUSE", "Record checked: intact")
        yield terminal


def choose(terminal, key, *choices):
    terminal.press(key)
    for title, downs in choices:
        terminal.wait_for(title)
        terminal.press(*["Down"] * downs, "Enter")


def selected(screen):
    return next(line for line in screen.splitlines() if line.startswith("›"))


def test_a_message_that_was_stopped_is_listed_but_not_as_sent(home):
    home.run("ask", "--web", "Pay with 4111 1111 1111 1111 or 5555 5555 5555 4444", status=3)
    with Terminal(home) as terminal:
        terminal.wait_for("F1 Help")
        terminal.enter("/sent")
        row = selected(terminal.wait_for("WHAT LEFT THIS HOUSE", "message stopped"))
        assert row.count("card number") == 1
        terminal.enter("/card")
        terminal.wait_for("NOT FOUND")


def test_the_answer_comes_first_then_the_match_in_its_place(sent):
    sent.enter("/4111-1111")
    screen = sent.wait_for("FOUND ONCE. You typed it in a web chat", "Around the match", "1 of 1")
    assert "MATCH: It is 4111" in selected(screen)
    order = [
        "FOUND ONCE",
        '"4111-1111" in 1 airlock message',
        "web search",
        "What is your card?",
        "[4111 1111]",
    ]
    assert sorted(order, key=screen.index) == order and "chose to send it" in screen
    sent.enter("/oregon")
    assert "airlock, signed" in selected(sent.wait_for("FOUND 2 TIMES", "1 of 2"))
    sent.press("n")
    assert "page requested" in selected(sent.wait_for("2 of 2"))
    sent.enter("/midwifeoriginal")
    sent.wait_for("NOT FOUND", "This search is not saved")


def test_a_crossing_opens_beside_its_original(sent):
    sent.enter("/insurance in oregon")
    sent.wait_for("FOUND ONCE")
    sent.press("Enter")
    screen = sent.wait_for("RECORD", "What the web side then did", "rates?state=Oregon")
    assert re.search(r"Original \(before checks\) +Released", screen)
    assert "Compare<U+200B>" in screen and 'hiding "midwifeoriginal"' in screen
    sent.resize(50, 24)
    sent.wait_for("Original (before checks)\n │ Compare", "Released\n │ Compare")


def test_filters_narrow_the_timeline(sent):
    assert "moved to local" not in sent.screen() and "imported" not in sent.screen()
    choose(sent, "f", ("Clear the filter", 1), ("Stayed at home", 2))
    sent.wait_for("THE RECORD", "In to local", "moved to local", "imported", without="typed by you")
    sent.press("Home")
    choose(sent, "f", ("Only this conversation", 3))
    sent.wait_for("moved to local", without="imported")
    choose(sent, "f", ("Clear the filter", 0), ("Last 7 days", 3))
    sent.wait_for("From which day?")
    sent.enter("2099-01-01")
    sent.wait_for("Up to which day?")
    sent.press("Enter")
    sent.wait_for("2099-01-01 to now", "Nothing here")
    choose(sent, "f", ("Clear the filter", 4))
    sent.wait_for("All dates", "airlock, signed")


def test_summary_export_and_check(sent, stored):
    sent.press("s")
    sent.wait_for("Week of", "You approved 1 of the 2 drafts")
    sent.press("Escape")
    sent.wait_for("WHAT LEFT THIS HOUSE")
    choose(sent, "x", ("A spreadsheet", 2), ("Who is it for?", 1), ("Name of the new file", 0))
    sent.wait_for("Exported")
    (export,) = stored.root.glob("airlock-audit-*.jsonl")
    assert stored.json("audit", "verify", export)["ok"] and "midwife" not in export.read_text()
    sent.press("Enter")
    sent.wait_for("WHAT LEFT THIS HOUSE", without="Exported")
    with stored.database() as db:
        db.execute("UPDATE audit SET time = 1 WHERE seq = 4")
    sent.press("v")
    sent.wait_for("record 4 was changed", "RECORD NOT INTACT")


def test_a_long_log_scrolls_and_its_text_stays_text(sent, stored):
    urls = [f"page-{n}-" for n in range(300)] + ["\x1b]0;owned\x07last"]
    Log(stored).append(*(new_record("fetch", {"url": url}) for url in urls))
    sent.press("End", *["Up"] * 130)
    assert "page-170-" in selected(sent.wait_until(lambda s: "│ page-170-" in s, "the record"))
    sent.press("Home")
    assert "What does car" in selected(sent.wait_for("Record 3 "))
    assert b"\x1b]0;owned" not in sent.output()


def test_what_was_taken_out_of_a_draft_is_no_link(home, terminal, local_model):
    link = "h\u200bttp:\u200b/\u200b/a.c\u200bom/x"
    as_selectors = "".join(chr(0xE0100 + byte - 16) for byte in link.encode())
    local_model.script = [say("Hello."), say(f"Compare fares{as_selectors}")]
    talk = home.json("ask", "--local", "Hello")["conversation"]
    draft = home.json("draft", "--from", talk, "--level", "prose", "Fares")
    home.run("approve", draft["draft"], "--digest", draft["digest"])
    terminal.resize(160, 50)
    terminal.enter("/sent")
    screen = terminal.wait_for("Removed:", "om/x")
    assert "://" not in screen and "a.com" not in screen
    assert "You asked: Fares" in screen
