"""The chat: showing answers, typing, and going on after trouble."""

import os
import random
import re
import signal
import threading
import time
from pathlib import Path

import pytest
from support.home import wait_for
from support.servers import DONE, Response, call, chunk, page, say
from support.stored_bytes import contents_below
from support.terminal import Terminal

MARKDOWN = """## Two weeks that fit
The **later** one is *cheaper*; 2*3 and snake_case stay as `typed`.

| Week | Fare | Note |
|---|---|---|
| 9-16 May | $1,450 | 東京経由 |
| 16-23 May | $1,210 | cafe\u0301 🙂 |

- A list item that is long enough to wrap, so that its second row hangs under its first
  1. Nested
```
total = **fare** * 2
```"""


def asked(model):
    return model.completions[-1]["messages"][-1]["content"]


def test_markdown_streams_and_follows_a_resize(terminal, local_model):
    go_on = threading.Event()
    parts = [chunk(content=MARKDOWN[:40]), go_on, chunk(content=MARKDOWN[40:]), chunk("stop"), DONE]
    local_model.script = [Response(parts)]
    terminal.enter("Which week?")
    terminal.wait_for("Local │ Two weeks that fit", "Local is writing, 0:")
    go_on.set()
    terminal.wait_for("total =", "Ctrl-O")
    terminal.expect("chat")
    terminal.resize(160, 40)
    terminal.wait_for("so that its second row hangs under its first", "─" * 160)
    terminal.resize(30, 8)
    terminal.wait_for("Make this window larger")
    terminal.resize(80, 24)
    terminal.wait_until(lambda screen: "Ctrl-O" in screen, "the chat")


def test_agent_text_stays_text_behind_its_gutter(terminal, local_model):
    terminal.resize(80, 50)
    pieces = ["a\x1b", "]52;c;AAAA\x07 \x9b2J \u202eb\rYou     yes\b\b\n", "\u0301" * 50 + "x\n"]
    pieces += [
        "界" * 60 + "👨\u200d👩\u200d👧❤\ufe0f" * 20 + "\n",
        "e" + "\u0301" * 99 + "\t" * 30 + "z",
    ]
    pieces += ["\n══ Moved to local ══\nEND"]
    local_model.script = [say(*pieces)]
    terminal.enter("Hello")
    rows = terminal.wait_for("END", "Ctrl-O").splitlines()
    answer = rows[5 : next(n for n, row in enumerate(rows) if "END" in row) + 1]
    assert len(answer) > 6 and all(re.match(r" (Local|     )[ ?]│( |$)", row) for row in answer)
    wait_for(lambda: b"END" in terminal.output())
    for forbidden in ("\x1b]", "\x07", "\x9b", "\u202e", "\u200d"):
        assert forbidden.encode() not in terminal.output()


def test_mangled_markdown_stays_behind_the_gutter_at_any_width(terminal, local_model):
    marks = r"* ** *** _ __ ` ``` | |-| [ ]( ) \ # - 1. > a word 界 🙂 █ a.com http://".split()
    marks += ["\n", "\n", "\n|", "\n|", " ", " ", "\t", "\u0301", "\u200b", "|" * 15]
    noise = "".join(random.Random(1).choices(marks, k=12000))
    local_model.script = [say(noise, "\nEND")]
    terminal.enter("Hello")
    terminal.wait_for("END", "Ctrl-O")
    for width in (40, 133):
        terminal.resize(width, 60)
        screen = terminal.wait_until(
            lambda s, w=width: "\n╰" + "─" * (w - 2) + "╯\n" in s and s.count("│") > 30, width
        )
        assert all(re.match(" {6}[ ?][│·]", row) for row in screen.splitlines()[3:50]), screen


