"""The embedder for real: llama-server in its cell, with all-MiniLM-L6-v2."""

import os
import shutil
import urllib.error
from contextlib import suppress
from pathlib import Path

import pytest
from support import embedder
from support.home import wait_for
from support.stand_in import stand_in
from test_embedder import asks, embed
from test_real_model import installed, network  # noqa: F401

pytestmark = pytest.mark.timeout(600)  # the first run downloads the model and the server


@pytest.fixture
def file(home, installed):  # noqa: F811
    try:
        path = shutil.copy(embedder.model_file("minilm"), home.root / "embedder.gguf")
    except (urllib.error.URLError, TimeoutError, ConnectionError) as why:
        pytest.skip(f"Hugging Face cannot be reached: {why}")
    home.set("model.server", installed["server"])
    home.set("model.embedding_file", path)
    return path


def running(home):
    """The server for questions, as its folder in /proc, or None."""
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            named = (process / "comm").read_text() == "llama-server\n"
            if named and (process / "root/socket").samefile(home.state / "run/model-questions"):
                return process
    return None


def vectors(home, *texts):
    found = embed(home, *texts)[1].embeddings
    assert found.dimensions == 384 and len(found.values) == 384 * len(texts)
    return [found.values[start : start + 384] for start in range(0, len(found.values), 384)]


def test_meaning_is_found_in_a_cell_with_no_network(home, file, local_model):
    question, *others = vectors(
        home,
        "When was the heating last looked at?",
        "The boiler was serviced in March.",
        "The cat was last seen at the park.",
        "锅炉" * 333,  # these two have more tokens than the model reads
        "7," * 1000,
        "",
    )
    nearness = [sum(a * b for a, b in zip(question, other, strict=True)) for other in others]
    assert max(nearness) == nearness[0] and local_model.embedded == []
    server = running(home)
    assert network(server)[0] != os.readlink("/proc/self/ns/net")
    assert not (server / "net/route").read_text().splitlines()[1:]
    assert not (server / "root" / str(home.folder)[1:]).exists()


def test_it_is_kept_between_turns_until_its_file_changes_or_it_is_idle(home, file):
    home.run("ask", "--web", "Hello")
    assert running(home) is None
    vectors(home, "a")
    first = running(home)
    vectors(home, "a")
    assert running(home) == first
    os.utime(file, (1, 1))
    vectors(home, "a")
    assert running(home) not in (None, first)
    home.set("model.idle_seconds", "1")
    vectors(home, "a")
    wait_for(lambda: running(home) is None, "the idle server to stop")


def test_a_web_turn_ends_the_embedder_of_the_local_turn_that_it_interrupts(home, file):
    local_work = asks("a") + "receive()\nopen('/scratch/ready', 'w')\ntime.sleep(600)"
    stand_in(home, f"if b'Web question' in chat:\n    say('Hi')\n    done()\n{local_work}")
    local = home.start("ask", "--local", "Hello")
    wait_for(lambda: list(home.state.glob("scratch/*/ready")), "the local agent's vectors")
    server = running(home)
    home.run("ask", "--web", "Web question")
    wait_for(lambda: not server.exists(), "the server to stop")
    home.run("down")
    local.communicate()
