"""What a brief and a plan cost, how often the scan is wrong, and how its time grows.

./run bench scan [MEGABYTES...]
"""

import json
import random
import resource
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import zlib
from contextlib import closing
from pathlib import Path

from support.build import BUILD
from support.worker import cases, work, write_index

PLANS = [case["plan"] for case in cases("ordinary_plans.jsonl")]


def cpu_ms(kind, text, **options):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (usage.ru_utime + usage.ru_stime)

    before = used()
    work(kind, text, **options)
    return used() - before


DIARY = "The doctor said on 14 March 2027 that the grey colour is nothing to fear. File 58213946."
TYPED = f"{PLANS[0]} Is 58213946 a prime? He said on 2027-03-14 that the gray color is nothing."


def household(folder, megabytes):
    """Shuffled words, with a date, an amount and a reference in every line; and last, a diary."""
    seeded, words = random.Random(1), list(filter(str.isalpha, " ".join(PLANS).split()))

    def line():
        return (
            f"20{seeded.randrange(10, 30)}-0{seeded.randrange(1, 10)}-{seeded.randrange(10, 29)},"
            f"{' '.join(seeded.choices(words, k=12))},{seeded.randrange(10**6) / 100},"
            f"TX{seeded.randrange(10**11, 10**12)}\n"
        )

    def files():
        size = 0
        while size < megabytes * 10**6:
            text = "".join(line() for _ in range(100))
            size += len(text)
            yield f"{size}.csv", text
        yield "diary.txt", DIARY

    folder.mkdir()
    return write_index(folder, files())


def reading_ms(folder):
    """Only to read the text out of the index once, with no comparing."""
    before = time.process_time()
    with closing(sqlite3.connect(f"file:{folder}/index.db?immutable=1", uri=True)) as index:
        index.execute("SELECT sum(length(text)) FROM passages").fetchall()
    return 1000 * (time.process_time() - before)


def with_files(folder, megabytes, base):
    worked = work("CHECK_TYPED", TYPED, folder=folder)
    copies = [finding.text for finding in worked.findings if finding.note == "diary.txt"]
    if len(copies) != 2 or worked.gaps:
        sys.exit(f"With {megabytes} MB, the diary was missed or the scan gave up: {worked}")
    ms = statistics.median(cpu_ms("CHECK_TYPED", TYPED, folder=folder) for _ in range(5))
    print(
        f"  with {megabytes} MB of text: {ms:.0f} ms, {ms / base:.1f}x; "
        f"{ms / reading_ms(folder):.2f}x the time to read that text",
        flush=True,
    )


def costs():
    picks = [json.dumps(case["picks"]) for case in cases("brief_picks.jsonl")]
    for name, bits in {
        "briefs": [work("MAKE_BRIEF", answer).bits for answer in picks],
        "50-word plans": [work("MAKE_PROSE", plan).bits for plan in PLANS[:10]],
        "the same, deflated": [8 * len(zlib.compress(p.encode(), 9, -15)) for p in PLANS[:10]],
    }.items():
        print(f"{name}: median {statistics.median(bits)} bits, {min(bits)} to {max(bits)}")


def main(scratch):
    costs()
    subprocess.run(["cmake", "--build", BUILD, "-t", "fill_index"], check=True, capture_output=True)
    base = statistics.median(cpu_ms("CHECK_TYPED", TYPED) for _ in range(9))
    print(f"a typed message, no files: {base:.0f} ms of CPU")
    for megabytes in [2, *map(int, sys.argv[1:] or [32, 1000])]:
        with_files(household(scratch / str(megabytes), megabytes), megabytes, base)
    for kind in ("MAKE_PROSE", "CHECK_TYPED"):
        flagged = sum(bool(work(kind, plan, folder=scratch / "2").findings) for plan in PLANS)
        print(f"{kind}: {flagged} of {len(PLANS)} ordinary plans flagged")
    for unit in (PLANS[0], "1 ", "12 ", "1", "a", "a.", "a@", "4111 ", "one ", "1 a ", "password "):
        small, large = (
            cpu_ms("CHECK_TYPED", unit * (size // len(unit))) for size in (10**5, 10**6)
        )
        print(f"{unit[:9]!r:12} 1 MB: {large:.0f} ms, {large / small:.1f}x the time of 100 kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(Path(made))