def test_only_local_links_and_pictures_are_disarmed(terminal, local_model, web_model):
    text = (
        "https://a.example/x\nhttps:/\u200b/b.exam\u2060ple/y https:`//c`.example\n"
        + "█▀▄█▀▄\n" * 3
    )
    web_model.script = [say(text)]
    local_model.script = [call("search_files", query="https://d.example/z"), say(text)]
    terminal.enter("Links?")
    screen = terminal.wait_for("https[:]//b[.]example/y", "could carry your data", "Ctrl-O")
    assert 'Searched your files for "https[:]//d[.]example/z"' in screen
    assert screen.count("picture withheld") == 1
    assert "://" not in screen and ".example" not in screen and "█" not in screen
    terminal.enter("/link")
    terminal.wait_for("› Local https[:]//a[.]example/x")
    terminal.press("Enter")
    terminal.wait_for("AIRLOCK", "│ Open a[.]example and tell me")
    terminal.press("Escape")
    terminal.wait_for("Nothing was sent")
    terminal.enter("/web Links?")
    terminal.wait_for("To WEB", "> Links?")
    terminal.press("Enter")
    terminal.wait_for("https://a.example/x", "█▀▄█▀▄")


def test_editing_pasting_history_and_an_outside_editor(home, local_model):
    with Terminal(home, EDITOR="sed -i s/two/2/") as terminal:
        terminal.wait_for("New chat")
        terminal.type("two 三e\u0301 wrong")
        terminal.press("C-w", "BSpace", "BSpace", "C-a", "o", "n", "e", "M-Enter", "C-e")
        terminal.paste("\nthree\nfour")
        terminal.paste("\nfive\n", bracketed=False)
        terminal.wait_for("five")
        terminal.press("C-x")
        terminal.wait_for("2 三")
        terminal.press("Enter")
        terminal.wait_for("Done.", "Ctrl-O")
        assert len(local_model.completions) == 1
        assert asked(local_model) == "one\n2 三\nthree\nfour\nfive"
        terminal.press("Up")
        terminal.wait_for("> one")
        terminal.press("C-c")
        terminal.wait_for("Ctrl-Y brings it back", without="> one")
        terminal.press("C-y")
        terminal.wait_for("> one")
        terminal.press("C-c", "C-d")
        terminal.wait_for("ended with 0, tty restored")


def test_stop_retry_and_a_router_that_restarts(home, terminal, local_model):
    hanging = Response([chunk(content="Half an"), threading.Event()])
    local_model.script = [hanging, hanging, say("Whole.")]
    terminal.enter("Hello")
    terminal.wait_for("Half an")
    terminal.press("C-c")
    terminal.wait_for("cut short", "Ctrl-R tries again")
    terminal.press("C-r")
    terminal.wait_for("Local is writing")
    (router,) = (pid for pid, program in home.processes() if program == "airlock-router")
    os.kill(router, signal.SIGKILL)
    terminal.wait_for("Ctrl-R Try again", "stopped before the answer")
    terminal.press("C-r")
    terminal.wait_for("Local │ Whole.")
    local_model.close()
    terminal.wait_for("Ctrl-O")
    terminal.enter("Again")
    terminal.wait_for("You     Again", "      ! ", "Ctrl-R Try again")


def test_each_kind_of_waiting_has_its_own_words(home, terminal, local_model):
    home.set("model.wait_seconds", 18)
    local_model.fallback = page({"error": {"message": "Loading model"}}, status=503)
    terminal.enter("Hello")
    terminal.wait_for("The model is loading, 0:")
    local_model.fallback = Response([chunk(reasoning_content="Hm"), threading.Event()])
    terminal.wait_for("The model is thinking, 0:")
    terminal.wait_for("The model is slow to answer, 0:")


def test_unsent_text_survives_a_crash_and_stays_on_its_side(home, terminal):
    terminal.enter("Hello")
    terminal.wait_for("Ctrl-O")
    terminal.type("my private thought")
    terminal.wait_for("> my private thought")
    wait_for(lambda: b"my private thought" in contents_below(home.state / "unsent").values())
    os.kill(terminal.pid, signal.SIGKILL)
    with Terminal(home) as again:
        again.wait_for("You     Hello", "> my private thought")
        again.press("C-n", "Tab")
        again.wait_for("To WEB", without="private thought")


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGABRT, signal.SIGKILL])
def test_an_enlarged_window_leaves_no_chat_in_the_scrollback(terminal, ending):
    """The program tidies up after the first, its handler after the second, and then the monitor."""
    terminal.resize(200, 50)
    terminal.paste("private " * 300 + "END")
    terminal.wait_for("private " * 20, "END")
    os.kill(terminal.program("talk"), ending)
    terminal.wait_for("ended with")
    left = terminal.tmux("capture-pane", "-p", "-S", "-")
    assert "private" not in left and "LOCAL" not in left


