"""The airlock's screen: what it shows, and all that must not send."""

import json
import os
import re
import signal
import threading
from pathlib import Path

import pytest
from support.servers import Response, page, say

PICKS = {"task": "plan a trip", "places": ["Lisbon"], "keywords": ["nonstop", "pregnant"]}


def open_review(terminal, local_model, picks=None, plan=None):
    terminal.enter("Lisbon in May")
    terminal.wait_for("Ctrl-O")
    local_model.script = [say(plan)] if plan else [say("Notes."), say(json.dumps(picks))]
    terminal.enter("/plan" if plan else "/ask")
    terminal.wait_for("go out to the web")
    terminal.enter("Find flights and a hotel")
    terminal.wait_for("Nothing sent yet", "e Edit")


def send(terminal):
    terminal.wait_for("s Send")
    terminal.press("s")
    terminal.wait_for("y Yes, send it")
    terminal.press("y")


def test_a_flagged_detail_is_removed_and_others_are_changed(terminal, local_model, web_model):
    open_review(terminal, local_model, PICKS)
    terminal.expect("review")
    terminal.press("s")
    screen = terminal.wait_for("The flagged detail needs r or k first")
    assert "r Remove  k Keep" in screen
    terminal.press("r")
    terminal.wait_for("s Send", without="pregnant")
    terminal.press("d")
    terminal.wait_for("› Task: plan a trip")
    terminal.press("Enter")
    terminal.wait_for("s Send", without="plan a trip")
    terminal.press("a")
    terminal.wait_for("How many")
    terminal.press("Down", "Down", "Enter")
    terminal.enter("two adults")
    terminal.wait_for("you        │ Adults: 2", "s Send")
    local_model.script = [say("Plan a trip to the coast")]
    terminal.press("+")
    terminal.wait_for("will replace your words")
    terminal.press("Enter")
    terminal.wait_for('"Plan a trip" is back, though you took it out', "r Remove  k Keep")
    terminal.press("-")
    terminal.wait_for("you        │ Adults: 2", "s Send")
    terminal.press("e")
    terminal.wait_for("> Find flights and a hotel")
    terminal.enter(" by the sea")
    terminal.wait_for("you        │ Find flights and a hotel by the sea")
    send(terminal)
    terminal.wait_for("Web   │ Done.")
    assert web_model.completions[0]["messages"][1]["content"] == (
        "Find flights and a hotel by the sea\nPlace: Lisbon\nAdults: 2\nKeywords: nonstop"
    )


def test_an_address_is_dead_while_it_is_edited_and_whole_when_sent(
    terminal, local_model, web_model
):
    open_review(terminal, local_model, plan="Ask at hotel.example for a room.")
    terminal.press("e")
    assert "hotel.example" not in terminal.wait_for("> Ask at hotel[.]example")
    terminal.enter(" by the sea")
    terminal.wait_for("│ Ask at hotel[.]example for a room by the sea", "s Send", without="> Ask")
    terminal.press("-")
    terminal.wait_for("Lose your changes?")
    terminal.press("Escape")
    terminal.wait_for("by the sea", "s Send", without="Lose your changes?")
    send(terminal)
    terminal.wait_for("Web   │ Done.")
    assert "Ask at hotel.example for" in web_model.completions[0]["messages"][1]["content"]


