"""What a brief and a plan cost, how often the scan is wrong, and how its time grows.

./run bench scan
"""

import json
import random
import resource
import statistics
import tempfile
import zlib
from pathlib import Path

from support.worker import cases, work, write_index

PLANS = [case["plan"] for case in cases("ordinary_plans.jsonl")]


def cpu_ms(kind, text, **options):
    def used():
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return 1000 * (usage.ru_utime + usage.ru_stime)

    before = used()
    work(kind, text, **options)
    return used() - before


def household(folder, megabytes):
    """Shuffled words, with a date, an amount and a reference number in every line."""
    seeded, words = random.Random(1), list(filter(str.isalpha, " ".join(PLANS).split()))

    def line():
        return (
            f"20{seeded.randrange(10, 30)}-0{seeded.randrange(1, 10)}-{seeded.randrange(10, 29)},"
            f"{' '.join(seeded.choices(words, k=12))},{seeded.randrange(10**6) / 100},"
            f"TX{seeded.randrange(10**9)}\n"
        )

    folder.mkdir()
    texts = ("".join(line() for _ in range(100)) for _ in range(megabytes * 100))
    return write_index(folder, ((f"{n}.csv", text) for n, text in enumerate(texts)))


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
    base = statistics.median(cpu_ms("CHECK_TYPED", PLANS[0]) for _ in range(9))
    print(f"a typed message, no files: {base:.0f} ms of CPU")
    for megabytes in (2, 20):
        folder = household(scratch / str(megabytes), megabytes)
        ms = cpu_ms("CHECK_TYPED", PLANS[0], folder=folder, files_ms=60_000)
        print(f"  with {megabytes} MB of files: {ms:.0f} ms, {ms / base:.0f}x")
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