def test_the_chat_stays_off_the_shells_screen_after_another_screen_crashes(terminal):
    terminal.enter("/settings")
    terminal.wait_for("Change what?")
    os.kill(terminal.program("admin"), signal.SIGABRT)
    terminal.wait_for("LOCAL", without="Change what?")
    assert terminal.tmux("display-message", "-p", "#{alternate_on}") == "1\n"


def test_the_list_searches_renames_and_forgets(home, terminal, local_model):
    local_model.script = [say("Penguins."), say("Camels.")]
    cold, _ = (home.json("ask", "--local", text)["conversation"] for text in ("Cold", "Hot"))
    terminal.press("C-l")
    terminal.wait_for("Cold", "Hot")
    terminal.type("penguin")
    terminal.wait_for("› Local  Cold", without="Hot")
    terminal.press("C-r")
    terminal.enter(" places")
    terminal.wait_for("› Local  Cold places", without="Rename ─")
    terminal.press("DC")
    terminal.wait_for("› Keep it")
    terminal.press("Down", "Enter")
    terminal.wait_for("Forgotten")
    terminal.press("Enter")
    terminal.wait_for("No chat holds that")
    assert [c for _, c, _ in home.records("forget")] == [cold]


def test_a_chat_that_was_moved_into_another_is_listed_and_forgotten_with_it(home, terminal):
    web = home.json("ask", "--web", "Fares")["conversation"]
    local = home.json("ask", "--local", "Holiday")["conversation"]
    home.run("move", web, "--into", local)
    terminal.press("C-l")
    terminal.wait_for("Holiday", without="Fares")
    home.run("forget", local)
    terminal.press("Escape")
    terminal.wait_for("New chat")
    terminal.press("C-l")
    terminal.wait_for("There are no chats yet")


def test_a_long_conversation_scrolls_to_both_ends(home, terminal):
    talk = home.json("ask", "--local", "First")["conversation"]
    with home.database() as db:
        db.execute(
            "WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 300) "
            "INSERT INTO messages (conversation, role, side, time, text) "
            "SELECT ?, 'assistant', 'local', 1, 'Note ' || i || '.' FROM n",
            [talk],
        )
    terminal.press("C-l")
    terminal.wait_for("First")
    terminal.press("Enter")
    terminal.wait_for("Note 300.")
    terminal.press(*["PageUp"] * 10)
    terminal.wait_for("Note 228.", "↓ PgDn")
    terminal.press("C-Home")
    terminal.wait_for("You     First", "Note 1.")
    terminal.press("C-End")
    terminal.wait_for("Note 300.", without="↓ PgDn")


def test_the_picker_the_menu_saving_and_help(home, terminal, local_model):
    for name in ("budget.txt", "lease.txt"):
        (home.folder / name).write_text("text")
    terminal.enter("/plan")
    terminal.wait_for("Ask Local something first")
    terminal.press("@")
    terminal.wait_for("budget.txt", "lease.txt")
    terminal.enter("leas")
    terminal.wait_for("To LOCAL", without="Your files")
    terminal.enter("ends when?")
    terminal.wait_for("Ctrl-O")
    assert asked(local_model).endswith('"Documents/lease.txt" ends when?')
    for key, why in [("Tab", "This chat stays local"), ("C-t", "on the local side already")]:
        terminal.press(key)
        terminal.wait_for(why)
    terminal.press("C-p")
    terminal.wait_for("Menu ─")
    terminal.expect("menu")
    terminal.enter("save letter")
    terminal.wait_for("› Plain text")
    terminal.press("Enter")
    terminal.wait_for("Saved")
    (saved,) = home.root.rglob("*outbox/*")
    assert "Done." in saved.read_text()
    terminal.press("Enter", "F1")
    terminal.wait_for("Stop the answer", "/stop", "Ctrl-C")
    terminal.resize(80, 70)
    screen = terminal.wait_for("Go to the last message")
    assert screen.count("  Ctrl-O ") == 1 and screen.count("  Ctrl-R ") == 1
    terminal.resize(80, 24)
    terminal.press("Enter")
    terminal.enter("/svae")
    terminal.wait_for("no such command")
    assert len(local_model.completions) == 1


