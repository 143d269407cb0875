import sys
from pathlib import Path

import pytest
from support.agents import PROGRAMS, use_agent, use_bare_agent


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
    use_bare_agent(home)
    return home
