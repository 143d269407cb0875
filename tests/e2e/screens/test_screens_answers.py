"""Under an answer: its marks and sources, answering again, and the state of the index."""

import fcntl
import re

import pytest
from support.home import wait_for
from support.stand_in import answer_with, stand_in
from support.terminal import Terminal
from support.wire import pb

PASSAGE = "The excess is £185 for each claim."
POLICY = {"path": "/Documents/policy.pdf", "text": PASSAGE, "date": "2026-02-10", "holds": ["£185"]}
OLD_POLICY = {
    "path": "/Documents/old.pdf",
    "text": "£150",
    "date": "2025-02-01",
    "superseded": True,
}
ROWS = [f"2026-03-{day:02} Grocer £10.00" for day in range(1, 31)]
SUM = {"kind": "COMPUTED", "path": "/money.csv", "text": "\n".join(["£300.00 in 30 rows", *ROWS])}


@pytest.fixture
def terminal(home):
    """The chat, on a copy of the programs in which the assistant can be replaced."""
    home.own_prefix()
    with Terminal(home, NO_COLOR="1") as opened:
        opened.wait_for("New chat")
        yield opened


def ask(terminal, question, *awaited):
    terminal.enter(question)
    return terminal.wait_for(*awaited, "Ctrl-O")


def marked(terminal):
    """What is drawn in reverse, between the heading and the prompt."""
    body = "\n".join(terminal.screen(colours=True).splitlines()[1:-4])
    return [text.strip() for text in re.findall(r"\x1b\[(?:\d;)*7m(?:\x1b\[\d+m)*([^\x1b]*)", body)]


def test_an_answer_shows_its_marks_and_sources(home, terminal):
    answer_with(
        home,
        "Your excess is **£185**.\nA late claim costs £40 more.",
        [{"kind": "SEARCHED_FILES", "subject": "excess", "note": "by words only"}],
        sources=[OLD_POLICY, POLICY, *({"path": f"/{name}.txt"} for name in ("lease", "car"))],
        unsupported=["£40"],
        gaps=["2 files are still being read."],
    )
    ask(terminal, "What is my excess?", "Ctrl-G")
    terminal.expect("sources")
    assert marked(terminal) == ["£40"]
    terminal.resize(40, 24)
    terminal.wait_for("\n╰" + "─" * 38 + "╯\n")
    terminal.expect("sources-narrow")


def test_no_way_of_writing_a_figure_hides_or_fakes_its_mark(home, terminal):
    lines = [
        "Not these: 185, 5.50, 1,5, 4 0 and \x1b[7m£9\x1b[0m ?│",
        "£**4**0 or £4\u200b0",
        "Take 5mg; see https://a.example/x for £40",
        "word " * 13 + "3 May 2026 is day 1 11",
    ]
    answer_with(home, "\n".join(lines), unsupported=["£40", "5", "40", "11", "3\u00a0May 2026"])
    screen = ask(terminal, "Well?", "Not found in")
    assert marked(terminal) == ["£40", "£40", "5", "£40", "3 May", "2026", "11"]
    assert " Local │ Not these" in screen
    assert screen.count("\n      ?│ ") == 5  # the link's remark makes its line wrap


def test_a_figure_that_wraps_in_a_table_is_marked(home, terminal):
    table = "| What | When | Where |\n|-|-|-|\n"
    table += "| The yearly visit | 10 February 2026 | At the old surgery |"
    answer_with(home, table, unsupported=["10 February 2026"])
    terminal.resize(44, 24)
    ask(terminal, "When?", "Not found in")
    pieces = marked(terminal)
    assert len(pieces) > 1 and " ".join(pieces) == "10 February 2026"


def test_a_sum_shows_its_first_rows_and_the_rest_are_a_key_away(home, terminal):
    answer_with(home, "You spent £300.00.", sources=[POLICY, SUM])
    terminal.resize(80, 30)
    screen = ask(terminal, "How much?", "Worked out from money.csv: £300.00 in 30 rows", "18 more")
    assert ROWS[11] in screen and ROWS[12] not in screen
    terminal.resize(60, 20)
    terminal.wait_for("│ You spent £300.00.", ROWS[2], without=ROWS[11])
    terminal.resize(80, 30)
    terminal.wait_for(ROWS[11])
    terminal.press("C-g")
    terminal.wait_for("1 of 2", ROWS[12], "↓ more")
    terminal.press("End")
    terminal.wait_for(ROWS[-1], without="↓ more")


