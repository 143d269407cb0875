"""The drafts that only the screens make are erased too."""

import os
import signal
from contextlib import suppress

from support.history import draft_of, traces
from support.home import wait_for
from support.servers import say
from support.terminal import Terminal

TYPED = "My password is midwifetyped7"


def check_in_the_airlock(terminal):
    terminal.enter(TYPED)
    terminal.wait_for("Not sent: this looks private")
    terminal.press("Down")
    terminal.wait_for("› Check it in the airlock")
    terminal.press("Enter")
    terminal.wait_for("Nothing sent yet")


def test_a_denied_password_goes_at_once(home, terminal):
    terminal.press("Tab")
    terminal.wait_for("To WEB")
    check_in_the_airlock(terminal)
    assert traces(home.state / "store")
    terminal.press("Escape")
    terminal.wait_for("Nothing was sent", "> My password")
    assert not traces(home.state / "store")
    terminal.press("C-c")
    wait_for(lambda: not traces(home.path), "the prompt to be dropped")
    home.run("audit", "verify")


def test_drafts_that_were_left_waiting_go_with_their_chats(home, terminal, local_model):
    local_model.script = [say("See https://midwifelink.example/x")]
    terminal.enter("Links?")
    terminal.wait_for("Ctrl-O", "midwifelink")
    terminal.enter("/link")
    terminal.wait_for("› Local")
    terminal.press("Enter")
    terminal.wait_for("Nothing sent yet")
    with Terminal(home) as second:
        second.wait_for("New chat")
        second.press("Tab")
        second.wait_for("To WEB")
        second.enter("Hello")
        second.wait_for("Web   │ Done.")
        check_in_the_airlock(second)
        for pid in terminal.pids + second.pids:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    assert len(home.json("drafts")) == 2
    for talk in home.json("list"):
        home.run("forget", talk["conversation"])
    assert home.json("drafts", "--all") == [] and traces(home.path) == set()
    home.run("audit", "verify")


def test_a_documents_draft_is_forgotten_from_the_list(home, terminal):
    home.run("deny", draft_of(home, "Find a midwifefile")["draft"])
    terminal.enter("/drafts")
    terminal.wait_for("denied  Find a midwifefile")
    terminal.press("Enter")
    terminal.wait_for("› Read it")
    terminal.press("Down", "Enter")
    terminal.wait_for("The draft is forgotten")
    assert traces(home.path) == set()
