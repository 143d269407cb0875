"""P10: what the servers see does not depend on the local side. And the fetcher's own walls."""

import json
import shutil
import subprocess
import sys

from support.accounts import add_calendar, add_mail, subjects
from support.home import wait_for
from support.mail_servers import calendar, letter
from support.stand_in import stand_in

# Locks, holds, empties and removes all that it can find of the accounts' files.
MEDDLE = """
import fcntl, os
from contextlib import suppress
def meddle(state):
    held = []
    for folder, _, names in os.walk(state + "/fetched"):
        for path in (f"{folder}/{name}" for name in names):
            with suppress(OSError):
                held.append(open(path))
                fcntl.lockf(held[-1], fcntl.LOCK_SH)
                fcntl.flock(held[-1], fcntl.LOCK_EX | fcntl.LOCK_NB)
            with suppress(OSError):
                os.unlink(path)
    return held
"""
AGENT = """
held = meddle({state!r}) if b"HOSTILE" in chat else []
while True:
    names = " ".join(file.name for file in held).encode()
    send(3, field(1, b"\\x08\\x01" + field(2, b"holding " + names)))
    receive(), receive()
    until = time.time() + 0.2
    while time.time() < until:
        pass
"""


def test_the_servers_see_the_same_whatever_local_does(
    home, local_model, authority, mailbox, radicale
):
    stand_in(home, MEDDLE + AGENT.format(state=str(home.state)))
    for flags in "", "S", "FR", "T":
        mailbox.deliver(letter(f"Flags {flags}"), flags=flags)
    flags = mailbox.flags()
    url = radicale.put("steady", calendar("Dentist"))
    add_calendar(home, authority, url, "--user", radicale.USER, input=radicale.PASSWORD + "\n")
    add_mail(home, mailbox)

    def observe():
        """A later fetch and a first one, which leaves the home as it was."""
        mailbox.heard(), radicale.heard()
        home.run("accounts", "sync")
        home.run("accounts", "remove", "school", "--yes")
        add_mail(home, mailbox)
        return mailbox.heard(), radicale.heard()

    def while_running(request):
        local_model.seen.clear()
        local = home.start("ask", "--local", request)
        wait_for(lambda: local_model.completions, "the local agent")
        seen = observe()
        assert local.poll() is None
        local.send_signal(2)
        local.communicate()
        return seen

    idle = observe()
    assert while_running("BUSY") == idle
    assert while_running("HOSTILE") == idle
    held = json.dumps(local_model.completions[0])
    assert ".eml" in held and "family.caldav" in held
    assert "boxes" not in held and ".lock" not in held

    commands = [command for session in idle[0] for command in session]
    assert any("BODY.PEEK[]" in command for command in commands)
    verbs = {command.removeprefix("UID ").split()[0] for command in commands}
    assert verbs <= {"CAPABILITY", "EXAMINE", "SEARCH", "FETCH", "LOGOUT"}
    assert {method for method, _ in idle[1]} == {"PROPFIND", "REPORT"}
    assert mailbox.flags() == flags and len(subjects(home.state)) == 3

    # The same meddling does show when it comes from outside a cell.
    subprocess.run([sys.executable, "-c", f"{MEDDLE}\nmeddle({str(home.state)!r})"], check=True)
    assert observe() != idle


PROBE = """#!/usr/bin/python3 -IS
import json, os, socket
def works(step):
    try:
        step()
        return True
    except OSError:
        return False
def handed_family():
    os.read(3, 70000)
    os.write(3, b"\\0\\x0a\\0")
    (fd,) = socket.recv_fds(socket.socket(fileno=os.dup(3)), 1, 1)[1]
    return socket.socket(fileno=fd).family.name
found = {{
    "household": works(lambda: open({household!r})),
    "secret": works(lambda: open({state!r} + "/secrets/account-family")),
    "other account": works(lambda: os.listdir({state!r} + "/fetched/family")),
    "other port": works(lambda: socket.create_connection(("127.0.0.1", {port}), 5).send(b"x")),
    "link": works(lambda: os.symlink("/", "link")),
}}
if os.getcwd() == "/account":
    found["handed"] = handed_family()
json.dump(found, open("found", "w"))
"""


def test_a_fetcher_has_only_its_own_account(home, authority, mailbox, feeds, tmp_path):
    add_calendar(home, authority, feeds.url, status=1)
    (home.folder / "note").write_text("private")
    probe = PROBE.format(
        household=str(home.folder / "note"), state=str(home.state), port=feeds.server_port
    )
    home.replace("libexec/airlock/cell/fetcher", probe)
    assert add_mail(home, mailbox, status=1)["problem"]["code"] == "cut_off"
    inside = json.loads((home.state / "fetched/school/found").read_text())
    assert inside.pop("handed") == "AF_UNIX"  # so it cannot be aimed at another host

    subprocess.run([sys.executable, "-c", probe], cwd=tmp_path, check=True)
    outside = json.loads((tmp_path / "found").read_text())
    assert outside == dict.fromkeys(inside, True) and not any(inside.values())


def test_nothing_is_fetched_unless_it_is_recorded(home, mailbox, wire):
    add_mail(home, mailbox, port=wire.port)
    assert wire.connections == 1
    shutil.rmtree(home.state / "store")
    home.run("accounts", "sync", status=1)
    assert wire.connections == 1