def test_notes_never_hide_the_answer_and_advice_is_given_once(home, terminal):
    gaps = ["Searched by words only. To search by meaning: airlock model get --embedder"]
    answer_with(home, "You spent £300.00.", sources=[POLICY, SUM], unsupported=["£4"], gaps=gaps)
    terminal.resize(42, 20)
    ask(terminal, "How much?", "│ You spent £300.00.", "Not found in", "↓ PgDn")
    terminal.press("PageDown")
    terminal.wait_for("--embedder", without="PgDn")
    terminal.enter("Truly?")
    terminal.wait_for("│ You spent £300.00.", "Ctrl-O", without="--embedder")
    terminal.press("C-End")
    terminal.wait_for("policy.pdf", without="--embedder")
    [chat] = home.json("list")
    assert home.run("show", chat["conversation"]).stdout.count("--embedder") == 1
    assert home.json("ask", "--in", chat["conversation"], "Again?")["gaps"] == gaps


def test_a_passage_opens_in_its_document(home, terminal):
    document = home.folder / "policy.txt"
    filler = [f"Clause {n} says little. See https://a.example/{n}" for n in range(3000)]
    document.write_text("\n\n".join([*filler[:2000], PASSAGE, *filler[2000:]]) + "\n")
    home.run("files")
    answer_with(home, "Early")
    ask(terminal, "First?", "Early")
    gone = {**OLD_POLICY, "path": str(home.folder / "gone.txt")}
    steps = [{"kind": "RAN_COMMAND", "subject": "grep -c excess *\necho done"}] * 2
    answer_with(home, "£185", steps, sources=[gone, {**POLICY, "path": str(document)}])
    ask(terminal, "Excess?", "Ran a command in its scratch folder, 2 times")

    terminal.press("C-g")
    screen = terminal.wait_for(f"› ┃ {PASSAGE}", "│ Clause 1999 ", "│ Clause 2000 ", "1 of 2")
    assert "£185 found in policy.txt (10 Feb 2026)" in screen and "://" not in screen
    assert marked(terminal) == [PASSAGE]
    terminal.resize(40, 14)
    terminal.wait_for("› ┃ The excess", "\n" + "─" * 40 + "\n")
    terminal.resize(80, 24)
    terminal.wait_for("Earlier answers")
    terminal.press("Home")
    terminal.wait_for("Clause 0 ")
    terminal.press("End")
    terminal.wait_for("Clause 2999 ")

    terminal.press("n")
    terminal.wait_for("older version", "not shared now", "│ £150", "2 of 2")
    terminal.press("n")
    terminal.wait_for("scratch folder: grep -c excess *", "│ echo done")
    terminal.press("l")
    terminal.wait_for("Sources ─")
    terminal.enter("policy")
    terminal.wait_for(f"› ┃ {PASSAGE}")
    terminal.press("e")
    terminal.wait_for("which question?")
    terminal.enter("First")
    terminal.wait_for("You asked: First?", "names no sources", "were not checked")
    terminal.press("Escape")
    terminal.wait_for("To LOCAL")


def test_a_file_that_the_web_side_names_is_not_opened(home, terminal):
    (home.folder / "policy.txt").write_text(f"Private line\n{PASSAGE}\n")
    home.run("files")
    answer_with(home, "£185", sources=[{**POLICY, "path": str(home.folder / "policy.txt")}])
    terminal.press("Tab")
    terminal.wait_for("To WEB")
    terminal.enter("Excess?")
    terminal.wait_for("Ctrl-G")
    terminal.enter("/sources")
    assert "Private line" not in terminal.wait_for("WEB: sources", PASSAGE)
    terminal.press("Escape")
    terminal.wait_for("To WEB")
    for key in ("C-r", "F2"):
        terminal.press(key)
        terminal.wait_for("said on the web side stays")
        terminal.press("Left")
        terminal.wait_for("Ctrl-T")


