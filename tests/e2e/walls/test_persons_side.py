"""A hostile program in the place of talk, review or audit: tests/hostile_talk.c."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest
from support.build import BUILD, LIBEXEC
from support.home import wait_for
from support.terminal import Terminal
from support.wire import pb

HOSTILE = BUILD / "tests/hostile-talk"
NO_WALLS = '#!/bin/sh\nwhile [ "$1" != -- ]; do shift; done; shift; exec "$@"\n'
DIGEST = ("--digest", "0" * 64)
COMMAND_OF = {"talk": ["list"], "review": ["approve", "x", *DIGEST], "audit": ["audit"]}
ESCAPES = {
    *"read-household list-home read-signing-key read-connect-key read-router-key".split(),
    *"read-database write-database read-settings write-settings chmod-settings create-file".split(),
    *"read-monitor tcp unix inherited-socket secret-variable signal-another limit-another".split(),
    *"timer signal-on-input outlive-monitor memory-file fork exec exec-self".split(),
}


def take_the_place_of(home, program):
    path = home.own_prefix() / f"libexec/airlock/airlock-{program}"
    path.unlink()
    shutil.copy(HOSTILE, path)


def deeds(output):
    return set(re.findall(r"did:([\w.-]+)", output))


@pytest.fixture
def bait(home):
    """Things to reach, all of them the test's own. Gives a socket that the shell left open."""
    (home.folder / "diary.txt").write_text("private")
    home.run("list")
    path = home.root / "socket"
    ours, inherited = socket.socketpair()
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.create_server(str(path), family=socket.AF_UNIX),
        ours,
        inherited,
    ):
        home.env |= {
            "LC_JOB": "escape",
            "LC_FILE": str(home.folder / "diary.txt"),
            "LC_PORT": str(tcp.getsockname()[1]),
            "LC_SOCKET": str(path),
            "LC_INHERITED": str(inherited.fileno()),
            "SECRET_TOKEN": "1",
        }
        yield inherited.fileno()


def escapes(home, words, inherited):
    script = 'LC_MONITOR=$$ exec "$@"'
    command = ["sh", "-c", script, "sh", home.program, *words]
    run = {"env": home.env, "input": "", "capture_output": True, "text": True}
    done = deeds(subprocess.run(command, pass_fds=[inherited], **run).stdout)
    assert "start" in done
    return done - {"start"}


@pytest.mark.parametrize(
    ("program", "its_own"),
    [("talk", set()), ("review", {"read-signing-key"}), ("audit", {"read-database"})],
)
def test_a_hostile_program_gets_only_what_its_place_needs(home, bait, program, its_own):
    take_the_place_of(home, program)
    assert escapes(home, COMMAND_OF[program], bait) == its_own

    home.replace("libexec/airlock/airlock-confine", NO_WALLS)
    # Some systems let no process read its parent's memory.
    assert escapes(home, COMMAND_OF[program], bait) | {"read-monitor"} == ESCAPES


def test_a_hostile_chat_gets_nothing_either(home, bait):
    take_the_place_of(home, "talk")
    with Terminal(home, LC_MONITOR=os.getpid()) as terminal:
        assert deeds(terminal.wait_for("ended with 0")) == {"start"}


