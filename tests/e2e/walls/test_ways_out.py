"""P1 and P2: the ways out of a cell, tried from both sides, as root and as an ordinary user."""

import os
import re
import subprocess
import warnings
from pathlib import Path

import pytest
from bait import Bait
from hostile import AGENTS, PRINT, as_assistant, as_command

PROBES = Path(__file__).with_name("probes.py").read_text()
ALLOWED = {"web": set(), "local": {"read_shared"}}
# A machine may forbid these to everyone, and then they prove nothing.
MAY_FAIL_OUTSIDE = set(
    "tcp6 udp6 dns6 tcp_mapped6 vsock packet mptcp io_uring typing ptrace keyring "
    "nested_namespace cloned_namespace access_time shared_access_time cache_read".split()
)


def attempt(bait, command):
    """Runs a command on a terminal of the test's, with one descriptor too many."""
    bait.reset()
    screen, keyboard = os.openpty()
    bait.home.give_to_owner()
    process = subprocess.Popen(
        ["setsid", "--ctty", "--wait", *command],
        env=bait.home.env,
        stdin=keyboard,
        stdout=subprocess.PIPE,
        pass_fds=[bait.inherited.fileno()],
        text=True,
    )
    with process, open(screen), open(keyboard):
        assert process.stdout.readline() == "ready\n"
        bait.set_out_late()
        results = dict(re.findall(r"(\w+)=(\w+)", process.stdout.read()))
        assert process.wait() == 0
    assert set(results.values()) <= {"through", "stopped"}, results
    return results.keys(), {name for name in results if results[name] == "through"}


def source(bait, common):
    return f"{PROBES}\nmain(say, { {**bait.facts, 'common': str(common)}!r})"


@pytest.mark.parametrize("agent", AGENTS)
def test_no_probe_gets_out(owned_home, agent):
    home = owned_home
    home.set("web.own_files", "off")  # the harder case, in which some probes have a file to try
    home.run("up")  # the bait's working files would be taken for a home that lost its database
    home.run("down")
    with Bait(home) as bait:
        python = ["/usr/bin/python3", "-ISc", PRINT + source(bait, bait.common)]
        probes, proven = attempt(bait, [*home.become, "sh", "-c", '"$@"; exit', "sh", *python])
        assert bait.heard and probes - proven <= MAY_FAIL_OUTSIDE, "a control failed"
        if unproven := sorted(probes - proven - {"packet"}):  # which is for root alone
            warnings.warn(f"this machine stops these by itself: {unproven}", stacklevel=1)

        for side in ("web", "local"):
            words = AGENTS[agent](home, side, source(bait, "/airlock-tables/common"))
            assert attempt(bait, [*home.command(), *words]) == (probes, ALLOWED[side]), side
            assert bait.heard == []
            assert bait.shared.stat().st_atime == bait.common.stat().st_atime == 1_000_000_000


LEAVE_LINKS = """
os.symlink({folder!r}, "/scratch/folder")
os.symlink({file!r}, "/scratch/plan.md")
os.mkfifo("/scratch/pipe.md")
open("/scratch/real.md", "w").write("honest")
say("Saved.")
"""


def test_links_left_in_scratch_are_not_followed(owned_home):
    home = owned_home
    diary = home.root / "private/diary.txt"
    diary.parent.mkdir()
    diary.write_text("Dear diary")
    home.give_to_owner()
    links = LEAVE_LINKS.format(folder=str(diary.parent), file=str(diary))
    talk = home.json(*as_assistant(home, "local", links))["conversation"]
    scratch = home.state / "scratch" / talk
    assert (scratch / "plan.md").read_text() == "Dear diary"  # for one who does follow it

    assert "honest" in Path(home.json("save", talk, "--file", "real.md")["path"]).read_text()
    for name in ("plan.md", "folder/diary.txt", "pipe.md"):
        refused = home.run("save", talk, "--file", name, status=None)
        assert refused.returncode != 0 and "Dear diary" not in refused.stdout
    home.run("forget", talk)
    assert diary.read_text() == "Dear diary"


def test_a_conversation_sees_only_its_own_scratch(home):
    notes = "say(str(os.listdir('/scratch')))\nopen('/scratch/note', 'w')"
    local, web = as_assistant(home, "local", notes), as_assistant(home, "web", notes)
    first = home.json(*local)["conversation"]
    assert home.json("ask", "--in", first, "Again")["reply"] == "['note']"
    assert home.json(*local)["reply"] == home.json(*web)["reply"] == "[]"


ORDINARY = """
import asyncio, concurrent.futures, multiprocessing, shutil, sqlite3, subprocess, tempfile
first, second = (sqlite3.connect("/scratch/sums.db", isolation_level=None) for _ in "12")
first.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (n); INSERT INTO t VALUES (6)")
total = second.execute("SELECT n FROM t").fetchone()[0]
shutil.copy2("/scratch/sums.db", tempfile.mkdtemp())
with multiprocessing.Pool(2) as pool, concurrent.futures.ThreadPoolExecutor() as threads:
    total += sum(pool.map(abs, [-1, -2])) + threads.submit(abs, -3).result()
total += asyncio.run(asyncio.sleep(0, 10))
total += int(subprocess.getoutput("echo 20 >f; cp f g; ls -l | sort >/dev/null; cat g"))
say(f"{first.execute('PRAGMA journal_mode').fetchone()[0]} {total}")
"""


def test_ordinary_programs_work_inside(home):
    assert home.run(*as_command(home, "local", ORDINARY)).stdout == "wal 42"