def test_the_picker_tells_apart_files_whose_paths_end_alike(home, terminal, local_model):
    for year in ("earlier", "later"):
        (home.folder / year / "tax").mkdir(parents=True)
        (home.folder / year / "tax/form.txt").write_text("text")
    home.run("files")
    terminal.enter("/file later")
    terminal.wait_for("› form.txt")
    terminal.press("Enter")
    terminal.wait_for("To LOCAL", without="Your files")
    terminal.press("Enter")
    terminal.wait_for("Done.")
    assert asked(local_model).endswith(f'"{home.folder}/later/tax/form.txt"')


def test_no_colour_and_the_c_locale(home, terminal, local_model):
    colour = re.compile(r"\x1b\[[\d;]*3[1-6]m")
    assert colour.search(terminal.screen(colours=True))
    local_model.script = [say("It’s 東 – fine")]
    with Terminal(home, NO_COLOR="1", LC_ALL="C") as bare:
        bare.wait_for("LOCAL: sees your files")
        bare.enter("año")
        bare.wait_for("Local | It's <U+6771> - fine", "+- To LOCAL")
        assert asked(local_model) == "año"
        assert bare.output().isascii() and not colour.search(bare.screen(colours=True))


def test_an_idle_chat_does_not_wake(terminal):
    terminal.enter("Hello")
    terminal.wait_for("Ctrl-O")
    status = Path(f"/proc/{terminal.program('talk')}/status")
    counts = []

    def has_not_woken(_):
        counts.append(re.search(r"^voluntary_ctxt_switches:.*", status.read_text(), re.M)[0])
        return counts[-12:] == [counts[-1]] * 12

    terminal.wait_until(has_not_woken, "the program to sleep")


def test_a_mistake_in_the_settings_is_shown_whole_and_as_text(home):
    home.settings.write_bytes(b"[local]\nno\xfe\x1b]0;x\x07_such_key = 1\n")
    with Terminal(home) as terminal:
        terminal.wait_for("has a mistake", "_such_key")
        assert b"\x1b]" not in terminal.output()
        terminal.press("Enter")
        terminal.wait_for("New chat")


def test_without_a_terminal_it_says_what_to_use(home):
    assert "airlock ask" in home.run(status=2).stderr


def test_local_waits_for_the_web_side_and_starts_its_answer_again(
    home, terminal, local_model, web_model
):
    home.set("interlock.pause", "off")
    go_on = threading.Event()
    local_model.script = [Response([chunk(content="First try"), threading.Event()]), say("Second.")]
    web_model.script = [Response([go_on, *say("Web.").parts])]
    terminal.enter("Hello")
    terminal.wait_for("Local │ First try")
    with home.start("ask", "--web", "Hello") as web:
        try:
            terminal.wait_for("Waiting for the web side to finish, 0:", without="First try")
        finally:
            go_on.set()
        web.communicate()
    terminal.wait_for("Local │ Second.", "Ctrl-O", without="First try")


def test_a_file_that_the_assistant_made_is_saved(home, terminal, local_model):
    local_model.script = [call("write_file", path="letter.txt", text="Dear Sir,"), say("Written.")]
    terminal.enter("Write a letter")
    terminal.wait_for("Prepared letter.txt, which stays", "Ctrl-S saves the file")
    terminal.press("C-s")
    terminal.wait_for("The last answer", "The file letter.txt")
    terminal.press("Down", "Enter")
    terminal.wait_for("› Plain text")
    terminal.press("Enter")
    terminal.wait_for("Saved")
    assert (home.path / "outbox/letter.txt").read_text() == "Dear Sir,\n"


def test_the_forget_command_erases_unsent_text(home, terminal):
    terminal.enter("Hello")
    terminal.wait_for("Ctrl-O")
    terminal.type("my private thought")
    terminal.press("C-q")
    terminal.wait_for("ended with 0")
    (unsent,) = home.state.glob("unsent/*")
    home.run("forget", unsent.name)
    assert not unsent.exists()


