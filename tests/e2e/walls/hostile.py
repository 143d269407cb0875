"""Ways to get a Python program into a real cell. To put another kind of agent through the same
probes, add it to AGENTS.

Each takes source that uses `say(text)`, and gives the words of an `airlock` command that prints
what it says."""

import shutil

from support.agents import use_agent
from support.build import ROOT

DOOR = """#!/usr/bin/python3 -IS
import os, socket

def field(number, data):
    size, rest = b"", len(data)
    while rest > 127:
        size, rest = size + bytes([rest & 127 | 128]), rest >> 7
    return bytes([number << 3 | 2]) + size + bytes([rest]) + data

def send(message):
    while len(message) > 65536:
        os.write(3, b"\\1" + message[:65536])
        message = message[65536:]
    os.write(3, b"\\0" + message)

def say(text):
    send(field(1, field(1, text.encode())))

task = os.read(3, 65537)[1:]
"""
PRINT = "def say(text): print(text, end='', flush=True)\n"


def behind_the_door(home, source):
    home.replace("libexec/airlock/cell/assistant", f"{DOOR}\n{source}\nsend(field(5, b''))\n")


def as_assistant(home, side, source):
    behind_the_door(home, source)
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
