"""A web turn gets ready while its message is scanned, but begins only once the scan has passed."""

import os
import signal
from contextlib import contextmanager

import pytest
from support.history import draft_of
from support.home import IDLE, wait_for
from support.servers import ModelServer

CARD = "My card is 4111 1111 1111 1111"


@pytest.fixture
def started(home):
    """Gives the command line of each launcher and bubblewrap that was started for an assistant."""
    log = home.root / "started"
    script = f'#!/bin/sh\necho "${{0##*/}} $*" >>{log}\nexec PROGRAM "$@"\n'
    launcher = home.own_prefix() / "libexec/airlock/airlock-cell"
    real = launcher.rename(launcher.with_name("real-cell"))
    bwrap = home.root / "bin/bwrap"
    bwrap.parent.mkdir()
    for path, program in (launcher, real), (bwrap, "/usr/bin/bwrap"):
        path.write_text(script.replace("PROGRAM", str(program)))
        path.chmod(0o755)
    home.env["PATH"] = f"{bwrap.parent}:{home.env['PATH']}"
    home.run("ask", "--web", "The copies are made now")

    def since_last_time():
        lines = log.read_text().splitlines()
        log.write_text("")
        agents = [line for line in lines if line.endswith("/airlock/assistant")]
        return [" ".join(line.split()[:2]) for line in agents if "/airlock/copier" not in line]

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


def test_the_launcher_that_was_held_builds_the_cell(home, started):
    def is_used():
        home.run("ask", "--web", "Hello")
        return started() == ["airlock-cell --held", "bwrap --unshare-user"]

    wait_for(is_used, "a scan that takes under a second")


def test_a_stopped_message_builds_no_cell_and_reaches_no_server(home, web_model, started):
    requests = len(web_model.seen)
    home.run("ask", "--web", CARD, status=3)
    assert wait_for(started, "the head start") == ["airlock-cell --held"]
    wait_for(lambda: home.programs() == IDLE, "the head start to be given up")
    assert started() == [] and len(web_model.seen) == requests

    home.run("ask", "--web", CARD, "--send-anyway")
    assert "bwrap --unshare-user" in started() and len(web_model.seen) > requests


def test_no_copies_are_made_before_the_scan_has_passed(home, started):
    copy = home.path / "data/web-copies/web-copier/files/airlock/assistant"
    copy.write_bytes(b"")
    home.run("ask", "--web", CARD, status=3)
    wait_for(started, "the head start")
    wait_for(lambda: home.programs() == IDLE, "the head start to be given up")
    assert copy.stat().st_size == 0
    assert home.json("ask", "--web", "Hello")["reply"] == "Done."


def test_a_local_turn_gets_neither_the_web_sides_cell_nor_its_model(home, local_model, web_model):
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
