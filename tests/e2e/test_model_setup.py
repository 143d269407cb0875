"""`airlock model`, against a hub on loopback and a list of downloads of the test's own."""

import configparser
import json
import os
import pty
import random
import re
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from support.build import BUILD, LIBEXEC, PROGRAM
from support.home import link_or_copy
from support.mirror import pinned
from support.servers import Response, page

MODEL = b"GGUF" + random.Random(2).randbytes(300_000)
PATH = "/maker/tiny/resolve/0123abc/tiny.gguf"
# Stands in for micromamba. The real one runs in test_real_model.py.
INSTALLER = b"""#!/bin/sh
PATH=/usr/bin:/bin
mkdir -p "$5/bin" && echo "$*" > "$5/bin/llama-server" && chmod +x "$5/bin/llama-server"
[ ! -e "$AIRLOCK_HOME/offline" ] || { echo "no network" >&2; exit 1; }
"""


def ranged(seen, stop=None, then=()):
    start = int(re.search(r"\d+", seen.headers.get("Range", "0"))[0])
    headers = {"Content-Length": str(len(MODEL) - start)}
    return Response([MODEL[start:stop], *then], 206 if start else 200, headers)


class Machine:
    def __init__(self, folder, hub):
        self.folder, self.hub, self.data = folder, hub, folder / "home/data"
        for name in "prefix/bin", "prefix/libexec", "prefix/share/airlock", "path", "home":
            (folder / name).mkdir(parents=True)
        self.program = shutil.copy(PROGRAM, folder / "prefix/bin")
        # Each program finds the list of downloads from its own place, so a symbolic link would
        # lead it to the real list.
        shutil.copytree(LIBEXEC, folder / "prefix/libexec/airlock", copy_function=link_or_copy)
        self.server = folder / "path/llama-server"
        self.server.symlink_to("/bin/true")
        self.env = {"AIRLOCK_HOME": folder / "home", "PATH": folder / "path"}
        self.env["HF_ENDPOINT"] = hub.url + "/"
        self.env["https_proxy"] = hub.url  # even a real address would get no further than the hub
        hub.pages.update({PATH: ranged, "/micromamba": page(INSTALLER)})
        self.offer(Tiny=pinned("model", PATH, MODEL))

    def offer(self, **entries):
        catalogue = configparser.ConfigParser()
        catalogue.read_dict(entries)
        catalogue["llama.cpp"] = {"use": "server", "package": "llama.cpp=1", "size": 5_000_000}
        catalogue["micromamba"] = pinned("installer", self.hub.url + "/micromamba", INSTALLER)
        with (self.folder / "prefix/share/airlock/downloads.ini").open("w") as file:
            catalogue.write(file)

    def run(self, *words, status=0, stdin=subprocess.DEVNULL):
        command = [self.program, "model", *words]
        done = subprocess.run(command, env=self.env, stdin=stdin, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    def shown(self):
        return json.loads(self.run("--json"))

    def ranges(self):
        return [seen.headers.get("Range") for seen in self.hub.seen if seen.path == PATH]

    def has_the_model(self):
        shown = self.shown()
        return shown["ready"] and Path(shown["file"]).read_bytes() == MODEL


@pytest.fixture
def machine(tmp_path, site):
    return Machine(tmp_path, site)


def test_it_says_the_size_and_downloads_nothing_unasked(machine):
    said = machine.run("get", status=2)
    assert f"Tiny: 1 MB from {machine.hub.address}" in said and "--yes" in said
    assert machine.hub.seen == [] and not machine.shown()["ready"]


@pytest.mark.parametrize(("answer", "status"), [(b"y\n", 0), (b"n\n", 1)])
def test_on_a_terminal_it_asks(machine, answer, status):
    keyboard, terminal = pty.openpty()
    os.write(keyboard, answer)
    machine.run("get", status=status, stdin=terminal)
    os.close(keyboard)
    os.close(terminal)
    assert bool(machine.hub.seen) == machine.has_the_model() == (status == 0)


def test_it_follows_a_redirect_and_downloads_only_once(machine):
    machine.hub.pages.update({PATH: page("Moved", status=302, Location="/cdn"), "/cdn": ranged})
    machine.run("get", "--yes")
    machine.run("get")
    assert machine.has_the_model() and machine.shown()["server"] == str(machine.server)
    assert [seen.path for seen in machine.hub.seen] == [PATH, "/cdn"]


@pytest.mark.parametrize("rest", [ranged, lambda _: page(MODEL)], ids=["ranges", "no ranges"])
def test_a_broken_connection_is_resumed(machine, rest):
    answers = iter([lambda seen: ranged(seen, 100_000), rest])
    machine.hub.pages[PATH] = lambda seen: next(answers)(seen)
    machine.run("get", "--yes")
    assert machine.has_the_model() and machine.ranges() == [None, "bytes=100000-"]


def test_a_killed_download_is_resumed_and_nothing_spoils_it_meanwhile(machine):
    machine.hub.pages[PATH] = lambda seen: ranged(seen, 100_000, [threading.Event()])
    with subprocess.Popen([machine.program, "model", "get", "--yes"], env=machine.env) as first:
        while [part.stat().st_size for part in machine.data.glob("*.part")] != [100_000]:
            with pytest.raises(subprocess.TimeoutExpired):
                first.wait(0.02)
        assert "another window" in machine.run("get", "--yes", status=1)
        first.kill()
    machine.hub.pages[PATH] = page("<h1>Hotel log-in</h1>", Content_Length="21")
    assert "not the file" in machine.run("get", "--yes", status=1)
    machine.hub.pages[PATH] = ranged
    assert "here already" in machine.run("get", "--yes")
    assert machine.has_the_model() and machine.ranges()[-1] == "bytes=100000-"


@pytest.mark.parametrize(
    ("response", "words"),
    [
        (page(MODEL[:-1] + b"!"), "not the file"),
        (page(MODEL + b"more"), "not the file"),
        (page("No", status=403), "HTTP 403"),
        (page("Busy", status=503), "busy"),
    ],
    ids=["changed", "longer", "refused", "busy"],
)
def test_a_failed_download_says_why_and_is_not_used(machine, response, words):
    machine.hub.pages[PATH] = response
    assert words in machine.run("get", "--yes", status=1)
    assert not machine.shown()["ready"] and not list(machine.data.glob("*.gguf"))
    machine.hub.pages[PATH] = ranged
    machine.run("get", "--yes")
    assert machine.has_the_model()


def test_a_proxy_is_used(machine):
    machine.env.update(http_proxy=machine.hub.url, HF_ENDPOINT=f"http://{machine.hub.address}/far")
    machine.hub.pages[f"{machine.hub.url}/far{PATH}"] = ranged  # only a proxy gets a whole URL
    machine.run("get", "--yes")
    assert machine.has_the_model()


def test_the_model_suits_the_memory_and_the_disk(machine):
    large = pinned("model", "/large.gguf", b"", memory_gb=10**6)
    machine.offer(Large=large, Tiny=pinned("model", PATH, MODEL, memory_gb=1), Tinier=large)
    assert "Tiny:" in machine.run("get", status=2)
    machine.offer(Large=large)
    assert "GB of memory" in machine.run("get", "--yes", status=1)
    machine.offer(Vast=pinned("model", PATH, b"", size=10**17))
    assert "too little room" in machine.run("get", "--yes", status=1)
    assert machine.hub.seen == []


def test_a_file_that_the_person_names(machine):
    names = ["my model.gguf", "page.gguf", "big-00001-of-00002.gguf", "missing.gguf"]
    good, other, part, missing = (machine.folder / name for name in names)
    for path, content in (good, MODEL), (other, b"<html>"), (part, MODEL):
        path.write_bytes(content)
    assert "not a GGUF" in machine.run("get", "--file", other, status=1)
    assert "split" in machine.run("get", "--file", part, status=1)
    assert "No such file" in machine.run("get", "--file", missing, status=1)
    machine.run("get", "--file", os.path.relpath(good))
    assert machine.shown()["file"] == str(good) and machine.hub.seen == []


def test_with_no_other_server_to_be_had_it_installs_conda_forge_s(machine):
    machine.server.unlink()
    offline = machine.folder / "home/offline"
    offline.touch()
    said = machine.run("get", "--yes", status=1)
    assert "llama.cpp: about 5 MB from conda-forge" in said and "download.log" in said
    assert (machine.data / "download.log").read_text() == "no network\n"
    offline.unlink()
    said = machine.run("get", "--yes")
    assert "llama.cpp:" in said and "micromamba:" not in said
    arguments = Path(machine.shown()["server"]).read_text()
    assert "--channel conda-forge --override-channels llama.cpp=1" in arguments
    assert machine.has_the_model()


def test_every_real_download_is_pinned():
    catalogue = configparser.ConfigParser()
    catalogue.read(BUILD / "share/airlock/downloads.ini")
    files = [entry for entry in catalogue.values() if "url" in entry]
    assert {entry["use"] for entry in files} == {"model", "embedder", "engine", "installer"}
    for entry in files:
        assert re.fullmatch("[0-9a-f]{64}", entry["sha256"]) and int(entry["size"]) > 0
        assert re.search(r"^/.*/resolve/[0-9a-f]{40}/|^https://.*/download/b?\d", entry["url"])
