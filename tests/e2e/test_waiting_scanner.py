"""The scan's cell is built before a message is typed, and still judges by what is true then."""

import os
import shutil
import signal

import pytest
from support.home import IDLE, wait_for

SECRET = "quiet purple lanterns stand beside every northern harbour wall tonight"
OTHER = "seven sleepy otters carried copper kettles across the frozen meadow yesterday"


def waiting_scanner(home):
    def found():
        return [pid for pid, program in home.processes() if program == "scanner"]

    home.run("ask", "--web", "Hello")
    return wait_for(found, "the scanner")[0]


def is_stopped_as_a_copy(home, text):
    findings = home.json("ask", "--web", text, status=None).get("findings", [])
    return [finding["kind"] for finding in findings] == ["copied_from_file"]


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
    waiting_scanner(home)
    (home.folder / "diary.txt").write_text(SECRET)
    assert is_stopped_as_a_copy(home, SECRET)

    waiting_scanner(home)
    shutil.rmtree(home.state / "index")
    (home.folder / "more.txt").write_text(OTHER)
    assert is_stopped_as_a_copy(home, OTHER)


def test_and_a_list_that_was_away_just_as_the_cell_was_built(home):
    hold, held = home.root / "hold", home.root / "held"
    bwrap = home.root / "bin/bwrap"
    bwrap.parent.mkdir()
    bwrap.write_text(
        f'#!/bin/sh\ncase "$*" in */airlock/scanner)\n'
        f"while [ -e {hold} ]; do : >{held}; /bin/sleep 0.02; done\n"
        'esac\nexec /usr/bin/bwrap "$@"\n'
    )
    bwrap.chmod(0o755)
    home.run("down")
    home.env["PATH"] = f"{bwrap.parent}:{home.env['PATH']}"
    home.run("never-send", "add", "Quokkaville")
    waiting_scanner(home)
    hold.touch()
    home.run("ask", "--web", "Hello")
    wait_for(held.exists, "the next cell to be begun")
    (home.state / "never-send").rename(home.state / "away")
    hold.unlink()
    wait_for(lambda: "scanner" in home.programs(), "the scanner")
    (home.state / "away").rename(home.state / "never-send")
    home.run("ask", "--web", "Hotels in Quokkaville", status=3)


def test_it_does_not_wait_for_ever(home):
    waiting_scanner(home)
    home.set("model.idle_seconds", "1")
    home.run("ask", "--web", "Hello")
    wait_for(lambda: home.programs() == IDLE, "the scanner to go")
