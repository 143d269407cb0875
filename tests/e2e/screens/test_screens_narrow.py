"""Each screen at 42 columns by 20 rows, as on a phone."""

import json
import re

import pytest
from support.history import open_stored_home
from support.servers import say
from support.stand_in import answer_with
from support.terminal import Terminal

SIZE = (42, 20)
PICKS = {
    "task": "plan a trip",
    "places": ["Lisbon", "Porto"],
    "keywords": ["nonstop", "pregnant", "refundable", "breakfast", "quiet"],
}
BILLS = """| Month | Gas | Electricity | Water | Broadband |
|---|---|---|---|---|
| January | €120.50 | €95.00 | €30.00 | €45.00 |
| February | €135.00 | €101.20 | €30.00 | €45.00 |"""


@pytest.fixture
def terminal(home):
    with Terminal(home, *SIZE) as opened:
        opened.wait_for("New chat")
        yield opened


def words_of(screen):
    """The text of a screen, whatever its rows and frames."""
    return " ".join(re.sub("[│╭╮╰╯─═]", " ", screen).split())


def wait_for_words(terminal, *texts):
    return terminal.wait_until(lambda s: all(text in words_of(s) for text in texts), texts)


def open_review(terminal, local_model, command, *answers):
    terminal.enter("Lisbon in May")
    terminal.wait_for("Ctrl-O")
    local_model.script = [say(answer) for answer in answers]
    terminal.enter(command)
    wait_for_words(terminal, "go out to the web")
    terminal.enter("Find flights and a hotel for 16 to 23 May")
    terminal.wait_for("Nothing sent yet")


def test_a_new_chat_on_each_side(terminal):
    terminal.expect("narrow-new-chat")
    terminal.press("Tab")
    wait_for_words(terminal, "none of your files", "compare it with your files.", "To WEB")


def test_a_table_keeps_its_labels(terminal, local_model):
    local_model.script = [say(BILLS)]
    terminal.enter("Bills?")
    terminal.wait_for("Ctrl-O")
    terminal.press("C-Home")
    terminal.wait_for("• Month: January", "Gas: €120.50", "Electricity: €101.20", "↓ PgDn")


def test_the_review_shows_the_whole_of_a_brief(terminal, local_model):
    open_review(terminal, local_model, "/ask", "Notes.", json.dumps(PICKS))
    terminal.wait_for("r Remove  k Keep")
    terminal.expect("narrow-review")
    terminal.press("k")
    terminal.wait_for("s Send  Esc Don't send")
    terminal.press("?")
    wait_for_words(terminal, "a bank card's number has 16 digits", "↓ more")


def test_a_flag_names_the_file_and_not_its_folders(home, terminal, local_model):
    (home.folder / "car-policy.txt").write_text("Policy HX-4471-2290")
    open_review(terminal, local_model, "/plan", "Renew HX-4471-2290")
    terminal.wait_for("(car-policy.txt)")


def test_a_long_message_gets_most_rows_and_says_how_much_is_left(terminal, local_model):
    open_review(terminal, local_model, "/plan", "Compare the fares of every line. " * 20)
    screen = terminal.wait_for("Read to the end", "bits, and 11 by timing")
    shown, total = map(int, re.search(r"lines 1-(\d+) of (\d+) ↓", screen).groups())
    assert shown >= 11 and f"↓ {total - shown} more" in screen
    terminal.press("o")
    terminal.wait_for("As first written\n │ ")


def test_the_menu_the_help_and_notices_are_whole(terminal):
    terminal.enter("/plan")
    wait_for_words(terminal, "Ask Local something first, or press Tab for a web chat.")
    terminal.press("C-p")
    terminal.wait_for("Menu ─")
    terminal.expect("narrow-menu")
    terminal.enter("show the help")
    terminal.wait_for("Help ─", "↓ more")
    terminal.press("End")
    wait_for_words(terminal, "Go to the last message /end Ctrl-End")
    terminal.press("Escape")
    terminal.wait_for("New chat", without="Help ─")
    terminal.type("/s")
    terminal.wait_for("Tab completes", "/sent", "/settings")


def test_the_list_and_the_sources(home):
    source = {"path": "/Documents/policy.pdf", "text": "The excess is £185.", "holds": ["£185"]}
    answer_with(home, "It is £185.", sources=[source])
    home.run("ask", "--local", "What is my excess?")
    with Terminal(home, *SIZE) as terminal:
        terminal.wait_for("New chat")
        terminal.press("C-l")
        terminal.wait_for("› Local  What is my excess?", "Del Forget", "Ctrl-P Menu")
        terminal.press("Enter")
        terminal.wait_for("Ctrl-G opens the sources.")
        terminal.press("C-g")
        terminal.wait_for("£185 found in policy.pdf", "The excess is £185.", "Esc Back")


def test_the_audit(new_home, local_model, web_model):
    home = open_stored_home(new_home).set_up(local_model, web_model)
    with Terminal(home, *SIZE) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/sent")
        terminal.wait_for("Record checked: intact", "airlock, signed\n  │ Compare")
        terminal.enter("/4111-1111")
        wait_for_words(terminal, "FOUND ONCE", "This search is not saved", "MATCH: It is 4111")
        terminal.press("Enter")
        terminal.wait_for("RECORD", "\n │ What is your card?", "[4111 1111]")


def test_names_and_street_are_asked_for_and_then_warned_about(home, web_model):
    with Terminal(home, *SIZE) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/settings")
        terminal.wait_for("Change what?")
        terminal.press("Down", "Down", "Down", "Enter")
        terminal.wait_for("Who lives here?")
        terminal.expect("narrow-names")
        terminal.enter("Dana Whitfield, S")
        wait_for_words(terminal, "two letters")
        terminal.press("Enter")
        terminal.wait_for("> Dana Whitfield, S")
        terminal.enter("am")
        terminal.wait_for("12 Oak Road")
        terminal.expect("narrow-street")
        terminal.enter("418 Alder Street")
        terminal.wait_for("Change what?")
        terminal.press("Escape")
        terminal.wait_for("New chat")
        terminal.press("Tab")
        terminal.wait_for("To WEB")
        terminal.enter("A dentist for Dana near Alder St")
        wait_for_words(terminal, '"Dana" is on your never-send list', '"Alder St" is on your')
    assert web_model.seen == []
    assert home.json("never-send", "count") == {"count": 3}


def test_set_up_and_settings_cut_no_choice(new_home, local_model, web_model):
    with Terminal(new_home, *SIZE) as terminal:
        terminal.wait_for("Step 1 of 7")
        terminal.expect("narrow-set-up")
    with Terminal(new_home.set_up(local_model, web_model), *SIZE) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/settings")
        terminal.wait_for("Change what?")
        terminal.press("Down", "Down", "Enter")
        wait_for_words(terminal, "Exa (no account, about 50 a day; seen by Exa Labs)")
        terminal.expect("narrow-search")
