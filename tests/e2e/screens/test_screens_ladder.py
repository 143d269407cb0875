"""Notes, suggested questions, follow-ups and links, as the chat offers them."""

import json
import re
from collections import Counter

import pytest
from support.servers import say
from support.stand_in import answer_with
from support.terminal import Terminal

SIZES = [(80, 24), (42, 20)]
SECRET = "OR-55120-88"


def press(terminal, key, *expected, without=None):
    terminal.press(key)
    return terminal.wait_for(*expected, without=without)


def send(terminal):
    terminal.wait_for("s Send")
    press(terminal, "s", "y Yes")
    terminal.press("y")


def answers(text, picks):
    """A local model that gives the picks when it is asked for JSON."""
    return lambda seen: say(json.dumps(picks) if "response_format" in seen.json else text)


def test_shopping_for_insurance_in_two_rounds_types_no_word_twice(
    home, terminal, local_model, web_model
):
    typed = []

    def enter(text):
        typed.extend(re.findall(r"\w+", text.lower()))
        terminal.enter(text)

    (home.folder / "policy.txt").write_text(f"Car insurance {SECRET}, $1,200 a year.\n")
    enter("/notes")
    terminal.wait_for("There are no notes yet")
    for note in ["Car: 2019 Subaru Outback", "State: Oregon"]:
        press(terminal, "a", "Add a note")
        enter(note)
        terminal.wait_for(f"│ {note}", "s Make shareable", without="Add a note")
        press(terminal, "s", "s Make private")
    press(terminal, "Escape", "To LOCAL")

    picks = {"task": "compare insurance", "keywords": ["2019 Subaru Outback"], "places": ["Oregon"]}
    local_model.fallback = answers(f"You pay $1,200 under {SECRET}.", picks)
    enter("Find cheaper insurance")
    terminal.wait_for("You pay $1,200", "Ctrl-O")
    assert "follow-up" not in press(
        terminal, "C-o", "> Find cheaper insurance", "Your last message"
    )
    press(terminal, "Enter", "Nothing sent yet", "subaru outback", "Oregon")
    web_model.script = [say("Bolt asks $900, with roadside assistance.")]
    send(terminal)
    terminal.wait_for("│ Bolt asks $900", "Ctrl-T brings this back")
    press(terminal, "C-t", "This is final")
    press(terminal, "Enter", "To LOCAL", "Bolt asks $900")

    local_model.fallback = answers("Your files do not say.", {"keywords": ["roadside assistance"]})
    enter("Does that cover hail?")
    terminal.wait_for("Your files do not say.", "Ctrl-O")
    press(terminal, "C-o", "> Does that cover hail?", "A follow-up:")
    press(terminal, "Enter", "Nothing sent yet", "follow-up", "roadside assistance")
    web_model.script = [say("Yes, hail is covered.")]
    send(terminal)
    terminal.wait_for("Web   │ Yes, hail is covered.")

    assert [word for word, times in Counter(typed).items() if times > 1] == []
    first, second = (facts for _, _, facts in home.records("approve"))
    assert [message["content"] for message in web_model.completions[-1]["messages"][1:]] == [
        first["text"],
        "Bolt asks $900, with roadside assistance.",
        second["text"],
    ]
    assert first["bits"] <= 40 and second["bits"] <= 30 and second["follows"] == 2
    assert SECRET in local_model.received() and SECRET not in web_model.received()


@pytest.mark.parametrize("size", SIZES)
def test_suggested_notes_wait_quietly_and_take_one_key_each(home, size):
    proposals = ["Sohn: Erdnussallergie", "See a.exam\u200bple/x"]
    answer_with(home, "Noted.", proposed_notes=proposals)
    with Terminal(home, *size) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("Peanuts")
        terminal.wait_for("Noted.", "Local suggests 2 notes: see /notes", "To LOCAL")
        terminal.enter("/notes")
        screen = terminal.wait_for("2 to keep or drop", 'From Local in "Peanuts"', "k Keep")
        assert "a[.]exam" in screen and "<U+200B>" in screen
        terminal.type("kkk sss")  # as a paste by a slip would come
        press(terminal, "d", "1 to keep or drop", without="exam")
        press(terminal, "k", "Private. From Local", without="to keep or drop")
        press(terminal, "e", "Edit the note", "> Sohn: Erdnussallergie")
        terminal.enter(" (schwer)")
        terminal.wait_for("│ Sohn: Erdnussallergie (schwer)", without="Edit the note")
        (note,) = home.json("notes", "list")
        assert (note["origin"], note["waiting"], note["shareable"]) == ("proposed", False, False)
        press(terminal, "r", "Remove this note?")
        press(terminal, "Down", "› Remove it for good")
        press(terminal, "Enter", "There are no notes yet")
        press(terminal, "Escape", "To LOCAL", without="Local suggests")


