"""What the benchmarks of a whole home share."""

import statistics
import tempfile
import time
from contextlib import contextmanager

from support.home import Home
from support.servers import ModelServer

COUNTING = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1) "


@contextmanager
def scripted_home():
    """A running home, and the models of its two sides, which answer at once."""
    local, web = ModelServer(), ModelServer()
    with tempfile.TemporaryDirectory() as folder:
        home = Home(folder)
        home.set_up(local, web)
        home.run("up")
        try:
            yield home, local, web
        finally:
            home.close()


def fill(home, chats, messages):
    talk = home.json("ask", "--local", "The long one")["conversation"]
    with home.database() as db:
        db.execute(
            COUNTING + "INSERT INTO conversations (id, side, title, created, updated, topic) "
            "SELECT 'c' || i, 'local', 'Chat ' || i, i, i, 'c' || i FROM n",
            [chats - 1],
        )
        db.execute(
            COUNTING + "INSERT INTO messages (conversation, role, side, time, text) "
            "SELECT ?2, 'assistant', 'local', 1, '**Note** ' || (?1 - i) || '.' FROM n",
            [messages, talk],
        )


def medians(rounds, *jobs):
    """Milliseconds for each job. They take turns, so that noise falls on all alike."""
    times = [[] for _ in jobs]
    for _ in range(rounds):
        for job, taken in zip(jobs, times, strict=True):
            time.sleep(0.1)  # the last job's processes may still be ending, or its spares starting
            start = time.perf_counter()
            job()
            taken.append((time.perf_counter() - start) * 1000)
    return [statistics.median(taken) for taken in times]


def pss_kib(pids):
    rollups = (open(f"/proc/{pid}/smaps_rollup").read() for pid in pids)
    return sum(int(rollup.split("\nPss:")[1].split()[0]) for rollup in rollups)


def report(work, ours, baseline, unit, target):
    verdict = "met" if ours / baseline <= target else "MISSED"
    figures = f"{ours:9.2f} {baseline:9.2f} {unit:<3} {ours / baseline:6.2f} {target:6}"
    print(f"{work:<44} {figures} {verdict}", flush=True)
