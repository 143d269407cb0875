import sys
from pathlib import Path

import pytest
from support.agents import use_agent

PROGRAMS = Path(__file__).with_name("programs")


@pytest.fixture
def sdk_home(home):
    """Both sides run the agent that is written on the SDK."""
    prefix = Path(sys.prefix).resolve()
    command = [prefix / "bin/python", PROGRAMS / "sdk_agent.py"]
    use_agent(home, command, PROGRAMS, prefix, sys.base_prefix)
    return home


@pytest.fixture
def bare_home(home):
    """Both sides run the agent that runs its prompt."""
    use_agent(home, ["/usr/bin/python3", "-IS", PROGRAMS / "bare_agent.py"], PROGRAMS)
    return home
