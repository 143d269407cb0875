"""What it costs to start Hermes for a turn: its processor time until it first asks the model.

./run bench hermes
It needs the Hermes that `./run test-agents` installs, and lays that out as the installer would.
The baseline is the same start without the modules that `agent add` compiled.
"""

import os
import shutil
import statistics
import sys
from contextlib import suppress
from pathlib import Path

from support.agents import set_context
from support.bench import scripted_home
from support.hermes import BY_PIP, lay_out_real
from support.servers import say

ROUNDS = 3


def processor_seconds(home):
    """Of the Python that is running this home's Hermes."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):  # it has just ended
            words = (process / "cmdline").read_bytes().split(b"\0")
            if words[0].startswith(bytes(home.root)) and b"acp" in words:
                fields = (process / "stat").read_text().rpartition(")")[2].split()
                return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    raise AssertionError("Hermes is not running")


def start_seconds(home, side, model):
    taken = []

    def note_the_time(_):
        taken.append(processor_seconds(home))
        return say("Hello")

    for _ in range(ROUNDS):
        model.script = [note_the_time]
        home.run("ask", f"--{side}", "Hello")
    return statistics.median(taken)


def main():
    if not BY_PIP.exists():
        sys.exit("Hermes is not installed. Run: ./run test-agents")
    with scripted_home() as (home, local, web):
        models = {"local": local, "web": web}
        set_context(131072, local, web)
        lay_out_real(home.root)
        assert home.json("agent", "add", "hermes")["warnings"] == []
        compiled = {side: start_seconds(home, side, model) for side, model in models.items()}
        for folder in (home.path / "data").glob("compiled-*"):
            shutil.rmtree(folder)
        for side, model in models.items():
            ours, baseline = compiled[side], start_seconds(home, side, model)
            print(f"{side}: {ours:.1f} s, {ours / baseline:.2f} of {baseline:.1f} s", flush=True)


if __name__ == "__main__":
    main()
