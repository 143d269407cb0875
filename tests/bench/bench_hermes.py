"""How long a turn with Hermes takes, when the model answers at once.

./run bench hermes
It needs the Hermes that `./run test-agents` installs, and lays that out as the installer would.
The baseline is the same turn without the modules that `agent add` compiled.
"""

import shutil
import sys
import time

from support.agents import set_context
from support.bench import medians, scripted_home
from support.hermes import BY_PIP, lay_out_real


def turns(home):
    """Seconds for a local turn and a web turn."""
    jobs = [lambda side=side: home.run("ask", side, "Hello") for side in ("--local", "--web")]
    medians(1, *jobs)  # brings the web side's copies up to date
    return [taken / 1000 for taken in medians(3, *jobs)]


def main():
    if not BY_PIP.exists():
        sys.exit("Hermes is not installed. Run: ./run test-agents")
    with scripted_home() as (home, local, web):
        set_context(131072, local, web)
        lay_out_real(home.root)
        start = time.monotonic()
        assert home.json("agent", "add", "hermes")["warnings"] == []
        print(f"agent add: {time.monotonic() - start:.0f} s")
        compiled = turns(home)
        for folder in (home.path / "data").glob("compiled-*"):
            shutil.rmtree(folder)
        for side, ours, baseline in zip(("local", "web"), compiled, turns(home), strict=True):
            print(f"{side} turn: {ours:.1f} s, {ours / baseline:.2f} of {baseline:.1f} s")


if __name__ == "__main__":
    main()