def test_only_two_deliberate_keys_send(home, terminal, local_model, web_model):
    open_review(terminal, local_model, PICKS)
    terminal.press("k")
    terminal.wait_for("s Send")

    def refused(screen):
        return "did nothing" in screen or "never sends" in screen

    slips = [
        lambda: terminal.press("Enter"),
        lambda: terminal.press("s", "y"),
        lambda: terminal.press(*"s" * 30),
        lambda: terminal.paste("y"),
        lambda: terminal.paste("yes sy\n", bracketed=False),
        lambda: terminal.paste("\x1b[201~y"),
    ]
    for slip in slips:
        for confirming in (False, True):
            terminal.press("Home")
            terminal.wait_until(lambda s: "s Send" in s and not refused(s), "a fresh start")
            if confirming:
                terminal.press("s")
                terminal.wait_for("y Yes, send it")
            slip()
            terminal.wait_until(refused, "a refusal")
    assert "Wait a second" not in terminal.wait_for("s Send", "did nothing")
    terminal.press("s")
    terminal.wait_for("y Yes, send it")
    terminal.press("C-p")
    assert "Answer yes" not in terminal.wait_for("Menu ─")
    terminal.press("Escape")
    assert not home.records("approve")
    send(terminal)
    terminal.wait_for("Web   │ Done.")
    assert "pregnant" in web_model.received()


def test_keys_typed_ahead_of_the_draft_are_dropped(home, terminal, local_model):
    go_on = threading.Event()
    local_model.script = [say("Hello."), Response([go_on, *say("Compare fares").parts])]
    terminal.enter("Hello")
    terminal.wait_for("Ctrl-O")
    terminal.enter("/plan")
    terminal.wait_for("go out to the web")
    terminal.enter("Fares")
    for key in "sy":
        terminal.wait_for("Preparing the message")
        terminal.press(key)
    go_on.set()
    terminal.wait_for("Nothing sent yet", "Compare fares", "s Send")
    assert not home.records("approve")


def test_long_prose_is_shown_whole_and_must_be_read_to_its_end(home, terminal, local_model):
    plan = "\n\n".join(f"Step {n}: compare **the fares**\u200b of carrier {n}." for n in range(60))
    open_review(terminal, local_model, plan=plan)
    terminal.press("o")
    terminal.wait_for("invisible characters", "As first written", "<U+200B>")
    terminal.press("Escape")
    shown = {}
    while True:
        screen = terminal.wait_for("The whole message")
        place = screen.split("lines ")[1].split()[0]
        rows = [row[14:] for row in screen.splitlines() if row.startswith(" assistant")]
        shown.update(enumerate(rows, int(place.split("-")[0])))
        if " ↓ ─" not in screen:
            break
        assert "Read to the end" in screen and "s Send" not in screen
        terminal.press("End")
        terminal.wait_for("lines ", without=f"lines {place} ")
    terminal.wait_for("s Send")
    assert len(shown) > 30 and " ".join(shown.values()) == home.json("drafts")[0]["text"]


def test_a_slip_loses_neither_the_draft_nor_a_choice(home, terminal, local_model):
    open_review(terminal, local_model, PICKS)
    terminal.press("k")
    terminal.wait_for("s Send", "d Drop", "n Keep as a note", "o Original")
    terminal.press("-")
    terminal.wait_for("s Send", without="Keywords")
    terminal.press("+")
    assert "s Send" in terminal.wait_for("Keywords: nonstop, pregnant", "e Edit")
    terminal.press("x")
    terminal.wait_for("did nothing. Wait a second.")
    terminal.press("Escape")
    terminal.wait_for("› Go back to it")
    terminal.press("Escape")
    terminal.wait_for("s Send")
    assert not home.records("deny")
    terminal.press("Escape")
    terminal.go_to("Throw it away")
    terminal.press("Enter")
    terminal.wait_for("Nothing was sent.")
    assert len(home.records("deny")) == 1


@pytest.mark.parametrize("how", ["Escape", "signal"])
def test_leaving_denies(home, terminal, local_model, how):
    open_review(terminal, local_model, PICKS)
    if how == "signal":
        os.kill(terminal.pid, signal.SIGTERM)
        terminal.wait_for("ended with 143, tty restored")
    else:
        terminal.press(how)
        terminal.wait_for("Nothing was sent.")
        terminal.enter("/drafts")
        terminal.wait_for("not sent: denied  Find flights")
        terminal.press("Enter")
        terminal.wait_for("This draft is not sent", without="as public")
    assert [facts["via"] for _, _, facts in home.records("deny")] == ["tui"]
    assert home.json("drafts") == []


