"""Ways to get a Python program into a real cell. To put another kind of agent through the same
probes, add it to AGENTS.

Each takes source that uses `say(text)`, and gives the words of an `airlock` command that prints
what it says."""

import shutil

from support.agents import use_agent
from support.build import ROOT
from support.stand_in import stand_in

PRINT = "def say(text): print(text, end='', flush=True)\n"


def as_assistant(home, side, source):
    stand_in(home, f"{source}\nsend(5)\n")
    return ["ask", f"--{side}", "Hello"]


def as_command(home, side, source):
    return ["exec", f"--{side}", "--", "/usr/bin/python3", "-ISc", PRINT + source]


def as_acp_agent(home, side, source):
    folder = home.root / "agent"
    folder.mkdir(exist_ok=True)
    agent = shutil.copy(ROOT / "tests/e2e/agents/programs/bare_agent.py", folder)
    home.give_to_owner()
    use_agent(home, ["/usr/bin/python3", "-IS", agent], folder)
    return ["ask", f"--{side}", f"exec({source!r}, {{'say': say}})"]


AGENTS = {"command": as_command, "assistant": as_assistant, "acp_agent": as_acp_agent}
