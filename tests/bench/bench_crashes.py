"""The long crash run: ./run bench crashes [--kills 10000] [--minutes N] [--seed N]

Each batch has a home of its own, and its number for a seed. A kill does not cut the power, so the
homes may be in memory, which is quicker: set TMPDIR to a tmpfs outside /dev.
"""

import argparse
import os
import shutil
import tempfile
import time
from collections import Counter

from support.home import Home
from support.killing import AIMS, Household
from support.servers import ModelServer

BATCH = 4 * len(AIMS)


def run_batch(seed, kills, seconds):
    """A home that fails is kept."""
    local, web = ModelServer(), ModelServer()
    home = Home(tempfile.mkdtemp(prefix=f"airlock-crashes-{seed}-"))
    home.set_up(local, web, home.folder)
    with Household(home, web, seed, seconds) as household:
        household.run(kills)
    home.close()
    local.close()
    web.close()
    shutil.rmtree(home.root)
    return household.kills


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=10_000)
    parser.add_argument("--minutes", type=float, default=float("inf"), help="start no batch later")
    parser.add_argument("--seed", type=int, default=1, help="of the first batch")
    parser.add_argument("--pause-for", metavar="FILE", help="start no batch while this exists")
    options = parser.parse_args()
    kills, seconds, seed = Counter(), {}, options.seed
    deadline = time.monotonic() + 60 * options.minutes
    while kills.total() < options.kills and time.monotonic() < deadline:
        if options.pause_for and os.path.exists(options.pause_for):
            time.sleep(1)
            continue
        kills += run_batch(seed, min(BATCH, options.kills - kills.total()), seconds)
        print(f"batch {seed}: {kills.total()} kills so far, and nothing lost", flush=True)
        seed += 1
    for (act, victim), count in sorted(kills.items()):
        print(f"{act:<8} {victim:<22} {count:6}")


if __name__ == "__main__":
    main()
