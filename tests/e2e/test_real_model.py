"""The built-in model for real: llama-server in its cells, with SmolLM2 135M.

That model is too small to use tools or to be right, so this checks the path and not the words.
"""

import fcntl
import os
import re
import subprocess
import urllib.error
from contextlib import closing, suppress
from pathlib import Path

import pytest
from support import embedder, smollm2
from support.build import LIBEXEC
from support.home import Home, wait_for
from support.servers import Site

pytestmark = pytest.mark.timeout(600)  # the first run downloads about 500 MB


def install():
    try:
        model = smollm2.model_file()
    except (urllib.error.URLError, TimeoutError, ConnectionError) as why:
        pytest.skip(f"Hugging Face cannot be reached: {why}")
    cache = Home(smollm2.CACHE / "server")
    cache.env = {**os.environ, "AIRLOCK_HOME": str(cache.path)}
    # Tests reach no release on GitHub. A mirror that refuses it leaves them the last resort.
    with closing(Site()) as mirror:
        cache.env["AIRLOCK_GITHUB_MIRROR"] = cache.env["HF_ENDPOINT"] = mirror.url
        got = cache.json("model", "get", "--yes", "--file", model, status=None)
    if "error" in got:
        said = got["error"]["message"] + (cache.path / "data/download.log").read_text()
        assert re.search(
            "download (error|stopped)|CondaHTTPError|retrieval|not give", said, re.I
        ), said
        pytest.skip(f"conda-forge, or its installer, cannot be reached: {said[-300:]}")
    return got


@pytest.fixture(scope="module")
def installed():
    smollm2.CACHE.mkdir(parents=True, exist_ok=True)
    with (smollm2.CACHE / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        return install()


def script(path, line):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{line}\n")
    path.chmod(0o755)
    return path


def servers(home):
    """Each side's llama-server, as its folder in /proc."""
    found = {}
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if (process / "comm").read_text() == "llama-server\n":
                for side in "web", "local":
                    socket = home.state / f"run/model-{side}"
                    if socket.exists() and (process / "root/socket").samefile(socket):
                        found[side] = process
    return found


def network(process):
    devices = re.findall(r"(\S+):", (process / "net/dev").read_text())
    return os.readlink(process / "ns/net"), devices


def test_the_whole_trip(new_home, installed):
    home = new_home
    # A wrapper on PATH, which also makes each answer one sentence, and quick on any processor.
    tuning = "--temp 0 --threads 1 -fa off -ctk f32 -ctv f32 --ignore-eos --reverse-prompt ."
    tuning += " --logit-bias 30+5"  # favours the full stop, which it may otherwise never reach
    wrapper = script(home.root / "bin/llama-server", f'exec "{installed["server"]}" "$@" {tuning}')
    home.env["PATH"] += f":{wrapper.parent}"
    home.run("init", "--model-file", installed["file"], "--folder", home.folder)
    home.set("model.context", "2048")
    home.run("up")
    assert servers(home) == {}

    web = home.json("ask", "--web", "What is the capital of France?")
    assert web["reply"].strip() and list(servers(home)) == ["web"]
    talk = home.json("move", web["conversation"])["conversation"]
    local = home.json("ask", "--in", talk, "Name one river there.")
    assert local["side"] == "local" and local["reply"].strip()

    running = servers(home)
    networks = [network(process) for process in (running["web"], running["local"])]
    assert all("lo" in devices for _, devices in networks)
    assert all(not (p / "net/route").read_text().splitlines()[1:] for p in running.values())
    assert len({name for name, _ in networks} | {os.readlink("/proc/self/ns/net")}) == 3
    assert home.folder.exists()
    assert not any((p / "root" / str(home.folder)[1:]).exists() for p in running.values())

    draft = home.json("draft", "--from", talk, "Find a hotel in Paris", "--level", "prose")
    home.set("model.idle_seconds", "1")
    sent = home.json("approve", draft["draft"], "--digest", draft["digest"])
    assert home.json("show", sent["conversation"])["messages"][0]["text"] == draft["text"]
    assert sent["reply"].strip()
    assert {"move", "approve"} <= {record["kind"] for record in home.json("audit", "list")}
    home.run("audit", "verify")

    wait_for(lambda: list(servers(home)) == ["local"], "the idle web server to stop")
    home.run("down")
    wait_for(lambda: not running["local"].exists(), "the local server to stop")


def test_doctor_times_the_model_and_tries_the_embedder(new_home, installed):
    new_home.set("model.server", installed["server"])
    new_home.set("model.embedding_file", embedder.model_file())
    new_home.run("init", "--model-file", installed["file"])
    checks = {check["id"]: check for check in new_home.json("doctor")["checks"]}
    assert "for an answer" in checks["model.local.speed"]["message"]
    assert checks["model.embedder"]["status"] == "ok"
    assert "is slow" in checks["model.engine"]["message"]


def test_a_model_that_cannot_load_says_why(new_home, installed):
    home, cut = new_home, new_home.root / "cut.gguf"
    with open(installed["file"], "rb") as whole:
        cut.write_bytes(whole.read(3_000_000))
    link = home.root / "llama-server"
    link.symlink_to(installed["server"])
    home.set("model.server", link)
    home.run("init", "--model-file", cut)
    said = home.run("ask", "--local", "Hello", status=1).stderr
    assert "could not start" in said and "corrupted or incomplete" in said
    cut.unlink()
    assert "airlock model get" in home.run("ask", "--local", "Hello", status=1).stderr


def test_a_server_gets_its_libraries_but_not_the_files_beside_it(new_home):
    home = new_home
    files = [home.root / name for name in ("Documents/libggml.so.0", "Documents/tax", "lib/book")]
    for file in files:
        file.parent.mkdir(exist_ok=True)
        file.write_text(file.name + " ")
    server = script(home.folder / "llama-server", 'cat "$@"')
    home.set("model.server", server)
    home.set("model.file", files[0])

    def seen(*launcher):
        command = ["sh", "-c", 'exec "$@" 4>&2', "sh", *launcher, server, *files]
        return subprocess.run(command, env=home.env, capture_output=True, text=True).stdout.split()

    assert seen() == ["libggml.so.0", "tax", "book"]
    assert seen(LIBEXEC / "airlock-cell", "model-web", "") == ["libggml.so.0"]


def test_a_wrapper_gets_the_programs_that_it_runs_whatever_their_names(new_home):
    home = new_home
    engine = script(home.root / "opt/engine", "echo engine")
    unused = script(home.root / "opt/old-llama-server", "echo unused")
    notes = home.root / "opt/llama-notes"
    notes.write_text("notes\n")
    notes.chmod(0o755)
    server = script(home.root / "bin/serve", f'# was {unused}\n"{engine}"; cat {notes}; "$@"')
    home.set("model.server", server)
    home.set("model.file", engine)

    def seen(*launcher):
        command = ["sh", "-c", 'exec "$@" 4>&2', "sh", *launcher, server, unused]
        return subprocess.run(command, env=home.env, capture_output=True, text=True).stdout.split()

    assert seen() == ["engine", "notes", "unused"]
    assert seen(LIBEXEC / "airlock-cell", "model-web", "") == ["engine"]
