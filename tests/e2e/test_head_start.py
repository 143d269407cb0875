"""A web turn gets ready while its message is scanned, but begins only once the scan has passed."""

import os
import re
import signal
from contextlib import contextmanager

import pytest
from support.history import draft_of
from support.home import IDLE, wait_for
from support.servers import ModelServer

CARD = "My card is 4111 1111 1111 1111"


@pytest.fixture
def started(home):
    """Gives the name of each launcher and model broker that was started since it was last asked."""
    log = home.root / "started"
    for name in "airlock-cell", "airlock-model-broker":
        program = home.own_prefix() / "libexec/airlock" / name
        real = program.rename(program.with_name(f"real-{name}"))
        program.write_text(f'#!/bin/sh\necho "{name} $*" >>{log}\nexec {real} "$@"\n')
        program.chmod(0o755)
    home.run("ask", "--web", "The copies are made now")

    def since_last_time():
        lines = log.read_text().splitlines()
        log.write_text("")
        return [line.split()[0] for line in lines if re.search(r" web( |$)", line)]

    since_last_time()
    return since_last_time


@contextmanager
def spare_stopped(home):
    """All that the spare is sent meanwhile reaches it at once, so no head start runs out."""
    home.run("ask", "--web", "Hello")
    wait_for(lambda: len(home.programs()) > len(IDLE) and home.is_idle(), "both spares")
    wardens = [pid for pid, program in home.processes() if program == "airlock-warden"]
    (spare,) = [pid for pid in wardens if "--scanner" not in open(f"/proc/{pid}/cmdline").read()]
    os.kill(spare, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(spare, signal.SIGCONT)


def test_the_broker_that_was_held_serves_the_turn(home, started):
    def is_used():
        home.run("ask", "--web", "Hello")
        return started() == ["airlock-model-broker", "airlock-cell"]

    wait_for(is_used, "a scan that takes under a second")


def test_a_stopped_message_builds_no_cell_and_reaches_no_server(home, web_model, started):
    requests = len(web_model.seen)
    home.run("ask", "--web", CARD, status=3)
    assert wait_for(started, "the head start") == ["airlock-model-broker"]
    wait_for(lambda: home.programs() == IDLE, "the head start to be given up")
    assert started() == [] and len(web_model.seen) == requests

    home.run("ask", "--web", CARD, "--send-anyway")
    assert "airlock-cell" in started() and len(web_model.seen) > requests


def test_nothing_is_built_until_the_broker_is_ready(home, started):
    """Else the agent could tell how far the broker had got, and so how long the scan took."""
    broker = home.own_prefix() / "libexec/airlock/airlock-model-broker"
    broker.write_text(broker.read_text().replace("echo", "/bin/sleep 0.5; echo"))
    home.run("ask", "--web", "Hello")
    assert started()[-2:] == ["airlock-model-broker", "airlock-cell"]


def test_a_local_turn_gets_no_broker_of_the_web_sides(home, local_model, web_model):
    with spare_stopped(home):
        home.run("ask", "--web", CARD, status=3)
        turn = home.start("ask", "--local", "Private words")
        wait_for(lambda: "Private words" in home.run("list").stdout, "the turn to begin")
    assert turn.communicate()[0].strip() == "Done."
    assert "Private words" in str(local_model.completions)
    assert "Private words" not in str(web_model.completions)


def test_nor_does_a_web_turn_get_settings_that_are_no_longer_in_force(home, web_model):
    draft, other_model = draft_of(home, "Find a good plumber."), ModelServer()
    try:
        with spare_stopped(home):
            home.run("ask", "--web", CARD, status=3)
            home.set("web.model_url", other_model.url)
            turn = home.start("approve", draft["draft"], "--digest", draft["digest"])
            wait_for(lambda: home.records("approve"), "the approval")
        assert "Done." in turn.communicate()[0]
        assert "plumber" in str(other_model.completions)
        assert "plumber" not in str(web_model.completions)
    finally:
        other_model.close()