@pytest.mark.parametrize(
    ("keys", "words", "suggested"),
    [(["BSpace"], " in adults", True), ([], "Explain iron", False), (["C-u"], "Iron", False)],
)
def test_a_suggested_question_is_the_assistants_until_it_is_replaced(home, keys, words, suggested):
    answer_with(home, "It is low.", web_question="What does low ferritin mean?")
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("My blood test?")
        terminal.wait_for("Suggests asking the web: What does low", "starts from that question")
        press(terminal, "C-o", "> What does low ferritin mean?", "Local wrote this.")
        for key in keys:
            press(terminal, key, "Ask the web", without="Local wrote this.")
        terminal.enter(words)
        terminal.wait_for("Nothing sent yet", "e Edit")
        (draft,) = home.json("drafts")
        assert (draft["suggested"], "ferritin" in draft["text"]) == (suggested, suggested)


def test_what_stands_at_the_prompt_becomes_the_request(home, terminal):
    terminal.enter("Hello")
    terminal.wait_for("Ctrl-O")
    terminal.type("Find a roofer")
    terminal.wait_for("> Find a roofer")
    press(terminal, "C-o", "What should the web find out?")
    press(terminal, "Enter", "Nothing sent yet", "│ Find a roofer")
    press(terminal, "Escape", "To LOCAL", without="Find a roofer")
    press(terminal, "C-o", "> Find a roofer")
    terminal.enter("Find a tiler")  # which replaces the words that were kept
    terminal.wait_for("Nothing sent yet", "│ Find a tiler", without="roofer")


@pytest.mark.parametrize("size", SIZES)
def test_a_move_kills_the_links_and_one_is_released_whole(home, size):
    url = "https://hotel.example/book?" + "room=1&" * 12 + "end"
    answer = f"Book at https://b.example/x, [the hotel]({url}) or https://c.example/z"
    result = {"kind": "PAGE", "path": "https://c.example/z", "text": "See https://b.example/xyz"}
    answer_with(home, answer, [{"kind": "OPENED_PAGE", "subject": url}], sources=[result])
    with Terminal(home, *size) as terminal:
        terminal.wait_for("New chat")
        press(terminal, "Tab", "To WEB")
        terminal.enter("Hotels like a.example/y?")
        terminal.wait_for("https://b.example/x", "Ctrl-T", without="Ctrl-C")
        press(terminal, "C-t", "This is final")
        screen = press(terminal, "Enter", "To LOCAL", "b[.]example/x")
        assert "://" not in screen and ".example" not in screen and "made up" not in screen

        terminal.enter("/link")
        terminal.wait_for(
            "› Web", "hotel[.]example", "Web   https[:]//c[.]", "Web ? https[:]//b[.]example"
        )
        press(terminal, "Enter", "› Open it in a browser", "up to 2 bits")
        assert home.records("link") == []
        press(terminal, "Enter", "Released, and recorded.")
        assert url in terminal.tmux("capture-pane", "-p", "-J").split()
        assert [facts["url"] for _, _, facts in home.records("link")] == [url]
        assert "://" not in press(terminal, "Enter", "To LOCAL")

        terminal.enter("/link b[")
        terminal.wait_for("› Web", without="Web   https[:]//c[.]")
        press(terminal, "Enter", "› Open it in a browser")
        press(terminal, "Down", "› Ask the web about it")
        press(terminal, "Enter", "AIRLOCK", "s Send")
        assert "https://b.example/x" in home.json("drafts")[0]["text"]