def test_a_service_that_was_stopped_stays_stopped_until_the_person_asks(
    home, terminal, local_model
):
    local_model.script = [Response([chunk(content="Half an"), threading.Event()]), say("Whole.")]
    terminal.enter("Hello")
    terminal.wait_for("Half an")
    home.run("down")
    terminal.wait_for("You     Hello", "Ctrl-R Try again")
    assert not home.json("status")["running"]
    terminal.press("C-r")
    terminal.wait_for("Local │ Whole.")


def test_the_address_of_a_model_that_is_down_is_whole_and_a_servers_words_are_not(
    terminal, local_model
):
    local_model.fallback = page({"error": {"message": "See https://a.example/x"}}, status=502)
    terminal.enter("Hello")
    assert "://" not in terminal.wait_for("down behind its proxy")
    local_model.close()
    terminal.press("C-r")
    terminal.wait_for("cannot be reached", local_model.url)


def test_what_is_not_drawn_cannot_hide_a_link(home, terminal, local_model):
    local_model.script = [say("a.c\u034fom/x\nb.c\u200com/y\nمی\u200cرود\nEND")]
    terminal.enter("Hello")
    terminal.wait_for("a[.]com/x", "b[.]com/y", "END")
    wait_for(lambda: "می\u200cرود".encode() in terminal.output())
    local_model.script = [say("www░c░com/z")]
    with Terminal(home, LC_ALL="C") as bare:
        bare.wait_for("New chat")
        bare.enter("Hello")
        assert "www." not in bare.wait_for("com/z")


def test_a_paste_that_starts_with_a_tab_stays_local(terminal, local_model, web_model):
    terminal.paste("\tmy private thought\n", bracketed=False)
    terminal.wait_for("Done.")
    assert web_model.completions == [] and asked(local_model) == "my private thought"


@pytest.mark.parametrize("bracketed", [True, False])
def test_a_paste_too_long_to_answer_is_whole_and_gets_advice_that_helps(home, terminal, bracketed):
    pasted = "Zwölf\tWörter.\n" * 8000 + "END"
    terminal.paste(pasted, bracketed)
    terminal.wait_for("END")
    terminal.press("Enter")
    terminal.wait_for("too long", "/attach", without="Ctrl-R")
    [chat] = home.json("list")
    assert home.json("show", chat["conversation"])["messages"][0]["text"] == pasted
    assert "airlock retry" not in home.run("show", chat["conversation"]).stdout


def test_keys_after_a_long_paste_survive_a_crash(home, terminal):
    pasted = "Zwölf Wörter. " * 60_000
    terminal.paste(pasted + "END")
    terminal.wait_for("END")
    for key, seen in [("1", "END1"), ("2", "END12"), ("BSpace", "END1 "), ("Home", "> Zwölf")]:
        terminal.press(key)
        terminal.wait_for(seen)
    terminal.press("DC")
    terminal.wait_for("> wölf")
    assert (home.state / "unsent/local").read_text().rstrip("\0") == f"{pasted[1:]}END1"
    os.kill(terminal.pid, signal.SIGKILL)
    with Terminal(home) as again:
        again.wait_for("END1 ", "Here is what you had typed")


@pytest.mark.parametrize("over_it", [None, "C-p", "C-g", "C-l"])
def test_a_chat_that_is_forgotten_elsewhere_leaves_the_screen(home, terminal, over_it):
    terminal.enter("Penguins")
    terminal.wait_for("Ctrl-O")
    terminal.type("my private thought")
    terminal.wait_for("> my private thought")
    if over_it:
        terminal.press(over_it)
        terminal.wait_for("Esc Back")
    home.run("forget", home.json("list")[0]["conversation"])
    if over_it == "C-l":
        terminal.wait_for("There are no chats yet")
        terminal.press("Escape")
    screen = terminal.wait_for("New chat", "forgotten in another window", without="Penguins")
    assert "private thought" not in screen and list(home.state.glob("unsent/*")) == []


def test_asking_whether_a_chat_is_forgotten_starts_no_service(home, terminal):
    terminal.enter("Penguins")
    terminal.wait_for("Ctrl-O")
    home.run("down")
    time.sleep(7)  # it asks every three seconds
    assert not home.json("status")["running"] and "Penguins" in terminal.screen()