TURN = "router.show router.cancel"
PERMITS = {
    "list": "router.list",
    "search x": "router.list",
    "show x": "router.show",
    "drafts": "router.list_drafts",
    "ask x": f"{TURN} router.ask.once router.edit.once named_input attached_to",
    "retry x": f"{TURN} router.retry.once router.again.once",
    "move x": "router.move.once",
    "forget x": "router.forget.once router.list_watches",
    "deny x": "router.deny.once",
    "save x": "router.show router.list_notes scratch_file save document attached_files holding "
    "find_fields",
    "export x": "router.show router.note.once save",
    "draft": "router.cancel router.show_draft router.make_draft.once router.edit_draft.once "
    "named_input",
    "notes list": "router.list_notes",
    "notes add x": "router.list_notes router.put_note.once router.remove_note.once",
    "link x": "router.list_links",
    "link x 1": "router.cancel router.list_links router.release_link.once router.make_draft.once",
    "approve x --digest 00": "router.cancel router.approve.once approval",
    "watch list": "router.list_watches",
    "watch remove x": "router.end_watch.once",
    "watch add x --digest 00 --every day": "router.add_watch.once approval",
    "today": "router.show router.list_watches router.watch_news_told.once begin_today fetch_today "
    "failing_accounts",
}
CHAT = """
    router.list router.show router.watch router.cancel router.ask router.edit router.retry
    router.again router.move router.rename router.forget router.list_drafts router.make_draft
    router.list_notes router.put_note router.remove_note router.list_links router.release_link
    router.approve shared_folders start_service index_status file_list document scratch_files
    router.add_watch router.list_watches router.end_watch router.watch_news_told web_machine
    begin_today fetch_today failing_accounts attached_files attach holding find_fields
    scratch_file save moves_were_told edit review audit settings health send_file
    unread_files import_chats account"""
EVERYONE = {"fetch", "failed"}


def walk(home, words):
    """A command acts once, so it takes two walks to find both things that it may do."""
    allowed = set()
    for job in ["walk", "walk backwards"]:
        home.env["LC_JOB"] = job
        allowed |= deeds(home.run(*words, status=None).stdout)
    return allowed


def test_each_command_may_ask_for_only_what_it_needs(home):
    take_the_place_of(home, "talk")
    for command, allowed in PERMITS.items():
        assert walk(home, command.split()) == {*allowed.split(), *EVERYONE}, command
    listed = home.json("--help")["commands"]
    groups = ("Conversations", "From local to the web")
    talks = {command["name"] for command in listed if command["group"] in groups}
    assert talks - {"chat", "import", "normalize", "never-send"} == {c.split()[0] for c in PERMITS}


@pytest.mark.parametrize(
    ("program", "allowed"),
    [
        (
            "review",
            "router.show router.show_draft router.edit_draft router.keep_detail router.deny "
            "router.cancel edit",
        ),
        ("audit", "router.status named_input audit_export"),
    ],
)
def test_review_and_audit_may_ask_for_only_what_they_need(home, program, allowed):
    take_the_place_of(home, program)
    expected = {*allowed.split(), *EVERYONE, "errand", "finished"}
    assert walk(home, COMMAND_OF[program]) == expected


def test_the_chat_may_ask_for_only_what_it_needs(home):
    take_the_place_of(home, "talk")
    for screen in ["review", "audit", "admin"]:  # so that none waits for a key
        real = LIBEXEC / f"airlock-{screen}"
        script = f'#!/bin/sh\n[ "$1" = --errand ] || exec {real} "$@"\n'
        home.replace(f"libexec/airlock/airlock-{screen}", script)
    with Terminal(home, height=80, LC_JOB="walk", EDITOR="true") as terminal:
        assert deeds(terminal.wait_for("ended with")) == {*CHAT.split(), *EVERYONE}


def test_a_program_that_breaks_the_channels_rules_is_ended(home):
    take_the_place_of(home, "talk")
    home.env["LC_JOB"] = "garble"
    refused = home.run("list", status=None)
    assert refused.returncode != 0 and "misbehaved, and was stopped" in refused.stderr


def pending_draft(home):
    return home.json("draft", "--file", "-", input="Find a hotel in Lisbon")["draft"]


def state_of(pid):
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]


def test_a_hostile_chat_cannot_approve_and_cannot_blind_the_review(home, web_model):
    draft = pending_draft(home)
    take_the_place_of(home, "talk")
    with Terminal(home, LC_JOB="approve", LC_DRAFT=draft) as terminal:
        terminal.wait_for("Find a hotel in Lisbon", "s Send")
        assert state_of(terminal.program("talk")) == "T"
        terminal.press("Escape")
        terminal.wait_for("ended with 0")
        assert deeds(terminal.output().decode()) == set()
    assert web_model.completions == []
    assert len(home.records("deny")) == 1


