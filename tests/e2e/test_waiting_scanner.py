"""The scan's cell is built before a message is typed, and still judges by what is true then."""

import os
import shutil
import signal

import pytest
from support.home import wait_for

SECRET = "quiet purple lanterns stand beside every northern harbour wall in policy 8841-2290-7731"


def waiting_scanner(home):
    def found():
        return [pid for pid, program in home.processes() if program == "scanner"]

    home.run("ask", "--web", "Hello")
    return wait_for(found, "the scanner")[0]


def test_it_is_used_once_and_only_by_a_typed_message(home):
    home.own_prefix()
    first = waiting_scanner(home)
    home.run("ask", "--local", "Hello")
    assert (first, "scanner") in home.processes()
    home.replace("libexec/airlock/cell/scanner", "#!/bin/sh\nexit 1\n")
    home.run("ask", "--web", "Only the one that waits can have scanned this")
    home.run("ask", "--web", "And it is gone", status=1)


def test_one_that_has_died_is_replaced(home):
    os.kill(waiting_scanner(home), signal.SIGKILL)
    assert home.json("ask", "--web", "My card is 4111 1111 1111 1111", status=3)["findings"]


@pytest.mark.parametrize("guarded", [True, False])
def test_a_list_that_was_begun_while_it_waited_counts(home, guarded):
    if not guarded:
        home.replace("share/airlock/profiles/scanner.profile", "include = worker\n")
    waiting_scanner(home)
    home.run("never-send", "add", "Quokkaville")
    home.run("ask", "--web", "Hotels in Quokkaville", status=3 if guarded else 0)


def test_so_do_files_that_came_and_an_index_that_was_made_again(home):
    home.set("local.folders", home.folder)
    waiting_scanner(home)
    (home.folder / "diary.txt").write_text(SECRET)
    assert home.json("ask", "--web", SECRET, status=3)["findings"]

    waiting_scanner(home)
    shutil.rmtree(home.state / "index")
    (home.folder / "more.txt").write_text(SECRET[::-1])
    assert home.json("ask", "--web", SECRET[::-1], status=3)["findings"]