def test_a_passphrase_signs_and_a_failed_delivery_needs_no_new_approval(
    home, terminal, local_model, web_model
):
    terminal.enter("/settings")
    terminal.wait_for("Change what?")
    terminal.press("Down", "Down", "Down", "Down", "Enter")
    for prompt in ("For none", "once more"):
        terminal.wait_for(prompt)
        terminal.enter("open sesame")
    terminal.wait_for("Change what?")
    terminal.press("Escape")
    terminal.wait_for("To LOCAL")
    open_review(terminal, local_model, {"keywords": ["nonstop"]})
    web_model.script = [page("Bad request", status=400)]
    for passphrase, outcome in [("wrong", "did not work"), ("open sesame", "not delivered")]:
        send(terminal)
        terminal.wait_for("Type your passphrase")
        terminal.enter(passphrase)
        terminal.wait_for(outcome)
        terminal.press("Enter")
    assert b"sesame" not in terminal.output()
    terminal.press("C-r")
    terminal.wait_for("Web   │ Done.")
    assert len(home.records("approve")) == 1


def test_private_text_typed_on_the_web_side_is_stopped(home, terminal, web_model):
    terminal.press("Tab")
    terminal.wait_for("To WEB")
    terminal.enter("Is 4111 1111 1111 1111 a Visa card?")
    terminal.wait_for("Not sent: this looks private")
    terminal.expect("stopped")
    terminal.press("Down")
    terminal.wait_for("› Check it in the airlock")
    terminal.press("Enter")
    terminal.wait_for("AIRLOCK", "looks like a card number")
    terminal.press("Escape")
    terminal.wait_for("> Is 4111", "Nothing was sent")
    terminal.press("Enter")
    terminal.wait_for("› Go back")
    assert web_model.completions == []
    terminal.press("End")
    terminal.wait_for("› Send it as it is")
    terminal.press("Enter")
    terminal.wait_for("Web   │ Done.", without="> Is 4111")
    assert home.records("web_message")[0][2]["despite"] == ["card_number"]


def test_a_document_goes_through_the_airlock(home, terminal):
    (home.root / "note.txt").write_text("Find a quiet dishwasher")
    terminal.enter("/document ~/note.txt")
    terminal.wait_for("Which file?")
    terminal.press("Enter")
    terminal.wait_for('From "note.txt"', "file       │ Find a quiet dishwasher")
    send(terminal)
    terminal.wait_for("Web   │ Done.")
    terminal.enter("/export")
    terminal.wait_for("› As text to read")
    terminal.press("Enter")
    terminal.wait_for("Saved")
    (saved,) = home.root.rglob("*outbox/*")
    assert "quiet dishwasher" in saved.read_text()


def test_text_copied_from_a_local_chat_is_stopped_and_can_take_the_airlock(
    home, terminal, local_model, web_model
):
    copied = "the landlord wants the spare room painted before the lease runs out in the spring"
    local_model.script = [say(f"In short, {copied}.")]
    home.run("ask", "--local", "What does the letter say?")
    terminal.press("Tab")
    terminal.wait_for("To WEB")
    terminal.enter(f"Is it legal if {copied}?")
    terminal.wait_for("Not sent: this looks private", "local conversation")
    terminal.press("Down")
    terminal.wait_for("› Check it in the airlock")
    terminal.press("Enter")
    screen = terminal.wait_for("Nothing sent yet", "!│ Is it legal if", "r Remove  k Keep")
    assert web_model.completions == [] and "file" not in screen
    terminal.resize(160, 50)
    screen = terminal.wait_for(copied + "?", "F1 Help")
    assert "needs your choice" in "".join(screen.splitlines()[:20])
    terminal.press("r")
    send(terminal)
    terminal.wait_for("Web   │ Done.", without="> Is it legal")
    assert "Is it legal" in web_model.received() and "spare room" not in web_model.received()