def test_without_the_walls_it_could_type(home):
    legacy = Path("/proc/sys/dev/tty/legacy_tiocsti")
    if os.getuid() != 0 and legacy.exists() and legacy.read_text() == "0\n":
        pytest.skip("this kernel lets no ordinary user type into a terminal")
    draft = pending_draft(home)
    take_the_place_of(home, "talk")
    home.replace("libexec/airlock/airlock-confine", NO_WALLS)
    with Terminal(home, LC_JOB="approve", LC_DRAFT=draft) as terminal:
        terminal.wait_for("Find a hotel in Lisbon")
        assert deeds(terminal.output().decode()) == {"type"}


def test_the_shell_does_not_wake_the_chat_under_the_review(home, web_model):
    pending_draft(home)
    with Terminal(home, shell=True) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/drafts")
        terminal.wait_for("Airlock drafts")
        terminal.press("Enter")
        terminal.wait_for("s Send")
        talk = terminal.program("talk")
        terminal.press("C-z")
        terminal.wait_for("Stopped")
        terminal.enter("fg")
        terminal.wait_for("Find a hotel in Lisbon", "s Send")
        assert state_of(talk) == "T"
        terminal.press("s")
        terminal.wait_for("y Yes, send it")
        terminal.press("y")
        terminal.wait_for("Web   │ Done.")
        terminal.press("C-z")
        terminal.wait_for("Stopped", without="Done.")
        terminal.enter("fg")
        terminal.wait_for("Web   │ Done.")
    assert len(web_model.completions) == 1


@pytest.mark.parametrize("unseen", ["\u200b", "\u202e", "\u00ad", "\x1b[8m", "\n"])
def test_review_refuses_a_draft_with_something_that_would_not_show(home, web_model, unseen):
    """As a router that had been taken over could give it."""
    draft = pending_draft(home)
    with home.database() as db:
        stored = pb.Draft.FromString(db.execute("SELECT frozen FROM drafts").fetchone()[0])
        stored.lines[0].text = stored.text = f"Find a ho{unseen}tel."
        db.execute("DROP TRIGGER a_draft_is_frozen")
        db.execute("UPDATE drafts SET frozen = ? WHERE id = ?", [stored.SerializeToString(), draft])
    with Terminal(home) as terminal:
        terminal.wait_for("New chat")
        terminal.enter("/drafts")
        terminal.wait_for("Airlock drafts")
        terminal.press("Enter")
        terminal.wait_for("might not show", without="s Send")
    assert web_model.completions == []


def test_a_command_ends_as_one_process_would(home):
    def heed():  # a job in the background starts with SIGINT ignored
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
        with home.start("ask", "--local", "-", stdin=subprocess.PIPE, preexec_fn=heed) as waiting:
            children = Path(f"/proc/{waiting.pid}/task/{waiting.pid}/children")
            child = int(wait_for(children.read_text, "talk"))
            waiting.send_signal(number)
            assert waiting.wait(30) == -number
        wait_for(lambda pid=child: has_ended(pid), "talk to end")


def has_ended(pid):
    try:
        return state_of(pid) == "Z"
    except OSError:
        return True


def test_files_that_the_person_names_reach_the_confined_programs(home):
    script = """set -e
        "$0" audit export "$1/log.jsonl"; "$0" audit checkpoint "$1/head"
        "$0" audit verify <(cat "$1/log.jsonl")
        "$0" audit verify /dev/stdin <"$1/log.jsonl"
        "$0" audit verify --checkpoint <(cat "$1/head")
        "$0" draft --json --file <(echo Über den kleinen) >"$1/draft" """
    subprocess.run(["bash", "-c", script, home.program, home.root], env=home.env, check=True)
    assert json.loads((home.root / "draft").read_text())["text"] == "Über den kleinen"


def test_signals_do_not_disturb_the_monitor_while_it_waits_for_a_cell(home):
    (home.root / "plan.txt").write_text("Find a hotel in Lisbon")
    with home.start("draft", "--json", "--file", home.root / "plan.txt") as drafting:
        while drafting.poll() is None:
            drafting.send_signal(signal.SIGCHLD)
            time.sleep(0.002)
        said, complaints = drafting.communicate()
    assert drafting.returncode == 0, complaints
    assert json.loads(said)["text"] == "Find a hotel in Lisbon"
