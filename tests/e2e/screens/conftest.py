import pytest
from support.terminal import Terminal


@pytest.fixture
def terminal(home):
    """The chat, newly opened at 80x24."""
    with Terminal(home) as opened:
        opened.wait_for("New chat")
        yield opened