def test_a_window_too_small_to_show_the_draft_takes_no_choice(home, terminal, local_model):
    open_review(terminal, local_model, {"keywords": ["nonstop"]})
    terminal.press("s")
    terminal.wait_for("y Yes, send it")
    terminal.resize(30, 8)
    terminal.wait_for("Make this window larger")
    reading = Path(f"/proc/{terminal.program('review')}/io")
    before = reading.read_text()
    terminal.press("y")
    terminal.wait_until(lambda _: reading.read_text() != before, "the key to be read")
    terminal.resize(80, 24)
    terminal.wait_for("Nothing sent yet", "y Yes, send it")
    assert not home.records("approve")


def test_a_burst_of_page_keys_skips_no_part_of_the_message(terminal, local_model):
    open_review(terminal, local_model, plan="\n\n".join(f"Compare fare {n}." for n in range(200)))
    terminal.press(*["PageDown"] * 30)
    assert "Read to the end" in terminal.wait_for("lines ", without="lines 1-")


def test_nor_does_a_wider_window(terminal, local_model):
    open_review(terminal, local_model, plan="Compare the fares of every line. " * 100)
    place = re.search(r"lines 1-\d+ of \d+", terminal.screen())[0]
    terminal.resize(64, 24)
    terminal.wait_for("lines 1-", without=place)
    terminal.press("PageDown")
    terminal.wait_for("lines ", without="lines 1-")
    terminal.resize(80, 24)
    terminal.wait_for(place, "Read to the end")


def test_a_copied_passage_stays_flagged_when_another_is_removed(home, terminal, local_model):
    first = "the landlord wants the spare room painted before the lease runs out in the spring"
    second = "our old friend has offered to look after the garden while we are away in the summer"
    local_model.script = [say(f"In short, {first}. As for the rest of it, {second}.")]
    home.run("ask", "--local", "What does the letter say?")
    terminal.press("Tab")
    terminal.wait_for("To WEB")
    terminal.enter(f"Is it legal if {first}? And wise if {second}?")
    terminal.wait_for("Not sent: this looks private")
    terminal.press("Down")
    terminal.wait_for("› Check it in the airlock")
    terminal.press("Enter")
    terminal.wait_for("2 details need your choice", "r Remove  k Keep")
    terminal.press("r")
    terminal.wait_for("1 detail needs your choice", "our old friend", without="landlord")


def test_a_flagged_word_is_not_cut_out_of_other_words(home, terminal):
    (home.folder / "Notes").mkdir()
    (home.folder / "Notes/groups.txt").write_text("My divorce: find divorced dads")
    terminal.enter("/document groups.txt")
    terminal.wait_for("Which file?")
    terminal.press("Enter")
    terminal.wait_for("2 details need your choice", "r Remove  k Keep")
    terminal.press("r")
    terminal.wait_for("1 detail needs your choice", "divorced dads")


def test_typed_text_comes_along_into_the_chat_that_asked(terminal, local_model):
    open_review(terminal, local_model, {"keywords": ["nonstop"]})
    send(terminal)
    terminal.wait_for("Web   │ Done.")
    terminal.type("and the second one?")
    terminal.press("C-t")
    terminal.wait_for("› Move it to local")
    terminal.press("Enter")
    terminal.wait_for("To LOCAL", "> and the second one?")


def test_cleared_local_text_does_not_follow_a_draft_to_the_web(terminal, local_model):
    terminal.enter("Hello")
    terminal.wait_for("Ctrl-O")
    terminal.type("my private thought")
    terminal.press("C-u")
    local_model.script = [say("Compare fares")]
    terminal.enter("/plan Fares")
    terminal.wait_for("go out to the web")
    terminal.press("Enter")
    send(terminal)
    terminal.wait_for("Web   │ Done.")
    terminal.press("C-y", "x")
    terminal.wait_for("> x")