def test_answering_again_keeps_the_old_answer_until_the_new_is_whole(home, terminal):
    answer_with(home, "Old answer")
    ask(terminal, "Well?", "Old answer")
    stand_in(home, "say('Half'); time.sleep(600)")
    terminal.press("C-r")
    terminal.wait_for("Half", without="Old answer")
    terminal.press("C-c")
    terminal.wait_for("Old answer", "The chat is as it was", without="Half")
    answer_with(home, "New answer")
    terminal.enter("/again")
    assert terminal.wait_for("New answer", "Ctrl-O", without="Old answer").count("You  ") == 1


def test_changing_a_message_warns_and_loses_nothing(home, terminal):
    for word in ("One", "Two"):
        answer_with(home, f"{word} answered")
        ask(terminal, f"{word}?", f"{word} answered")
    terminal.press("F2")
    terminal.wait_for("Change which message?")
    terminal.enter("One")
    terminal.wait_for("> One?", "changing your message", "Enter replaces it and all below it")

    def send_and_agree():
        terminal.press("Enter")
        terminal.wait_for("The 3 messages after this one will be dropped")
        terminal.press("Down")
        terminal.wait_for("› Drop them")
        terminal.press("Enter")

    stand_in(home, "say('Half')")
    terminal.type(" Truly?")
    terminal.wait_for("Truly?")
    send_and_agree()
    terminal.wait_for("That did not work")
    terminal.press("Enter")
    terminal.wait_for("> One? Truly?", "changing your message", "Two answered")

    answer_with(home, "Truly so")
    send_and_agree()
    terminal.wait_for("You     One? Truly?", "Truly so", "stays in this house", without="answered")
    wait_for(lambda: not any((home.state / "unsent").iterdir()), "the unsent text to go", 10)

    terminal.enter("/change")
    terminal.wait_for("> One? Truly?")
    terminal.press("Escape")
    terminal.wait_for("stays in this house", "Truly so", without="> One?")


def test_a_change_that_is_under_way_survives_leaving(home, terminal):
    answer_with(home, "Old answer")
    ask(terminal, "Well?", "Old answer")
    stand_in(home, "say('Half'); time.sleep(600)")
    terminal.press("F2")
    terminal.wait_for("> Well?")
    terminal.enter(" Truly?")
    terminal.wait_for("You     Well? Truly?", "Half", without="Old answer")
    terminal.press("C-q")
    terminal.wait_for("ended with 0")
    with Terminal(home) as again:
        again.wait_for("Old answer", "> Well? Truly?")


def test_the_state_of_the_index_is_shown_and_follows_the_work(home, terminal):
    def index_is(**fields):
        (home.state / "index.status").write_bytes(pb.IndexStatus(**fields).SerializeToString())

    real_indexer_waits = (home.state / "index.lock").open("w")
    fcntl.flock(real_indexer_waits, fcntl.LOCK_EX)
    index_is(files=2000, files_waiting=1880, absent=["/media/Photos"])
    lines = [
        "Reading your files: 120 of 2,000",
        "Photos is not connected. Its files are left out until it is back.",
        "Search is by words only",
    ]
    terminal.wait_for(*lines)
    assert all(line in home.run("status").stdout for line in lines)
    index = home.json("status")["index"]
    assert (index["files_waiting"], index["absent"]) == (1880, ["/media/Photos"])
    terminal.press("Tab")
    terminal.wait_for("To WEB", without="Photos")
    terminal.press("Tab")

    learning = {"files": 2000, "passages": 500, "passages_waiting": 300, "by_meaning": True}
    index_is(**learning)
    terminal.wait_for("Learning what they mean: 40%", without="words only")
    index_is(**learning, embedder_failure={"code": "model", "message": "The server is down."})
    terminal.wait_for("Search by meaning is not working", "is down.", without="Learning")
    assert home.json("status")["index"]["embedder_failure"]["code"] == "model"
